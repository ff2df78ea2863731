import {
  chooseCut,
  extractiveSummary,
  renderTranscript,
  type AgentMessage,
  type TokenCounter,
} from "@ctxengine/plugin-sdk";
import { fittedTokens } from "../guard/fit.js";
import type { Sizes } from "./sizes.js";

/** An automatic compaction that frees less is not worth the provider's cache. */
const LEAST_FREED_SHARE = 0.1;
const SMALLEST_SUMMARY_TOKENS = 12;
/** An extract keeps this share of what it replaces. */
const EXTRACT_SHARE = 0.35;
/** A generous first guess, which is cut down where it is too much. */
const CHARACTERS_PER_TOKEN = 6;
/** The agent saw at most one budget of a tool result, so a longer one is not worth a call for every slice. */
const MOST_OUTPUT_BUDGETS = 4;
const LONGEST_WORD = 200;

export interface PlanInput {
  /** The active history. It may open on the last summary. */
  messages: readonly AgentMessage[];
  budget: number;
  sizes: Sizes;
  force: boolean;
  currentTokenCount: number;
  focus?: string;
  /** The most text for one call of the summarizer. Absent where there is no model. */
  sliceTokens?: number;
}

/** Text for one call of the summarizer, and the messages that it is made from. */
export interface Slice {
  text: string;
  indexes: number[];
}

export interface Plan {
  firstKeptIndex: number;
  tokensBefore: number;
  /** Of what stays word for word. */
  keptTokens: number;
  summaryTokens: number;
  slices: Slice[];
  /** The summary, where there is no model. */
  extract?: string;
}

export function summaryMessage(summary: string): AgentMessage {
  return { role: "compactionSummary", summary, tokensBefore: 0, timestamp: 0 };
}

export function extractOf(
  messages: readonly AgentMessage[],
  maxTokens: number,
  counter: TokenCounter,
  focus?: string,
): string {
  const [first] = messages;
  const previousSummary = first?.role === "compactionSummary" ? first.summary : undefined;
  const countText = (text: string): number => counter.countText(text);
  return extractiveSummary({
    messages: messages.slice(previousSummary === undefined ? 0 : 1),
    previousSummary,
    maxTokens,
    countText,
    focus,
  });
}

/** The end of a piece of at most `length`: between words where there are any, and never inside a character. */
function pieceEnd(text: string, start: number, length: number): number {
  const end = start + Math.max(2, length);
  if (end >= text.length) return text.length;
  const lastWord = /\s\S*$/.exec(text.slice(Math.max(start + 1, end - LONGEST_WORD), end));
  if (lastWord) return end - lastWord[0].length;
  return text.codePointAt(end - 1)! > 0xffff ? end - 1 : end;
}

/** Splits a message's text where it is more than a slice. Later pieces are quoted like its later lines. */
function* piecesOf(text: string, maxTokens: number, counter: TokenCounter): Generator<[string, number]> {
  let start = 0;
  let length = maxTokens * CHARACTERS_PER_TOKEN;
  while (start < text.length) {
    const end = pieceEnd(text, start, length);
    const piece = (start > 0 ? "> " : "") + text.slice(start, end);
    const tokens = counter.countText(piece) + 1;
    if (tokens <= maxTokens || end - start <= 2) {
      yield [piece, tokens];
      start = end;
    } else {
      length = Math.floor(((end - start) * maxTokens * 0.95) / tokens);
    }
  }
}

function sliceUp(
  indexes: number[],
  textAt: (index: number) => string,
  maxTokens: number,
  counter: TokenCounter,
): Slice[] {
  const slices: Slice[] = [];
  let room = 0;
  for (const index of indexes) {
    for (const [text, tokens] of piecesOf(textAt(index), maxTokens, counter)) {
      if (tokens > room) {
        slices.push({ text: "", indexes: [] });
        room = maxTokens;
      }
      const slice = slices.at(-1)!;
      slice.text += slice.text ? `\n${text}` : text;
      if (slice.indexes.at(-1) !== index) slice.indexes.push(index);
      room -= tokens;
    }
  }
  return slices;
}

/** Decides what a compaction does, without a model and without changing anything. Or says why there is none. */
export function planCompaction(input: PlanInput, counter: TokenCounter): Plan | { reason: string } {
  const { messages, budget, sizes, force, sliceTokens } = input;
  const counts = new Map(messages.map((message) => [message, counter.countMessage(message)]));
  const countMessage = (message: AgentMessage): number => fittedTokens(counts.get(message)!, budget);
  const sum = (some: readonly AgentMessage[], count: (message: AgentMessage) => number): number =>
    some.reduce((total, message) => total + count(message), 0);
  const whole = (message: AgentMessage): number => counts.get(message)!;

  const inPrompt = sum(messages, countMessage);
  if (!force && Math.max(inPrompt, input.currentTokenCount) <= sizes.trigger)
    return { reason: "The history is under the trigger." };
  const keepTokens = force ? Math.min(sizes.keepTokens, inPrompt / 2) : sizes.keepTokens;
  const { tail, carried, evicted } = chooseCut(messages, { keepTokens, countMessage });
  if (evicted.length === 0) return { reason: "Nothing is old enough to compact." };

  const previous = messages[0]?.role === "compactionSummary" ? [messages[0]] : [];
  const replaced = sum([...previous, ...evicted], whole);
  const framing = counter.countMessage(summaryMessage("."));
  const summaryTokens = Math.min(
    Math.max(sizes.summaryTokens, SMALLEST_SUMMARY_TOKENS),
    replaced - framing - 1,
  );
  const freesLittle = !force && sum(evicted, countMessage) < budget * LEAST_FREED_SHARE;
  if (freesLittle || summaryTokens < SMALLEST_SUMMARY_TOKENS) return { reason: "Too little would be freed." };

  const plan = {
    firstKeptIndex: messages.length - tail.length,
    tokensBefore: sum(messages, whole),
    keptTokens: sum([...carried, ...tail], whole),
    summaryTokens,
  };
  const leaving = new Set([...previous, ...evicted]);
  if (sliceTokens === undefined) {
    const fair = sum(previous, whole) + Math.ceil(sum(evicted, whole) * EXTRACT_SHARE);
    return {
      ...plan,
      slices: [],
      extract: extractOf([...leaving], Math.min(summaryTokens, fair), counter, input.focus),
    };
  }
  const indexes = [...messages.keys()].filter((index) => leaving.has(messages[index]!));
  const mostOutputTokens = budget * MOST_OUTPUT_BUDGETS;
  const textAt = (index: number): string => {
    const message = messages[index]!;
    return message.role === "toolResult" && whole(message) > mostOutputTokens
      ? renderTranscript(message, mostOutputTokens, (text) => counter.countText(text))
      : renderTranscript(message, Infinity, () => 0);
  };
  return { ...plan, slices: sliceUp(indexes, textAt, sliceTokens, counter) };
}
