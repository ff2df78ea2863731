import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { mean, quantile } from "../statistics.js";
import type { ContestantName } from "./contestants/contestant.js";
import { JobProcess } from "./job-process.js";
import type { TurnSetup, Round } from "./jobs/turns.js";

/** A contestant plays no more rounds once its turns have taken this long in all. */
const TIME_LIMIT_MS = 4_000;

export interface TurnStats extends TurnSetup {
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
async function rotate(workers: JobProcess[], rounds: number, timeLimitMs: number): Promise<Round[][]> {
  const played = workers.map((): Round[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, worker] of workers.entries()) {
      if (totalMs(played[index]!) < timeLimitMs) played[index]!.push(await worker.run("runRound"));
    }
  }
  return played;
}

/** Times `rounds` rounds of each entry, after a third as many to warm up. */
export async function timeTurns(setups: TurnSetup[], rounds: number): Promise<TurnStats[]> {
  const workers = setups.map(() => new JobProcess());
  try {
    await pLimit(availableParallelism()).map(workers, (worker, index) =>
      worker.run("prepareTurns", setups[index]!),
    );
    await rotate(workers, rounds / 3, TIME_LIMIT_MS / 3);
    const played = await rotate(workers, rounds, TIME_LIMIT_MS);
    return await Promise.all(
      played.map(async (own, index) => {
        const turnMs = own.flatMap((round) => round.turnMs);
        return {
          ...setups[index]!,
          turns: turnMs.length,
          medianMs: quantile(turnMs, 0.5),
          meanMs: mean(turnMs),
          p99Ms: quantile(turnMs, 0.99),
          stallMs: Math.max(...own.map(({ stallMs }) => stallMs)),
          conversation: await workers[index]!.run("finishTurns"),
        };
      }),
    );
  } finally {
    await Promise.all(workers.map((worker) => worker.end()));
  }
}

export function statsOf(stats: TurnStats[], contestant: ContestantName, size: number): TurnStats {
  const found = stats.find((each) => each.contestant === contestant && each.size === size);
  if (!found) throw new Error(`${contestant} did not run at ${size} messages.`);
  return found;
}
