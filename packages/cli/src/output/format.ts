// Formatting for the terminal and for the inspector's page, which bundles this file.
const plain = new Intl.NumberFormat("en");

export const count = (value: number | undefined): string => (value === undefined ? "?" : plain.format(value));

export const counted = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export function percent(part: number, whole: number, digits = 0): string {
  return whole > 0 ? `${((100 * part) / whole).toFixed(digits)}%` : "–";
}

export function budgetName(budget: number | string): string {
  if (typeof budget === "string") return budget;
  return budget % 1000 ? count(budget) : `${budget / 1000}k`;
}

/** Removes the control characters by which a conversation's text could send escape sequences to the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "");

/** The same for text that must also stay on one line. */
export const oneLine = (text: string): string => text.replace(/\s*\p{Cc}[\s\p{Cc}]*/gu, " ").trim();

export const dollars = (value: number): string =>
  value.toLocaleString("en", {
    style: "currency",
    currency: "USD",
    maximumFractionDigits: value < 0.1 ? 4 : 2,
  });
