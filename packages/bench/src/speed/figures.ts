import { figure, table } from "../page.js";

/** By nearest rank. */
export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!;
}

/** Our cost over the cost that it is held against may be at most `limit`. */
export interface Target {
  what: string;
  engine: string;
  ours: number;
  against: number;
  unit: string;
  limit: number;
}

export function isMet({ ours, against, limit }: Target): boolean {
  return ours / against <= limit;
}

function ratio(value: number): string {
  return value > 0 && value < 0.5 ? `1/${figure(1 / value)}` : figure(value);
}

export function targetTable(targets: Target[]): string {
  return table(
    ["Target", "Engine", "Ours", "Against", "Ratio", "At most", "Result"],
    targets.map((target) => {
      const { what, engine, ours, against, unit, limit } = target;
      const costs = [ours, against].map((cost) => `${figure(cost)} ${unit}`);
      return [
        what,
        engine,
        ...costs,
        ratio(ours / against),
        ratio(limit),
        isMet(target) ? "pass" : "**miss**",
      ];
    }),
  );
}
