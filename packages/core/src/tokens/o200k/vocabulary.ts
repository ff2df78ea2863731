import { lengths, spellings } from "./spellings.js";

export const NO_RANK = -1;

const SLOT_BITS = 19;
const SLOT_SHIFT = 32 - SLOT_BITS;
const SLOT_MASK = 2 ** SLOT_BITS - 1;

/** Its high bits are the best mixed. */
export function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 1;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at]!, 0x9e3779b1) ^ (hash >>> 15);
  return hash;
}

/** Token `rank` lies between `offsets[rank]` and `offsets[rank + 1]` of the spellings. */
const offsets = new Int32Array(lengths.length + 1);
/** An open-addressed table of ranks, so that a lookup needs no string. */
const slots = new Int32Array(SLOT_MASK + 1).fill(NO_RANK);

for (let rank = 0; rank < lengths.length; rank++) {
  const start = offsets[rank]!;
  let slot = hashOf(spellings, start, (offsets[rank + 1] = start + lengths[rank]!)) >>> SLOT_SHIFT;
  while (slots[slot] !== NO_RANK) slot = (slot + 1) & SLOT_MASK;
  slots[slot] = rank;
}

/** The rank of the token that these bytes spell. */
export function rankOf(bytes: Uint8Array, start: number, end: number): number {
  const length = end - start;
  for (let slot = hashOf(bytes, start, end) >>> SLOT_SHIFT; ; slot = (slot + 1) & SLOT_MASK) {
    const rank = slots[slot]!;
    if (rank === NO_RANK) return NO_RANK;
    const offset = offsets[rank]!;
    if (offsets[rank + 1]! - offset !== length) continue;
    let same = 0;
    while (same < length && spellings[offset + same] === bytes[start + same]) same++;
    if (same === length) return rank;
  }
}
