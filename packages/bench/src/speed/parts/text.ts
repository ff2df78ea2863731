import { figure, table } from "../../page.js";
import { inNewProcess } from "../job-process.js";
import { TEXTS } from "../jobs/text.js";
import type { Part } from "./part.js";

/** Text that is hard for a tokenizer. */
export const text: Part = async ({ textBytes }) => {
  const rows: (string | number)[][] = [];
  for (const kind of Object.keys(TEXTS) as (keyof typeof TEXTS)[]) {
    const { countMs, libraryMs, stallMs } = await inNewProcess("timeTokenizer", kind, textBytes);
    rows.push([kind, countMs, libraryMs, countMs / libraryMs, stallMs]);
  }
  const header = [
    `${figure(textBytes / 1e6)} MB of`,
    "Our count, ms",
    "gpt-tokenizer, ms",
    "Ratio",
    "Stall in a turn, ms",
  ];
  return { table: table(header, rows) };
};
