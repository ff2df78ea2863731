/** For each index, and for the end of the list, the total size of the items before it. */
export function runningTotals<Item>(items: readonly Item[], sizeOf: (item: Item) => number): number[] {
  const totals = [0];
  for (const item of items) totals.push(totals.at(-1)! + sizeOf(item));
  return totals;
}

/** Adds records of numbers field by field. `zero` names the fields. */
export function sumFields<Field extends string>(
  zero: Record<Field, number>,
  records: Iterable<Record<NoInfer<Field>, number>>,
): Record<Field, number> {
  const total = { ...zero };
  for (const record of records) for (const field in total) total[field] += record[field];
  return total;
}
