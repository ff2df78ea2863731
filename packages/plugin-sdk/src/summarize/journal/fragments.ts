import { sum } from "../../helpers/shares.js";
import { splitSentences } from "../text.js";
import { type Entry, GAP, isCall, isResult, KINDS } from "./entry.js";

/** A sentence or a line of an entry, which is kept or dropped whole. */
export interface Fragment {
  /** The index of its entry among those that are being ranked. */
  entry: number;
  /** With the white space after it, so that an entry's fragments add up to its text. */
  text: string;
  /** The sentence that it is, or is a part of. */
  sentence: string;
  /** An estimate. */
  tokens: number;
  /** From the kind of its entry and its position there. 0 for the marker of an earlier gap. */
  score: number;
}

const LABEL_TOKENS = 6;
/** A longer sentence is split between words, or where it has none between characters. */
const CHUNK = /[^]{1,200}$|[^]{40,140}[\s,;]|[^]{1,140}/gu;
/** The marker of a gap, and a short block of code, a part of which would mislead. */
const INDIVISIBLE = /(\[…\]\s*|^ *```(?:(?!\[…\])[^]){0,1000}?^ *```\s*)/m;
/** The assumed size of an earlier gap, so that pruning again does not favour the text after it. */
const GAP_TOKENS = 150;
/** A sentence that only announces the next call, or a wait. */
const ANNOUNCEMENT =
  /^(?:(?:now|next|first|then|also|ok|good|great)[,.!]? )*(?:let me|let's|I['’](?:ll|m \w+ing)|now|still)\b(?![^]*\b(?:because|since|instead|rather)\b)/i;
/** A heading or a numbered point: together they give the outline of a long text. */
const HEADING_OR_POINT = /^(?:#+ |\*\*|\d+\. |[-*] \*\*)/;
const INTRODUCTION = /^#+ |^.{0,60}:\**$|^\|[-| :]+$/;
const SHORT_CODE_CHARACTERS = 120;
const SHORT_REMARK_TOKENS = 50;
const SCORE_FACTORS = { startOfAnswer: 2, announcement: 0.3, longCode: 0.6, shortRemark: 0.6 };

/** Close enough for ranking. The journal that results is counted exactly. */
export function estimateTokens(text: string): number {
  return Math.ceil((text.length + (Buffer.byteLength(text) - text.length) * 1.2) / 3.8);
}

/** A long import ranks the same entries many times. */
export function memoizeByEntry<Result>(read: (entry: Entry) => Result): (entry: Entry) => Result {
  const known = new WeakMap<Entry, Result>();
  return (entry) => known.get(entry) ?? known.set(entry, read(entry)).get(entry)!;
}

function split({ kind, text }: Entry): Fragment[] {
  const fragments: Fragment[] = [];
  const add = (sentence: string, part = sentence): void =>
    void fragments.push({ entry: 0, text: part, sentence, tokens: estimateTokens(part), score: 0 });
  if (kind === "names") for (const name of text.split(/(?<= )/)) add(name);
  else
    text.split(INDIVISIBLE).forEach((section, index) => {
      const isIndivisible = index % 2 === 1;
      for (const sentence of isIndivisible ? [section] : splitSentences(section)) {
        if (isIndivisible || sentence.length <= 200) add(sentence);
        else for (const chunk of sentence.match(CHUNK)!) add(sentence, chunk);
      }
    });
  return fragments;
}

function scoreFactor(sentence: string, { kind }: Entry, entryTokens: number): number {
  if (sentence.startsWith(GAP)) return 0;
  if (sentence.length > SHORT_CODE_CHARACTERS && sentence.trimStart().startsWith("```"))
    return SCORE_FACTORS.longCode;
  if (kind !== "remark") return 1;
  if (ANNOUNCEMENT.test(sentence)) return SCORE_FACTORS.announcement;
  return entryTokens < SHORT_REMARK_TOKENS ? SCORE_FACTORS.shortRemark : 1;
}

function lengthOf({ text, tokens }: Fragment): number {
  return text.startsWith(GAP) ? GAP_TOKENS : tokens;
}

/** The start of an entry scores highest, and then its end: the conclusion, the question or the last lines of output. */
export const fragmentsOf: (entry: Entry) => Fragment[] = memoizeByEntry((entry) => {
  const { kind } = entry;
  const { weight, halfScoreAt } = KINDS[kind];
  const fragments = split(entry);
  const total = sum(fragments, lengthOf);
  let start = 0;
  for (const fragment of fragments) {
    // The last step of a command may undo its first.
    const fromEnd = isCall(kind)
      ? total - start - lengthOf(fragment) + halfScoreAt / 4
      : (total - start) * (isResult(kind) ? 1 : 3);
    const depth = Math.min(start, fromEnd) / (HEADING_OR_POINT.test(fragment.sentence) ? 2 : 1);
    fragment.score = (weight * scoreFactor(fragment.sentence, entry, total)) / (1 + depth / halfScoreAt);
    start += lengthOf(fragment);
  }
  const [first] = fragments;
  if (first) first.tokens += LABEL_TOKENS;
  // A request whose answer was dropped entirely would look unanswered.
  if (first && kind === "answer") first.score *= SCORE_FACTORS.startOfAnswer;
  return fragments;
});

/** The entry with only the `kept` of its fragments, and a marker at each gap. Nothing if none is kept. */
export function keepFragments(
  entry: Entry,
  fragments: readonly Fragment[],
  kept: ReadonlySet<Fragment>,
): Entry | undefined {
  if (!fragments.some((fragment) => kept.has(fragment))) return undefined;
  if (fragments.every((fragment) => kept.has(fragment) || fragment.score === 0)) return entry;
  // A heading, or "Verified with:", says nothing without what follows it.
  const stays = fragments.map((fragment) => kept.has(fragment));
  const first = entry.kind === "user" ? Infinity : stays.indexOf(true);
  for (let index = fragments.length - 2; index > first; index--)
    if (!stays[index + 1] && INTRODUCTION.test(fragments[index]!.text.trim())) stays[index] = false;
  const texts = fragments.map(({ text }, index) => {
    if (stays[index]) return text;
    return stays[index + 1] === false ? "" : GAP + (text.includes("\n") ? "\n" : " ");
  });
  return { ...entry, text: texts.join("").trim() };
}
