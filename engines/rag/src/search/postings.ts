import type { Corpus } from "../corpus/corpus.js";
import { countAt, countOf, rowOf, type Segment, SEGMENT_SIZE } from "../corpus/segment.js";
import type { Term } from "../text/terms.js";

/** The passages that hold one term, over all segments. */
export class Postings {
  readonly size: number;
  /** BM25's inverse document frequency. */
  readonly rarity: number;
  readonly #segments: readonly Segment[];
  readonly #places: readonly number[];
  /** The corpus may grow while a search waits for a model, so these two are taken now. */
  readonly #fullSegments: number;
  readonly #newest: ArrayLike<number>;

  constructor(corpus: Corpus, term: Term) {
    const { size, places } = corpus.lexicon.lookUp(term);
    this.#segments = corpus.segments;
    this.#places = places;
    this.#fullSegments = places.length;
    this.#newest = corpus.segments[places.length]?.postingsOf(term) ?? [];
    this.size = size + this.#newest.length;
    this.rarity = Math.log(1 + (corpus.size - this.size + 0.5) / (this.size + 0.5));
  }

  countIn(id: number): number {
    const segment = Math.floor(id / SEGMENT_SIZE);
    const row = id % SEGMENT_SIZE;
    if (segment < this.#fullSegments) return this.#segments[segment]!.countAt(this.#places[segment]!, row);
    return segment === this.#fullSegments ? countAt(this.#newest, row) : 0;
  }

  /** Visits passages from the newest back, until `visit` answers false. */
  newestFirst(visit: (id: number, count: number) => boolean): void {
    for (let segment = this.#fullSegments; segment >= 0; segment--) {
      const list =
        segment === this.#fullSegments
          ? this.#newest
          : this.#segments[segment]!.postingsAt(this.#places[segment]!);
      for (let index = list.length - 1; index >= 0; index--) {
        const posting = list[index]!;
        if (!visit(segment * SEGMENT_SIZE + rowOf(posting), countOf(posting))) return;
      }
    }
  }
}
