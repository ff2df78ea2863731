const plain = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const share = new Intl.NumberFormat("en", { style: "percent" });

export const count = (value: number): string => plain.format(value);
export const compact = (value: number): string => short.format(value);
export const percent = (part: number, whole: number): string =>
  whole > 0 ? share.format(part / whole) : "–";

export function dollars(value: number): string {
  const digits = value < 1 ? 3 : 2;
  return value.toLocaleString("en", { style: "currency", currency: "USD", minimumFractionDigits: digits });
}
