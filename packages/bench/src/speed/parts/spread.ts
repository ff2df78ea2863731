import { sizeName, table } from "../../page.js";
import type { TurnStats } from "../time-turns.js";

/** With fewer turns, the 99th percentile is only the slowest one. */
const TURNS_FOR_P99 = 100;

export function spreadTable(stats: TurnStats[]): string {
  return table(
    ["Turn, ms", "History", "Median", "Mean", "p99", "Longest stall", "Turns timed"],
    stats.map(({ contestant, size, medianMs, meanMs, p99Ms, stallMs, turns }) => {
      return [
        contestant,
        sizeName(size),
        medianMs,
        meanMs,
        turns < TURNS_FOR_P99 ? "" : p99Ms,
        stallMs,
        turns,
      ];
    }),
  );
}
