import { sizeName, table } from "../../page.js";
import type { ContestantName } from "../contestants/contestant.js";
import { timeTurns, statsOf } from "../time-turns.js";
import type { Part } from "./part.js";
import { spreadTable } from "./spread.js";

/** A turn in a session of a million messages with a growing vocabulary, on the memory store. */
export const million: Part = async ({ engines, sizes: { short, huge }, rounds }) => {
  const setups = [
    // RAG is the slowest to fill, so it comes early and the others fill beside it.
    ...[...engines.toReversed(), "splitMessages" as const].map((contestant) => ({ contestant, size: huge })),
    ...engines.map((contestant) => ({ contestant, size: short })),
  ];
  const stats = await timeTurns(
    setups.map((setup) => ({ ...setup, store: { kind: "memory" }, zipf: true })),
    rounds / 2,
  );
  const median = (name: ContestantName, size: number): number => statsOf(stats, name, size).medianMs;
  return {
    targets: engines.map((engine) => ({
      what: `Turn at ${sizeName(huge)}, against its own at ${sizeName(short)}`,
      engine,
      ours: median(engine, huge),
      against: median(engine, short),
      unit: "ms",
      limit: 3,
    })),
    table: table(
      ["Median turn, ms", sizeName(short), sizeName(huge)],
      [
        ...engines.map((engine) => [engine, median(engine, short), median(engine, huge)]),
        ["splitMessages", "not run", median("splitMessages", huge)],
      ],
    ),
    details: spreadTable(stats.filter(({ size }) => size === huge)),
  };
};
