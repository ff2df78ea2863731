import { LRUCache } from "lru-cache";
import type { Term } from "../text/terms.js";
import { type Segment, SEGMENT_SIZE } from "./segment.js";

const MOST_TERMS = 2_048;

/** Where a term is in the full segments. */
interface TermPlaces {
  /** How many of their passages hold it. */
  size: number;
  /** Its place in each, from `Segment.placeOf`. */
  readonly places: number[];
}

/** A full segment never changes, so a term that was searched for lately is looked up only in the new ones. */
export class Lexicon {
  /** Bounded by size, since `max` would set aside all of its room in every short session. */
  readonly #known = new LRUCache<Term, TermPlaces>({ maxSize: MOST_TERMS, sizeCalculation: () => 1 });

  constructor(private readonly segments: readonly Segment[]) {}

  lookUp(term: Term): Readonly<TermPlaces> {
    const found = this.#known.get(term) ?? { size: 0, places: [] };
    const { places } = found;
    while (this.segments[places.length]?.size === SEGMENT_SIZE) {
      const segment = this.segments[places.length]!;
      const place = segment.placeOf(term);
      places.push(place);
      found.size += segment.postingsAt(place).length;
    }
    if (places.length > 0) this.#known.set(term, found);
    return found;
  }
}
