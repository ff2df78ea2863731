import { table } from "../../page.js";
import { quantile } from "../../statistics.js";
import { inNewProcess } from "../job-process.js";
import type { Part } from "./part.js";

/** A process's first call through the AI SDK, with its imports. */
export const start: Part = async ({ reopenings }) => {
  const [plain, wrapped]: [number[], number[]] = [[], []];
  for (let round = 0; round < reopenings; round++) {
    plain.push(await inNewProcess("firstCall", false));
    wrapped.push(await inNewProcess("firstCall", true));
  }
  const [against, ours] = [quantile(plain, 0.5), quantile(wrapped, 0.5)];
  return {
    table: table(
      ["CPU, ms", "Unwrapped", "Wrapped", "Ratio"],
      [["Imports and first call", against, ours, ours / against]],
    ),
  };
};
