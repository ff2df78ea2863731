/** Splits `room` so that small claims are met in full and the large ones get the same. */
export function fairShares(claims: readonly number[], room: number): number[] {
  let left = Math.max(0, room);
  const shares = claims.map(() => 0);
  const smallestFirst = [...claims.keys()].sort((a, b) => claims[a]! - claims[b]!);
  for (const [rank, index] of smallestFirst.entries()) {
    shares[index] = Math.min(claims[index]!, Math.floor(left / (claims.length - rank)));
    left -= shares[index];
  }
  return shares;
}

export function sum<Item>(items: Iterable<Item>, sizeOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += sizeOf(item);
  return total;
}
