import { standardWorkload } from "../../workload.js";
import type { ContestantName, StoreSpec } from "../contestants/contestant.js";
import { loadContestant } from "../contestants/load.js";
import { liveMegabytes } from "./meters.js";

export interface Reopening {
  ms: number;
  /** Growth of the resident set. */
  megabytes: number;
}

/** For a new process: from loaded modules to the first prompt. */
export async function reopen(
  name: ContestantName,
  store: StoreSpec,
  conversation: string,
): Promise<Reopening> {
  const contestant = await loadContestant(name);
  const [request] = standardWorkload("en", 1).turn();
  await liveMegabytes();
  const resident = process.memoryUsage.rss();
  const start = performance.now();
  const prompt = await contestant.reopen!(store, conversation, request!);
  const ms = performance.now() - start;
  if (prompt.length < 10) throw new Error(`${name} reopened with only ${prompt.length} messages.`);
  return { ms, megabytes: (process.memoryUsage.rss() - resident) / 1e6 };
}
