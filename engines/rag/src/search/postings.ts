import { type Corpus, firstWhere } from "../corpus/corpus.js";
import { countOf, rowOf, type Segment, SEGMENT_SIZE } from "../corpus/segment.js";
import type { Term } from "../text/terms.js";

/** The passages that hold one term, over all segments. */
export class Postings {
  readonly size: number;
  /** BM25's inverse document frequency. */
  readonly rarity: number;
  readonly #segments: readonly Segment[];
  readonly #term: Term;
  /** The corpus may grow while a search waits for a model, so these two are taken now. */
  readonly #newestFull: number;
  readonly #newest: number;

  constructor({ lexicon, segments, size: passages }: Corpus, term: Term) {
    const { size, newest } = lexicon.lookUp(term);
    // While a segment is being sealed, the lexicon has it for some terms only.
    const open = newest === lexicon.segments ? undefined : segments[lexicon.segments];
    const inOpen = open?.postingsOf(term).length ?? 0;
    this.#segments = segments;
    this.#term = term;
    this.#newestFull = newest;
    this.#newest = inOpen > 0 ? lexicon.segments : newest;
    this.size = size + inOpen;
    this.rarity = Math.log(1 + (passages - this.size + 0.5) / (this.size + 0.5));
  }

  countIn(id: number): number {
    const list = this.#segments[Math.floor(id / SEGMENT_SIZE)]!.postingsOf(this.#term);
    const row = id % SEGMENT_SIZE;
    const posting = list[firstWhere(list.length, (at) => rowOf(list[at]!) >= row)];
    return posting !== undefined && rowOf(posting) === row ? countOf(posting) : 0;
  }

  /** Visits passages from the newest back, until `visit` returns false. */
  newestFirst(visit: (id: number, count: number) => boolean): void {
    for (let at = this.#newest; at >= 0;) {
      const segment = this.#segments[at]!;
      const list = segment.postingsOf(this.#term);
      for (let index = list.length - 1; index >= 0; index--)
        if (!visit(at * SEGMENT_SIZE + rowOf(list[index]!), countOf(list[index]!))) return;
      at = at > this.#newestFull ? this.#newestFull : segment.earlierWith(this.#term);
    }
  }
}
