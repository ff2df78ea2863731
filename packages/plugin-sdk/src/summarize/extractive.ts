import type { Message } from "../contract/messages.js";
import { clipText } from "../helpers/clip.js";
import { shapeOf } from "./details.js";
import { excerptsOfMessage, excerptsOfSummary, lineOf, type Topic, topicOf } from "./excerpts.js";

export interface ExtractiveSummaryInput {
  messages: readonly Message[];
  /** Of what came before `messages`. */
  previousSummary?: string;
  maxTokens: number;
  countText: (text: string) => number;
  /** Sentences that share a word with it go first. */
  focus?: string;
}

type Group = Topic | "focus" | "repeat";

/**
 * The groups in order of worth, each with the share that it may take before the next has had its turn.
 * A lasting group keeps its oldest lines as well as its newest.
 */
const GROUPS: readonly { name: Group; share: number; lasting?: boolean }[] = [
  { name: "rule", share: 0.25, lasting: true },
  { name: "focus", share: 0.3 },
  { name: "fact", share: 0.15, lasting: true },
  { name: "preference", share: 0.15, lasting: true },
  { name: "earlier", share: 0.3, lasting: true },
  { name: "request", share: 0.15 },
  { name: "failure", share: 0.1 },
  { name: "decision", share: 0.15 },
  { name: "identifiers", share: 0.1 },
  { name: "other", share: 0 },
  { name: "repeat", share: 0 },
];
/** A group is given up after this many lines that do not fit, so few lines are ever counted. */
const MOST_MISSES = 16;
const NOTHING_TO_QUOTE = "[note] No text.";
const FOCUS_TERM = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]{2}|[\p{sc=Latin}\p{sc=Cyrillic}\d_]{3,}/gu;
/** Words that ask for a focus without naming one. */
const FOCUS_FILLER = new Set(
  "the and all any for with that this about focus keep preserve please summary details only".split(" "),
);

function focusMatcher(focus = ""): (text: string) => boolean {
  const terms = (focus.toLowerCase().match(FOCUS_TERM) ?? []).filter((term) => !FOCUS_FILLER.has(term));
  if (terms.length === 0) return () => false;
  const anyTerm = new RegExp(terms.slice(0, 64).join("|"), "i");
  return (text) => anyTerm.test(text);
}

/** Every distinct line in order, with its group. */
function collectLines(input: ExtractiveSummaryInput): Map<string, Group> {
  const isFocus = focusMatcher(input.focus);
  const lines = new Map<string, Group>();
  const shapes = new Set<string>();
  const excerpts = [
    excerptsOfSummary(input.previousSummary ?? ""),
    ...input.messages.map((message) => excerptsOfMessage(message, isFocus)),
  ];
  for (const excerpt of excerpts.flat()) {
    const line = lineOf(excerpt);
    if (lines.has(line)) continue;
    const shape = shapeOf(line);
    const topic = shapes.has(shape) ? "repeat" : topicOf(excerpt);
    lines.set(line, topic !== "rule" && isFocus(excerpt.text) ? "focus" : topic);
    shapes.add(shape);
  }
  return lines;
}

/** Two of the oldest for each of the newest. */
function* fromBothEnds(lines: readonly string[]): Generator<string> {
  for (let first = 0, last = lines.length - 1, step = 1; first <= last; step++) {
    yield lines[step % 3 === 0 ? last-- : first++]!;
  }
}

function chooseLines(lines: Map<string, Group>, input: ExtractiveSummaryInput): Set<string> {
  const grouped = new Map(GROUPS.map(({ name }) => [name, [] as string[]]));
  for (const [line, group] of lines) grouped.get(group)!.push(line);

  const chosen = new Set<string>();
  let room = input.maxTokens;
  for (const byShare of [true, false]) {
    for (const { name, share, lasting } of GROUPS) {
      const members = grouped.get(name)!;
      let allowance = byShare ? share * input.maxTokens : room;
      let misses = 0;
      for (const line of lasting ? fromBothEnds(members) : members.toReversed()) {
        if (allowance <= 0 || misses === MOST_MISSES) break;
        if (chosen.has(line)) continue;
        const tokens = input.countText(`${line}\n`);
        if (tokens > room) {
          misses++;
          continue;
        }
        chosen.add(line);
        room -= tokens;
        allowance -= tokens;
      }
    }
  }
  return chosen;
}

/**
 * A summary with no model: the most telling sentences, word for word and in order, each under its
 * speaker's label. It is deterministic, and takes time in proportion to its input.
 */
export function extractiveSummary(input: ExtractiveSummaryInput): string {
  const { maxTokens, countText } = input;
  const lines = collectLines(input);
  if (lines.size === 0 && input.messages.length === 0) return "";

  const chosen = chooseLines(lines, input);
  const inOrder = [...lines.keys()];
  // A counter may price joined lines above their sum, so the whole is checked too.
  for (const leastWorth of [...chosen].reverse()) {
    const summary = inOrder.filter((line) => chosen.has(line)).join("\n");
    if (countText(summary) <= maxTokens) return summary.toWellFormed();
    chosen.delete(leastWorth);
  }
  const oneLine = (text: string): string => text.replaceAll("\n", " ").toWellFormed();
  const clipped = clipText(inOrder[0] ?? NOTHING_TO_QUOTE, maxTokens, (text) => countText(oneLine(text)));
  return oneLine(clipped) || "…";
}
