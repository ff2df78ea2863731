import { join } from "node:path";
import { sizeName, table } from "../../page.js";
import { medianOf } from "../../statistics.js";
import type { ContestantName, StoreSpec } from "../contestants/contestant.js";
import type { Target } from "../figures.js";
import { inNewProcess } from "../job-process.js";
import type { Reopening } from "../jobs/reopen.js";
import { withPostgres } from "../postgres.js";
import { timeTurns, type TurnStats } from "../time-turns.js";
import type { PartResult, Part, Settings } from "./part.js";
import { spreadTable } from "./spread.js";

type Reopened = Reopening & { contestant: ContestantName };

async function reopenEach(stored: TurnStats[], times: number): Promise<Reopened[]> {
  const runs = stored.map((): Reopening[] => []);
  for (let time = 0; time < times; time++) {
    for (const [index, { contestant, store, conversation }] of stored.entries()) {
      runs[index]!.push(await inNewProcess("reopen", contestant, store, conversation));
    }
  }
  return stored.map(({ contestant }, index) => ({
    contestant,
    ms: medianOf(runs[index]!, "ms"),
    megabytes: medianOf(runs[index]!, "megabytes"),
  }));
}

/** Turns on a durable store, and then the first prompt of a new process on what they left. */
async function measureStore(
  contestants: readonly ContestantName[],
  storeFor: (name: string) => StoreSpec,
  { sizes, rounds, reopenings }: Settings,
): Promise<PartResult & { reopened: Reopened[] }> {
  const setups = contestants.map((contestant) => ({
    contestant,
    size: sizes.long,
    store: storeFor(contestant),
  }));
  const stats = await timeTurns(setups, rounds / 3);
  const reopened = await reopenEach(stats, reopenings);
  const header = [
    `${sizeName(sizes.long)} messages`,
    "Median turn, ms",
    "Reopening, ms",
    "Memory to reopen, MB",
  ];
  const rows = reopened.map(({ contestant, ms, megabytes }, index) => [
    contestant,
    stats[index]!.medianMs,
    ms,
    megabytes,
  ]);
  return { table: table(header, rows), details: spreadTable(stats), reopened };
}

export function reopenTargets(reopened: Reopened[], size: number): Target[] {
  const pi = reopened.find(({ contestant }) => contestant === "pi")!;
  const ours = reopened.filter((each) => each !== pi);
  const time = ours.map(({ contestant: engine, ms }) => {
    const what = `Time to reopen ${sizeName(size)}, against pi`;
    return { what, engine, ours: ms, against: pi.ms, unit: "ms", limit: engine === "rag" ? 2 : 1 / 3 };
  });
  const memory = ours
    .filter(({ contestant }) => contestant !== "rag")
    .map(({ contestant: engine, megabytes }) => {
      const what = `Memory to reopen ${sizeName(size)}, against pi`;
      return { what, engine, ours: megabytes, against: pi.megabytes, unit: "MB", limit: 1 / 3 };
    });
  return [...time, ...memory];
}

export const file: Part = async (settings) => {
  const storeFor = (name: string): StoreSpec => ({ kind: "file", dir: join(settings.scratch, name) });
  const { reopened, ...result } = await measureStore([...settings.engines, "pi"], storeFor, settings);
  return { ...result, targets: reopenTargets(reopened, settings.sizes.long) };
};

export const postgres: Part = (settings) =>
  withPostgres((connectionString) =>
    measureStore(settings.engines, (schema) => ({ kind: "postgres", connectionString, schema }), settings),
  );
