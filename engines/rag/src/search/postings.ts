import type { Corpus } from "../corpus/corpus.js";
import { countAt, countOf, rowOf, SEGMENT_SIZE } from "../corpus/segment.js";
import type { Term } from "../text/terms.js";

/** The passages that hold one term, over all segments. */
export class Postings {
  readonly size: number;
  /** BM25's inverse document frequency. */
  readonly rarity: number;
  readonly #lists: ArrayLike<number>[];

  constructor(corpus: Corpus, term: Term) {
    this.#lists = corpus.segments.map((segment) => segment.postingsOf(term));
    this.size = this.#lists.reduce((sum, list) => sum + list.length, 0);
    this.rarity = Math.log(1 + (corpus.size - this.size + 0.5) / (this.size + 0.5));
  }

  countIn(id: number): number {
    return countAt(this.#lists[Math.floor(id / SEGMENT_SIZE)] ?? [], id % SEGMENT_SIZE);
  }

  /** Visits passages from the newest back, until `visit` answers false. */
  newestFirst(visit: (id: number, count: number) => boolean): void {
    for (let segment = this.#lists.length - 1; segment >= 0; segment--) {
      const list = this.#lists[segment]!;
      for (let index = list.length - 1; index >= 0; index--) {
        const posting = list[index]!;
        if (!visit(segment * SEGMENT_SIZE + rowOf(posting), countOf(posting))) return;
      }
    }
  }
}
