import { sizeName, table } from "../../page.js";
import type { ContestantName, EngineName } from "../contestants/contestant.js";
import type { Target } from "../figures.js";
import { timeTurns, type TurnStats, statsOf } from "../time-turns.js";
import type { Part, Settings } from "./part.js";
import { spreadTable } from "./spread.js";

const PEERS = ["pi", "splitMessages", "trimMessages", "trimMessages, discarding", "floor"] as const;

export function turnTargets(
  stats: TurnStats[],
  { engines, sizes }: Pick<Settings, "engines" | "sizes">,
): Target[] {
  const { short, long } = sizes;
  const target = (
    engine: EngineName,
    size: number,
    other: ContestantName,
    otherSize: number,
    limit: number,
  ): Target => ({
    what: `Turn at ${sizeName(size)}, against ${other === engine ? `its own at ${sizeName(otherSize)}` : other}`,
    engine,
    ours: statsOf(stats, engine, size).medianMs,
    against: statsOf(stats, other, otherSize).medianMs,
    unit: "ms",
    limit,
  });
  const windowed = engines.filter((engine) => engine !== "rag");
  return [
    ...engines.map((engine) => target(engine, short, "pi", short, 1)),
    ...engines.map((engine) => target(engine, long, "pi", long, engine === "rag" ? 1 / 5 : 1 / 50)),
    ...windowed.map((engine) => target(engine, long, "splitMessages", long, 1 / 50)),
    ...engines.map((engine) => target(engine, long, engine, short, engine === "rag" ? 10 : 2)),
  ];
}

/** A turn on the memory store, beside the peers and the floor. */
export const turns: Part = async (settings) => {
  const { short, medium, long } = settings.sizes;
  const sizes = [short, medium, long];
  const contestants = [...settings.engines, ...PEERS];
  const setups = sizes
    .flatMap((size) =>
      contestants.map((contestant) => ({ contestant, size, store: { kind: "memory" } as const })),
    )
    // It is quadratic: one such turn takes minutes.
    .filter(({ contestant, size }) => contestant !== "trimMessages" || size < long);
  const stats = await timeTurns(setups, settings.rounds);

  const series = contestants.map((name) => ({
    name,
    points: stats
      .filter(({ contestant }) => contestant === name)
      .map(({ size, medianMs }): [number, number] => [size, medianMs]),
  }));
  const medians = series.map(({ name, points }) => [
    name,
    ...sizes.map((_, index) => points[index]?.[1] ?? "not run"),
  ]);
  return {
    targets: turnTargets(stats, settings),
    table: table(["Median turn, ms", ...sizes.map(sizeName)], medians),
    details: spreadTable(stats.filter(({ size }) => size !== medium)),
    chart: {
      title: "The cost of a turn against the length of the history",
      x: { label: "Messages in the history", logBase: 10, min: short, max: long },
      y: { label: "Median turn, ms", logBase: 10 },
      series,
    },
  };
};
