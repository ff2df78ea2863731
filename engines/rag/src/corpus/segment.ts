import { type Term, TERM_VALUES } from "../text/terms.js";
import { fromBase64, toBase64 } from "./bytes.js";

const COUNT_BITS = 5;
const MAX_COUNT = 2 ** COUNT_BITS - 1;
/** A posting is 16 bits: a passage's row in its segment, then how often the term occurs in it. */
export const SEGMENT_SIZE = 2 ** (16 - COUNT_BITS);

const COLUMNS = {
  seq: 0,
  start: 1,
  end: 2,
  /** Since the epoch. */
  minute: 3,
  /** The first passage of its episode: a run of passages with no long pause between them. */
  episode: 4,
  terms: 5,
  /** How many of its terms had not been seen lately. */
  newTerms: 6,
  /** What it costs in a prompt. */
  tokens: 7,
  textHash: 8,
  traits: 9,
};
export type Column = keyof typeof COLUMNS;
const WIDTH = Object.keys(COLUMNS).length;

/** Typed arrays in base64. */
export interface StoredSegment {
  rows: string;
  terms: string;
  offsets: string;
  postings: string;
}

/** Sorted terms; the postings of the nth run from the nth offset to the next. */
interface Packed {
  terms: Uint32Array;
  offsets: Uint32Array;
  postings: Uint16Array;
}

export const rowOf = (posting: number): number => posting >> COUNT_BITS;
export const countOf = (posting: number): number => posting & MAX_COUNT;

const NO_POSTINGS: readonly number[] = [];

/** The index of a term, or -1. Hashes are spread evenly, so a guess by its value lands near it. */
function indexOf({ terms }: Packed, term: Term): number {
  const perValue = terms.length / TERM_VALUES;
  let index = Math.floor(term * perValue);
  index = Math.max(0, Math.min(terms.length - 1, index + Math.round((term - terms[index]!) * perValue)));
  while (terms[index]! < term) index++;
  while (terms[index]! > term) index--;
  return terms[index] === term ? index : -1;
}

/** Long work, which yields now and then so that its caller can let other work run. */
export type Steps<Result = void> = Generator<void, Result>;
const TERMS_AT_ONCE = 4_096;

function* pack(lists: Map<Term, number[]>): Steps<Packed> {
  const terms = Uint32Array.from(lists.keys()).sort();
  const offsets = new Uint32Array(terms.length + 1);
  let size = 0;
  for (const list of lists.values()) size += list.length;
  const postings = new Uint16Array(size);
  for (let at = 0; at < terms.length; at++) {
    if (at % TERMS_AT_ONCE === 0) yield;
    const list = lists.get(terms[at]!)!;
    postings.set(list, offsets[at]);
    offsets[at + 1] = offsets[at]! + list.length;
  }
  return { terms, offsets, postings };
}

/** The inverted index of a run of passages. It is packed once it is full. */
export class Segment {
  size = 0;
  #rows = new Uint32Array(16 * WIDTH);
  #index: Map<Term, number[]> | Packed = new Map();
  /** For each term of a full segment, the last segment before it that holds the term, plus one. */
  #earlier: ArrayLike<number> = NO_POSTINGS;

  static restore(stored: StoredSegment): Segment {
    const segment = new Segment();
    segment.size = SEGMENT_SIZE;
    segment.#rows = new Uint32Array(fromBase64(stored.rows));
    segment.#index = {
      terms: new Uint32Array(fromBase64(stored.terms)),
      offsets: new Uint32Array(fromBase64(stored.offsets)),
      postings: new Uint16Array(fromBase64(stored.postings)),
    };
    return segment;
  }

  get(row: number, column: Column): number {
    return this.#rows[row * WIDTH + COLUMNS[column]]!;
  }

  set(row: number, column: Column, value: number): void {
    this.#rows[row * WIDTH + COLUMNS[column]] = value;
  }

  add(values: Record<Column, number>, counts: ReadonlyMap<Term, number>): void {
    const lists = this.#index;
    if (!(lists instanceof Map)) throw new RangeError("The segment is full.");
    const row = this.size++;
    if (this.size * WIDTH > this.#rows.length) {
      const rows = this.#rows;
      this.#rows = new Uint32Array(rows.length * 2);
      this.#rows.set(rows);
    }
    for (const column in values) this.set(row, column as Column, values[column as Column]);
    for (const [term, count] of counts) {
      const posting = (row << COUNT_BITS) | Math.min(count, MAX_COUNT);
      const list = lists.get(term);
      if (list) list.push(posting);
      else lists.set(term, [posting]);
    }
  }

  /** In the order of their rows. */
  postingsOf(term: Term): ArrayLike<number> {
    if (this.#index instanceof Map) return this.#index.get(term) ?? NO_POSTINGS;
    const { offsets, postings } = this.#index;
    const index = indexOf(this.#index, term);
    return index < 0 ? NO_POSTINGS : postings.subarray(offsets[index], offsets[index + 1]);
  }

  /** Packs a full segment. `earlier` gets each term with its number of passages here, and returns what `earlierWith` will. */
  *seal(earlier: (term: Term, passages: number) => number): Steps {
    if (this.#index instanceof Map) this.#index = yield* pack(this.#index);
    const { terms, offsets } = this.#index;
    const links = (this.#earlier = new Uint16Array(terms.length));
    for (let at = 0; at < terms.length; at++) {
      if (at % TERMS_AT_ONCE === 0) yield;
      links[at] = earlier(terms[at]!, offsets[at + 1]! - offsets[at]!) + 1;
    }
  }

  earlierWith(term: Term): number {
    return this.#earlier[indexOf(this.#packed, term)]! - 1;
  }

  get #packed(): Packed {
    if (this.#index instanceof Map) throw new RangeError("The segment is not sealed.");
    return this.#index;
  }

  toStored(): StoredSegment {
    const { terms, offsets, postings } = this.#packed;
    return {
      rows: toBase64(this.#rows),
      terms: toBase64(terms),
      offsets: toBase64(offsets),
      postings: toBase64(postings),
    };
  }
}
