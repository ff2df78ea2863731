import type { Corpus } from "../corpus/corpus.js";
import type { Query, QueryTerm } from "./query.js";

const SATURATION = 1.2;
const LENGTH_PENALTY = 0.4;
/** A term in more of the passages than this picks out none of them. */
const COMMON_SHARE = 0.12;
const MIN_COMMON_SIZE = 24;
/** These bounds are what keeps the cost of a search from growing with the history. */
const MAX_POSTINGS_READ = 4_096;
const MAX_COMMON_POSTINGS_READ = 32;
const MAX_MATCHES = 192;
const MAX_REFINING_TERMS = 12;
/** Once so many words have found so many passages, a more common word would seldom find a better one. */
const ENOUGH = { words: 3, passages: 1_024 };

export interface Matches {
  /** The BM25 scores of the best passages. */
  scores: Map<number, number>;
  /** For each whole word that was looked up, its rarity and the passages that hold it, in order. */
  words: { rarity: number; ids: number[] }[];
}

/** Scores in two arrays, which a search fills several times as fast as a map. */
export interface Scores {
  ids: number[];
  values: number[];
}

/** The best of some scored passages, the newer of two equals first. */
export function best({ ids, values }: Scores, limit: number): Map<number, number> {
  const least = new Float64Array(values).sort().at(-limit) ?? -Infinity;
  const good: [number, number][] = [];
  values.forEach((score, at) => score >= least && good.push([ids[at]!, score]));
  return new Map(good.sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, limit));
}

/** Both are newest first, and so is their sum. */
function added(one: Scores, other: Scores): Scores {
  const sum: Scores = { ids: [], values: [] };
  for (let a = 0, b = 0; a < one.ids.length || b < other.ids.length;) {
    const [inOne, inOther] = [
      a < one.ids.length ? one.ids[a]! : -1,
      b < other.ids.length ? other.ids[b]! : -1,
    ];
    sum.ids.push(Math.max(inOne, inOther));
    sum.values.push((inOne >= inOther ? one.values[a++]! : 0) + (inOther >= inOne ? other.values[b++]! : 0));
  }
  return sum;
}

function bm25({ postings, weight }: QueryTerm, count: number, length: number): number {
  return (weight * postings.rarity * count * (SATURATION + 1)) / (count + SATURATION * length);
}

/** Rare terms find passages; common ones, whose lists are long, only add to the scores of those. */
export function findMatches(corpus: Corpus, query: Query, eligible: (id: number) => boolean): Matches {
  const lengthOf = (id: number): number =>
    1 - LENGTH_PENALTY + (LENGTH_PENALTY * corpus.get(id, "terms")) / corpus.meanTerms;
  const commonSize = Math.max(MIN_COMMON_SIZE, corpus.size * COMMON_SHARE);

  let found: Scores = { ids: [], values: [] };
  const words: Matches["words"] = [];
  const refining: QueryTerm[] = [];
  let allowance = MAX_POSTINGS_READ;
  for (const term of query.terms) {
    const { postings } = term;
    const isCommon = postings.size > commonSize;
    const enough = words.length >= ENOUGH.words && found.ids.length >= ENOUGH.passages;
    if (found.ids.length > 0 && (isCommon || enough || postings.size > allowance)) {
      refining.push(term);
      continue;
    }
    const limit = isCommon ? MAX_COMMON_POSTINGS_READ : MAX_POSTINGS_READ;
    const ids: number[] = [];
    const values: number[] = [];
    postings.newestFirst((id, count) => {
      if (!eligible(id)) return true;
      values.push(bm25(term, count, lengthOf(id)));
      return ids.push(id) < limit;
    });
    found = added(found, { ids, values });
    allowance -= ids.length;
    if (!term.partial) words.push({ rarity: postings.rarity * term.weight, ids: ids.reverse() });
  }

  const scores = best(found, MAX_MATCHES);
  const refiners = refining.slice(0, MAX_REFINING_TERMS);
  for (const [id, first] of scores) {
    const length = lengthOf(id);
    let sum = first;
    for (const term of refiners) sum += bm25(term, term.postings.countIn(id), length);
    scores.set(id, sum);
  }
  return { scores, words };
}
