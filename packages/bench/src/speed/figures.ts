import { figure, table } from "../page.js";

/** It is met if `ours` divided by `against` is at most `limit`. */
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
