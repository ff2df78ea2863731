import { availableParallelism } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { figure, table } from "../../page.js";
import { inNewProcess } from "../job-process.js";
import type { Part } from "./part.js";

/** Many sessions through one host on the file store. */
export const sessions: Part = async ({ engines, sessions: count, scratch }) => {
  const checkpoints = [count / 10, count / 2, count];
  const bounded = { maxOpenSessions: count / 100, close: false };
  // RAG holds the most for a session.
  const engine = engines.includes("rag") ? "rag" : engines[0]!;
  const setups = [
    ...engines.map((each) => ({ engine: each, ...bounded })),
    { engine, maxOpenSessions: count, close: true },
    { engine, maxOpenSessions: count, close: false },
  ];
  const rows = await pLimit(availableParallelism()).map(setups, async (setup, index) => {
    const store = { kind: "file", dir: join(scratch, String(index)) } as const;
    const growth = await inNewProcess("serveSessions", { ...setup, store, checkpoints });
    return [setup.engine, setup.maxOpenSessions, setup.close ? "closed" : "left open", ...growth];
  });
  const header = [
    "Engine",
    "`maxOpenSessions`",
    "Sessions",
    ...checkpoints.map((checkpoint) => `MB after ${figure(checkpoint)}`),
  ];
  return { table: table(header, rows) };
};
