import { sum } from "@ctxengine/plugin-sdk/internal";

export function mean(values: readonly number[]): number {
  return sum(values, Number) / values.length;
}

/** By nearest rank. */
export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!;
}

export function medianOf<Field extends string>(
  records: readonly Record<Field, number>[],
  field: Field,
): number {
  return quantile(
    records.map((record) => record[field]),
    0.5,
  );
}

export function totalOf<Field extends string>(
  records: readonly Record<Field, number>[],
  field: Field,
): number {
  return sum(records, (record) => record[field]);
}

/** The total of one field as a percentage of the total of another. */
export function percentOf<Field extends string>(
  records: readonly Record<Field, number>[],
  part: Field,
  whole: Field,
): number {
  return (100 * totalOf(records, part)) / totalOf(records, whole);
}
