import { availableParallelism } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { figure, table } from "../../page.js";
import { inNewProcess } from "../worker.js";
import type { Part } from "./part.js";

/** Many sessions through one host on the file store. */
export const sessions: Part = async ({ engines, sessions: count, scratch }) => {
  const marks = [count / 10, count / 2, count];
  const bounded = { maxOpenSessions: count / 100, close: false };
  // RAG holds the most for a session.
  const engine = engines.includes("rag") ? "rag" : engines[0]!;
  const crowds = [
    ...engines.map((each) => ({ engine: each, ...bounded })),
    { engine, maxOpenSessions: count, close: true },
    { engine, maxOpenSessions: count, close: false },
  ];
  const rows = await pLimit(availableParallelism()).map(crowds, async (crowd, index) => {
    const place = { kind: "file", dir: join(scratch, String(index)) } as const;
    const growth = await inNewProcess("serveCrowd", { ...crowd, place, marks });
    return [crowd.engine, crowd.maxOpenSessions, crowd.close ? "closed" : "left open", ...growth];
  });
  const header = [
    "Engine",
    "`maxOpenSessions`",
    "Sessions",
    ...marks.map((mark) => `MB after ${figure(mark)}`),
  ];
  return { table: table(header, rows) };
};
