import { join } from "node:path";
import type { ContestantName, Place } from "../contestants/contestant.js";
import { sizeName, table } from "../../page.js";
import { quantile, type Target } from "../figures.js";
import type { Reopening } from "../jobs/reopen.js";
import { withPostgres } from "../postgres.js";
import { race, type Standing } from "../race.js";
import { inNewProcess } from "../worker.js";
import type { Findings, Part, Settings } from "./part.js";
import { spreadTable } from "./spread.js";

type Reopened = Reopening & { contestant: ContestantName };

async function reopenEach(stored: Standing[], times: number): Promise<Reopened[]> {
  const runs = stored.map((): Reopening[] => []);
  for (let time = 0; time < times; time++) {
    for (const [index, { contestant, place, conversation }] of stored.entries()) {
      runs[index]!.push(await inNewProcess("reopen", contestant, place, conversation));
    }
  }
  return stored.map(({ contestant }, index) => {
    const median = (field: keyof Reopening): number =>
      quantile(
        runs[index]!.map((run) => run[field]),
        0.5,
      );
    return { contestant, ms: median("ms"), megabytes: median("megabytes") };
  });
}

/** Turns on a durable store, and then the first prompt of a new process on what they left. */
async function measureStore(
  contestants: readonly ContestantName[],
  placeFor: (name: string) => Place,
  { sizes, rounds, reopenings }: Settings,
): Promise<Findings & { reopened: Reopened[] }> {
  const entries = contestants.map((contestant) => ({
    contestant,
    size: sizes.long,
    place: placeFor(contestant),
  }));
  const standings = await race(entries, rounds / 3);
  const reopened = await reopenEach(standings, reopenings);
  const header = [
    `${sizeName(sizes.long)} messages`,
    "Median turn, ms",
    "Reopening, ms",
    "Memory to reopen, MB",
  ];
  const rows = reopened.map(({ contestant, ms, megabytes }, index) => [
    contestant,
    standings[index]!.medianMs,
    ms,
    megabytes,
  ]);
  return { table: table(header, rows), details: spreadTable(standings), reopened };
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
  const placeFor = (name: string): Place => ({ kind: "file", dir: join(settings.scratch, name) });
  const { reopened, ...findings } = await measureStore([...settings.engines, "pi"], placeFor, settings);
  return { ...findings, targets: reopenTargets(reopened, settings.sizes.long) };
};

export const postgres: Part = (settings) =>
  withPostgres((connectionString) =>
    measureStore(settings.engines, (schema) => ({ kind: "postgres", connectionString, schema }), settings),
  );
