import { NO_RANK, rankOf } from "./vocabulary.js";

const WINDOW_BYTES = 4_096;
const LONGEST_TOKEN_BYTES = 128;

/** Byte-pair merging of up to `capacity` bytes, in space that is allocated once. */
export class Merger {
  /** After `merge`: the end of the token that begins at each offset. */
  readonly ends: Int32Array;
  private readonly starts: Int32Array;
  /** A tournament tree over the pair at each offset, keyed `rank * capacity + offset`. The root merges next. */
  private readonly tree: Float64Array;
  private leaves = 0;

  /** `capacity` is a power of two. */
  constructor(readonly capacity: number) {
    this.ends = new Int32Array(capacity);
    this.starts = new Int32Array(capacity + 1);
    this.tree = new Float64Array(2 * capacity);
  }

  /** Returns the number of tokens. */
  merge(bytes: Uint8Array, base: number, length: number): number {
    const { ends, starts, tree, capacity } = this;
    const leaves = (this.leaves = 2 << (31 - Math.clz32((length - 1) | 1)));
    for (let at = 0; at < leaves; at++) {
      ends[at] = at + 1;
      starts[at] = at - 1;
      tree[leaves + at] = at + 2 <= length ? this.keyOf(bytes, base, at, at + 2) : Infinity;
    }
    for (let node = leaves - 1; node > 0; node--) tree[node] = Math.min(tree[2 * node]!, tree[2 * node + 1]!);

    let tokens = length;
    for (; tree[1]! < Infinity; tokens--) {
      const at = tree[1]! & (capacity - 1);
      const absorbed = ends[at]!;
      const end = (ends[at] = ends[absorbed]!);
      starts[end] = at;
      this.update(absorbed, Infinity);
      if (at > 0) this.update(starts[at]!, this.keyOf(bytes, base, starts[at]!, end));
      this.update(at, end < length ? this.keyOf(bytes, base, at, ends[end]!) : Infinity);
    }
    return tokens;
  }

  private keyOf(bytes: Uint8Array, base: number, start: number, end: number): number {
    const rank = rankOf(bytes, base + start, base + end);
    return rank === NO_RANK ? Infinity : rank * this.capacity + start;
  }

  private update(at: number, key: number): void {
    const { tree } = this;
    for (let node = this.leaves + at; node > 0 && tree[node] !== key; node >>= 1) {
      tree[node] = key;
      const sibling = tree[node ^ 1]!;
      if (node > 1 && sibling < key) key = sibling;
    }
  }
}

const shared = new Merger(WINDOW_BYTES);

/**
 * Merges a long piece window by window, so time is linear and memory constant. Each window's last eighth is
 * merged again as the start of the next. Tokens are right if every two neighbours would merge to themselves,
 * so the count is exact when both windows find the same token at the seam; if not, the windows are widened.
 */
export function countInWindows(bytes: Uint8Array, start: number, end: number, merger: Merger): number {
  const { capacity, ends } = merger;
  let tokens = 0;
  let seamToken = 0;
  for (let base = start; ;) {
    const merged = merger.merge(bytes, base, Math.min(capacity, end - base));
    if (base > start && ends[0] !== seamToken)
      return countInWindows(bytes, start, end, new Merger(capacity * 4));
    if (end - base <= capacity) return tokens + merged;
    let seam = 0;
    for (; seam < capacity - capacity / 8; seam = ends[seam]!) tokens++;
    seamToken = ends[seam]! - seam;
    base += seam;
  }
}

export function countPiece(bytes: Uint8Array, start: number, end: number): number {
  if (end - start <= LONGEST_TOKEN_BYTES && rankOf(bytes, start, end) !== NO_RANK) return 1;
  return countInWindows(bytes, start, end, shared);
}
