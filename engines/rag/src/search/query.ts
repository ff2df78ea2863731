import type { Corpus } from "../corpus/corpus.js";
import { type Period, periodsIn, splitStamp } from "../text/dates.js";
import { asksForTime, rootOf } from "../text/english.js";
import { isFollowUp } from "../text/follow-up.js";
import { speakerTerm, type Term, tokenize } from "../text/terms.js";
import { Postings } from "./postings.js";

const PARTIAL_WEIGHT = 0.5;
const CONTEXT_WEIGHT = 0.3;
/** A long request is most often a question before or after something pasted. */
const MAX_QUERY_LENGTH = 2_000;
const MAX_CONTEXT_LENGTH = 600;
/** Below this share of the passages, a word before a colon is more likely "Note" than a person. */
const MIN_SPEAKER_SHARE = 0.03;
const MIN_SPEAKER_PASSAGES = 3;

export interface Question {
  text: string;
  /** What was said just before it. */
  context?: string;
  /** When it is asked, for dates such as "yesterday". */
  time: number;
}

export interface QueryTerm {
  postings: Postings;
  weight: number;
  partial: boolean;
}

export interface Query {
  /** The request, after the exchange before it if it is a follow-up. */
  text: string;
  /** The text less the speakers that it names, who would otherwise match every greeting. */
  topic: string;
  /** The rarest first. */
  terms: QueryTerm[];
  speakers: Postings[];
  periods: Period[];
  asksForTime: boolean;
}

function bothEnds(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${text.slice(0, length / 2)} ${text.slice(-length / 2)}`.toWellFormed();
}

function takeSpeakers(corpus: Corpus, text: string): { topic: string; speakers: Postings[] } {
  const least = Math.max(MIN_SPEAKER_PASSAGES, corpus.size * MIN_SPEAKER_SHARE);
  const known = new Map<Term, Postings>();
  const topic = text.replace(/([\p{L}\p{N}]+)(?:['’]s)? ?/gu, (whole, word: string) => {
    // "Will" may be a person; "will" is not.
    if (rootOf(word) === undefined) return whole;
    const term = speakerTerm(word);
    if (!known.has(term)) known.set(term, new Postings(corpus, term));
    return known.get(term)!.size >= least ? "" : whole;
  });
  return { topic: topic.trim() || text, speakers: [...known.values()].filter(({ size }) => size >= least) };
}

export function parseQuery(corpus: Corpus, question: Question): Query {
  const { time = question.time, rest } = splitStamp(question.text);
  const text = bothEnds(rest, MAX_QUERY_LENGTH);
  const { topic, speakers } = takeSpeakers(corpus, text);
  const periods = periodsIn(text, time);

  const terms = new Map<Term, QueryTerm>();
  const addTerms = (from: string, weight: number): void => {
    for (const { term, partial } of tokenize(from)) {
      if (terms.has(term)) continue;
      terms.set(term, {
        postings: new Postings(corpus, term),
        weight: partial ? weight * PARTIAL_WEIGHT : weight,
        partial,
      });
    }
  };
  addTerms(topic, 1);
  const needsContext = speakers.length + periods.length === 0 && isFollowUp(text);
  const context = needsContext ? bothEnds(question.context ?? "", MAX_CONTEXT_LENGTH) : "";
  addTerms(context, CONTEXT_WEIGHT);
  const withContext = (own: string): string => (context ? `${context}\n${own}` : own);

  const found = [...terms.values()].filter(({ postings }) => postings.size > 0);
  found.sort((a, b) => a.postings.size - b.postings.size);
  return {
    text: withContext(text),
    topic: withContext(topic),
    terms: found,
    speakers,
    periods,
    asksForTime: asksForTime(text),
  };
}
