import type { StorageQuery } from "@ctxengine/plugin-sdk";

/** Lifts surrogates above the other code units, which turns code unit order into code point order. */
function rank(unit: number): number {
  if (unit < 0xd800) return unit;
  return unit < 0xe000 ? unit + 0x2000 : unit - 0x800;
}

export function compareKeys(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    const difference = rank(a.charCodeAt(index)) - rank(b.charCodeAt(index));
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

/** The first index of a sorted list whose item passes, or its length. */
export function firstWhere<Item>(sorted: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(sorted[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A map that lists in key order. It sorts once, at the first listing, and keeps the order from then on. */
export class KeyIndex<Value> {
  readonly #values = new Map<string, Value>();
  #sorted: string[] | undefined;

  get size(): number {
    return this.#values.size;
  }

  get(key: string): Value | undefined {
    return this.#values.get(key);
  }

  set(key: string, value: Value): void {
    if (this.#sorted && !this.#values.has(key)) this.#sorted.splice(this.#indexOf(key), 0, key);
    this.#values.set(key, value);
  }

  delete(key: string): void {
    if (this.#values.delete(key)) this.#sorted?.splice(this.#indexOf(key), 1);
  }

  list({ prefix = "", after, limit = Infinity }: StorageQuery = {}): [string, Value][] {
    const sorted = (this.#sorted ??= [...this.#values.keys()].sort(compareKeys));
    const start = firstWhere(
      sorted,
      (key) => compareKeys(key, prefix) >= 0 && (after === undefined || compareKeys(key, after) > 0),
    );
    const rows: [string, Value][] = [];
    for (let index = start; rows.length < limit && sorted[index]?.startsWith(prefix); index++) {
      rows.push([sorted[index]!, this.#values.get(sorted[index]!)!]);
    }
    return rows;
  }

  #indexOf(key: string): number {
    return firstWhere(this.#sorted!, (other) => compareKeys(other, key) >= 0);
  }
}
