import type { Run } from "../../src/inspector/data.js";
import { budgetName, dollars as inDollars } from "../../src/output/format.js";

export { count, counted, percent } from "../../src/output/format.js";

const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const compact = (value: number): string => short.format(value);

export const dollars = (value: number): string => (Number.isNaN(value) ? "–" : inDollars(value));

export function localTime(at: number, timeStyle: "short" | "medium" = "short"): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle });
}

/** The engine, with the budget where several are compared. */
export function runName({ engine, budget }: Run, runs: readonly Run[]): string {
  return runs.some((other) => other.budget !== budget) ? `${engine} at ${budgetName(budget)}` : engine;
}
