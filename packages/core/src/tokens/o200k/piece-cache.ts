// A text repeats its words, and so does the next one. This cache is small enough to stay in the processor's own,
// unlike the vocabulary, and it spares merging an identifier or a Chinese clause again.
import { countPiece } from "./merge.js";
import { hashOf } from "./vocabulary.js";

const LONGEST_CACHED = 255;
const SLOT_BITS = 15;
const HEADER_BYTES = 2;

/** Entries, end to end: a piece's length, its tokens, and its bytes. The first is empty, and matches nothing. */
const entries = new Uint8Array(2 ** 19);
let used = HEADER_BYTES;
/** By hash, the offset of the newest entry. */
const slots = new Int32Array(2 ** SLOT_BITS);

function store(bytes: Uint8Array, start: number, end: number, slot: number): number {
  const tokens = countPiece(bytes, start, end);
  if (used + HEADER_BYTES + end - start > entries.length) {
    slots.fill(0);
    used = HEADER_BYTES;
  }
  slots[slot] = used;
  entries[used++] = end - start;
  entries[used++] = tokens;
  for (let at = start; at < end; at++) entries[used++] = bytes[at]!;
  return tokens;
}

export function countCachedPiece(bytes: Uint8Array, start: number, end: number): number {
  const length = end - start;
  if (length > LONGEST_CACHED) return countPiece(bytes, start, end);
  const slot = hashOf(bytes, start, end) >>> (32 - SLOT_BITS);
  const entry = slots[slot]!;
  if (entries[entry] !== length) return store(bytes, start, end, slot);
  let same = 0;
  while (same < length && entries[entry + HEADER_BYTES + same] === bytes[start + same]) same++;
  return same === length ? entries[entry + 1]! : store(bytes, start, end, slot);
}
