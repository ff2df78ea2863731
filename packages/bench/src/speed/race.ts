import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { ContestantName } from "./contestants/contestant.js";
import { quantile } from "./figures.js";
import type { Entry, Round } from "./jobs/turns.js";
import { Worker } from "./worker.js";

/** A contestant plays no more rounds once its turns have taken this long in all. */
const ALLOWANCE_MS = 4_000;

export interface Standing extends Entry {
  turns: number;
  medianMs: number;
  meanMs: number;
  p99Ms: number;
  stallMs: number;
  /** The name under which it is stored. */
  conversation: string;
}

function totalMs(rounds: Round[]): number {
  return rounds.flatMap(({ turnMs }) => turnMs).reduce((sum, ms) => sum + ms, 0);
}

/** Contestants take rounds in rotation, so that other load on the machine falls on all of them. */
async function rotate(workers: Worker[], rounds: number, allowanceMs: number): Promise<Round[][]> {
  const played = workers.map((): Round[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, worker] of workers.entries()) {
      if (totalMs(played[index]!) < allowanceMs) played[index]!.push(await worker.run("playRound"));
    }
  }
  return played;
}

/** Times `rounds` rounds of each entry, after a third as many to warm up. */
export async function race(entries: Entry[], rounds: number): Promise<Standing[]> {
  const workers = entries.map(() => new Worker());
  try {
    await pLimit(availableParallelism()).map(workers, (worker, index) =>
      worker.run("enter", entries[index]!),
    );
    await rotate(workers, rounds / 3, ALLOWANCE_MS / 3);
    const played = await rotate(workers, rounds, ALLOWANCE_MS);
    return await Promise.all(
      played.map(async (own, index) => {
        const turnMs = own.flatMap((round) => round.turnMs);
        return {
          ...entries[index]!,
          turns: turnMs.length,
          medianMs: quantile(turnMs, 0.5),
          meanMs: totalMs(own) / turnMs.length,
          p99Ms: quantile(turnMs, 0.99),
          stallMs: Math.max(...own.map(({ stallMs }) => stallMs)),
          conversation: await workers[index]!.run("finish"),
        };
      }),
    );
  } finally {
    await Promise.all(workers.map((worker) => worker.end()));
  }
}

export function standingOf(standings: Standing[], contestant: ContestantName, size: number): Standing {
  const found = standings.find((each) => each.contestant === contestant && each.size === size);
  if (!found) throw new Error(`${contestant} did not run at ${size} messages.`);
  return found;
}
