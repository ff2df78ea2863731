// How figures read, in the terminal and on the inspector's page.
const plain = new Intl.NumberFormat("en");

export const count = (value: number): string => plain.format(value);

export const counted = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export function percent(part: number, whole: number, digits = 0): string {
  return whole > 0 ? `${((100 * part) / whole).toFixed(digits)}%` : "–";
}

export function budgetName(budget: number | string): string {
  if (typeof budget === "string") return budget;
  return budget % 1000 ? count(budget) : `${budget / 1000}k`;
}

export const dollars = (value: number): string =>
  value.toLocaleString("en", {
    style: "currency",
    currency: "USD",
    maximumFractionDigits: value < 0.1 ? 4 : 2,
  });
