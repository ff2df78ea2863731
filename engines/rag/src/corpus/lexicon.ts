import type { Term } from "../text/terms.js";
import type { Segment, Steps } from "./segment.js";

/** One Map would block for long when it grows, and takes no more than 2^24 keys. */
const SHARDS = 64;
/** An entry is one number, a count of passages times this plus a count of segments: an object is twice the memory. */
const MAX_SEGMENTS = 2 ** 16;

/** Chains the full segments that hold each term, so that a search looks into no other. */
export class Lexicon {
  /** How many segments are full. */
  segments = 0;
  readonly #shards: Map<Term, number>[] = [];

  /** How many of their passages hold the term, and the newest segment that does, or -1. */
  lookUp(term: Term): { size: number; newest: number } {
    const entry = this.#shards[term % SHARDS]?.get(term) ?? 0;
    return { size: Math.floor(entry / MAX_SEGMENTS), newest: (entry % MAX_SEGMENTS) - 1 };
  }

  /** Between its steps, some terms have the segment as their newest already. */
  *add(segment: Segment): Steps {
    yield* segment.seal((term, passages) => {
      const { size, newest } = this.lookUp(term);
      (this.#shards[term % SHARDS] ??= new Map()).set(
        term,
        (size + passages) * MAX_SEGMENTS + this.segments + 1,
      );
      return newest;
    });
    this.segments++;
  }
}
