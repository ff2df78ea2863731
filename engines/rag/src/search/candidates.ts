import { type Corpus, MINUTE_MS, TRAITS } from "../corpus/corpus.js";
import { DAY_MS, type Period } from "../text/dates.js";
import type { Query } from "./query.js";

const NEIGHBOURS = [-1, 1, 2];
/** People tell of a day for a while after it, and of a plan shortly before. */
const FADE_AFTER_MS = 7 * DAY_MS;
const FADE_BEFORE_MS = 2 * DAY_MS;
const MIN_CLOSENESS = 0.1;
const MAX_DATED = 512;
const MAX_PER_SPEAKER = 768;

/** 1 for a passage from one of the periods, and less the further it is from them. */
export function closeness(corpus: Corpus, id: number, periods: readonly Period[]): number {
  const time = corpus.get(id, "minute") * MINUTE_MS;
  let distance = Infinity;
  for (const { from, to } of periods)
    distance = Math.min(distance, Math.max(0, (from - time) / FADE_BEFORE_MS, (time - to) / FADE_AFTER_MS));
  return Math.exp(-distance);
}

function datedPassages(corpus: Corpus, periods: readonly Period[]): number[] {
  if (periods.length === 0) return [];
  const episodes: { first: number; last: number; near: number }[] = [];
  for (let last = corpus.size - 1; last >= 0; last = corpus.get(last, "episode") - 1) {
    const near = closeness(corpus, last, periods);
    if (near >= MIN_CLOSENESS) episodes.push({ first: corpus.get(last, "episode"), last, near });
  }
  const ids: number[] = [];
  for (const { first, last } of episodes.sort((a, b) => b.near - a.near))
    for (let id = first; id <= last && ids.length < MAX_DATED; id++) ids.push(id);
  return ids;
}

/**
 * The passages worth scoring, in order: those found, the talk around them, and the talk of the days
 * and the speakers that the query names. Tool traffic is bulky, so it comes only if it was found.
 */
export function gatherCandidates(
  corpus: Corpus,
  query: Query,
  found: readonly number[],
  eligible: (id: number) => boolean,
): Uint32Array {
  const candidates = new Set(found);
  const addTalk = (id: number): void => {
    if (id >= 0 && id < corpus.size && !corpus.has(id, TRAITS.tool) && eligible(id)) candidates.add(id);
  };
  for (const id of found) for (const step of NEIGHBOURS) addTalk(id + step);
  for (const id of datedPassages(corpus, query.periods)) addTalk(id);
  for (const speaker of query.speakers) {
    let left = MAX_PER_SPEAKER;
    speaker.newestFirst((id) => {
      addTalk(id);
      return --left > 0;
    });
  }
  return Uint32Array.from(candidates).sort();
}
