import { type Corpus, TRAITS } from "../corpus/corpus.js";
import { closeness } from "./candidates.js";
import type { Matches } from "./matches.js";
import type { Query } from "./query.js";

/** What is known of the candidates for one query. */
export interface Evidence {
  corpus: Corpus;
  query: Query;
  matches: Matches;
  /** How near in meaning a passage is to the query, from 0 to 1. Absent without an embedder. */
  similarity?: (id: number) => number;
}

/** How many passages each way count as the same exchange, topic and episode. */
const REACH = { exchange: 2, topic: 8, episode: 32 };

/** Each signal runs from 0 to about 1, and a score is their weighted sum: the log of the odds that the passage helps. */
export const LEXICAL_WEIGHTS = {
  match: 3,
  answersMatch: 2,
  followsMatch: 0.9,
  exchange: 2,
  topic: 1.3,
  episode: 0.8,
  speaker: 2.6,
  date: 6.2,
  tellsWhen: 0.5,
  answersWhen: 1.4,
  opensEpisode: 0.8,
  news: 1.1,
  hasName: 0.4,
  meaning: 0,
  meaningBefore: 0,
  meaningAfter: 0,
  meaningEarlier: 0,
  cost: -0.9,
};

export const HYBRID_WEIGHTS: Signals = {
  ...LEXICAL_WEIGHTS,
  match: 1.5,
  answersMatch: 1.5,
  followsMatch: 0,
  meaning: 2.7,
  meaningBefore: 0.6,
  meaningAfter: 0.6,
  meaningEarlier: 1,
};

export type Signals = typeof LEXICAL_WEIGHTS;

function scaled(values: Float32Array): Float32Array {
  const most = values.reduce((a, b) => Math.max(a, b), 0);
  return most > 0 ? values.map((value) => value / most) : values;
}

/** For each reach, how much of the query is found within it of each candidate, though in no one passage. */
function coverage({ corpus, matches }: Evidence, candidates: Uint32Array): Float32Array[] {
  const reaches = Object.values(REACH);
  const covered = reaches.map(() => new Float32Array(candidates.length));
  const episodes = candidates.map((id) => corpus.get(id, "episode"));
  for (const { rarity, ids } of matches.words) {
    let next = 0;
    for (let index = 0; index < candidates.length; index++) {
      const id = candidates[index]!;
      while (next < ids.length && ids[next]! < id) next++;
      const before = next > 0 && ids[next - 1]! >= episodes[index]! ? id - ids[next - 1]! : Infinity;
      const sameEpisode = next < ids.length && corpus.get(ids[next]!, "episode") === episodes[index];
      const distance = Math.min(before, sameEpisode ? ids[next]! - id : Infinity);
      for (let which = 0; which < reaches.length; which++)
        if (distance <= reaches[which]!) covered[which]![index]! += rarity;
    }
  }
  return covered.map(scaled);
}

export function signalsOf(evidence: Evidence, candidates: Uint32Array): Signals[] {
  const { corpus, query, matches, similarity = () => 0 } = evidence;
  const bestMatch = Math.max(Number.MIN_VALUE, ...matches.scores.values());
  const match = (id: number): number => (matches.scores.get(id) ?? 0) / bestMatch;
  const [exchange, topic, episode] = coverage(evidence, candidates);

  return Array.from(candidates, (id, index) => {
    const first = corpus.get(id, "episode");
    const at = (step: number, signal: (id: number) => number): number =>
      id + step >= first && id + step < corpus.size && corpus.get(id + step, "episode") === first
        ? signal(id + step)
        : 0;
    const tellsWhen = Number(corpus.has(id, TRAITS.mentionsTime));
    return {
      match: match(id),
      answersMatch: at(-1, (before) => (corpus.has(before, TRAITS.asks) ? match(before) : 0)),
      followsMatch: at(-2, match),
      exchange: exchange![index]!,
      topic: topic![index]!,
      episode: episode![index]!,
      speaker: Number(query.speakers.some((speaker) => speaker.countIn(id) > 0)),
      date: closeness(corpus, id, query.periods),
      tellsWhen,
      answersWhen: query.asksForTime ? tellsWhen : 0,
      opensEpisode: 2 / (2 + id - first),
      news: Math.min(1, Math.log1p(corpus.get(id, "newTerms")) / 2),
      hasName: Number(corpus.has(id, TRAITS.hasName)),
      meaning: similarity(id),
      meaningBefore: at(-1, similarity),
      meaningAfter: at(1, similarity),
      meaningEarlier: at(-2, similarity),
      cost: Math.log1p(corpus.get(id, "tokens")),
    };
  });
}
