import { InvalidArgumentError } from "commander";

/** Parses an option such as `--budget`: 8000, 8,000, 8_000 and 8k are the same. */
export function parseTokenCount(text: string): number {
  const match = /^(\d+(?:\.\d+)?)([km])?$/i.exec(text.trim().replace(/[,_](?=\d{3}(?!\d))/g, ""));
  const [, digits = "", suffix] = match ?? [];
  const count = Math.round(Number(digits) * (suffix ? (suffix.toLowerCase() === "k" ? 1e3 : 1e6) : 1));
  if (count < 1 || !Number.isSafeInteger(count) || (!suffix && digits.includes("."))) {
    throw new InvalidArgumentError("Expected a positive number of tokens, such as 8000 or 8k.");
  }
  return count;
}

/** Makes the parser of an option that takes a whole number. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

export type Budget = number | "auto" | "window";

export function parseBudget(text: string): Budget {
  const word = text.trim().toLowerCase();
  if (word === "auto" || word === "window") return word;
  try {
    return parseTokenCount(text);
  } catch {
    throw new InvalidArgumentError(
      "Expected auto, window, or a positive number of tokens, such as 8000 or 8k.",
    );
  }
}

/** A comma is part of a number only where it groups thousands, as in `8,000,16,000`. */
const BUDGET_SEPARATOR = /(?<!(?:^|[,\s])\d{1,3}),|,(?!\d{3}(?:[,\s]|$))/;
const LARGEST_BUDGET = 100e6;

/** Parses a `--budget` that may be repeated, or given as a list. */
export function collectBudgets(text: string, earlier: Budget[] = []): Budget[] {
  const budgets = text.split(BUDGET_SEPARATOR).map(parseBudget);
  if (budgets.some((budget) => typeof budget === "number" && budget > LARGEST_BUDGET))
    throw new InvalidArgumentError("No window is that large. Write a list as 64k,128k.");
  return [...new Set([...earlier, ...budgets])];
}

/** Small enough that a transcript of ordinary length shows what each engine does. */
export const DEFAULT_REPLAY_BUDGET = 8_000;

/** Parses an option that may be repeated, or given as a list with commas. */
export function collectList(text: string, earlier: string[] = []): string[] {
  const items = text.split(",").map((item) => item.trim());
  if (items.includes(""))
    throw new InvalidArgumentError("Expected a name, or names with commas between them.");
  return [...new Set([...earlier, ...items])];
}
