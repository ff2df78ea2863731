import type { Corpus } from "../corpus/corpus.js";
import { gatherCandidates } from "./candidates.js";
import { best, findMatches } from "./matches.js";
import type { Query } from "./query.js";
import { HYBRID_WEIGHTS, LEXICAL_WEIGHTS, type Signals, signalsOf } from "./signals.js";

export interface Scored {
  id: number;
  score: number;
}

const MAX_SIMILAR = 192;

export function byScore(a: Scored, b: Scored): number {
  return b.score - a.score || b.id - a.id;
}

/** Cosines differ by model, so a passage is placed between the mean, at 0, and the best, at 1. */
function compareByMeaning(
  cosines: Float32Array,
  eligible: (id: number) => boolean,
): { similarity: (id: number) => number; nearest: number[] } {
  const mean = cosines.reduce((sum, cosine) => sum + cosine, 0) / cosines.length;
  const least = Math.max(mean, cosines.toSorted().at(-4 * MAX_SIMILAR) ?? mean);
  const ids: number[] = [];
  cosines.forEach((cosine, id) => cosine >= least && cosine > 0 && eligible(id) && ids.push(id));
  const nearest = best({ ids, values: ids.map((id) => cosines[id]!) }, MAX_SIMILAR);
  const [most = mean] = nearest.values();
  const range = most - mean || 1;
  return {
    similarity: (id) => Math.min(1, Math.max(0, ((cosines[id] ?? mean) - mean) / range)),
    nearest: [...nearest.keys()],
  };
}

/** The passages that bear on a query, the best first, each text once. `cosines` makes the search hybrid. */
export function rank(
  corpus: Corpus,
  query: Query,
  eligible: (id: number) => boolean,
  cosines?: Float32Array,
): Scored[] {
  const matches = findMatches(corpus, query, eligible);
  const { similarity, nearest = [] } = cosines ? compareByMeaning(cosines, eligible) : {};
  const candidates = gatherCandidates(corpus, query, [...matches.scores.keys(), ...nearest], eligible);

  const weights = cosines ? HYBRID_WEIGHTS : LEXICAL_WEIGHTS;
  const scored = signalsOf({ corpus, query, matches, similarity }, candidates).map((signals, index) => {
    let score = 0;
    for (const name in signals) score += weights[name as keyof Signals] * signals[name as keyof Signals];
    return { id: candidates[index]!, score };
  });
  const texts = new Set<number>();
  return scored.sort(byScore).filter(({ id }) => texts.size < texts.add(corpus.get(id, "textHash")).size);
}
