// What the command hands to the page. The page's code imports this file too, so it imports only types.
import type { Message, ToolDefinition } from "@ctxengine/plugin-sdk";
import type { BilledTokens, Prices } from "@ctxengine/plugin-sdk/cost";
import type { Score } from "../measure/blind-steps.js";
import type { Need } from "../measure/references.js";

export interface InspectorData {
  title: string;
  /** How the prompts were obtained, and what is missing from them. */
  notes: string[];
  conversations: ConversationData[];
  /** The page is served below a list of conversations. */
  hasList?: boolean;
  /** Blind steps, words kept and quotes are missing. The page's address has them with the query `measured`. */
  awaitsMeasures?: boolean;
}

export interface ConversationData {
  /** The model that wrote the last reply, where that is known. */
  model?: string;
  /** By model, where they are known. */
  prices: [string, Prices][];
  toolLists: (readonly ToolDefinition[])[];
  systemPrompts: string[];
  /** The history, then each message that existed only in a prompt. Calls refer to them by index. */
  items: Item[];
  historyLength: number;
  verdicts: Verdict[];
  runs: Run[];
}

export interface Item {
  message: Message;
  tokens: number;
  /** The message of the history of which this is an altered form. */
  origin?: number;
}

export type Fate = "kept" | "clipped" | "compacted" | "recalled" | "dropped";

export interface Verdict {
  fate: Fate;
  reason: string;
}

export function isSent({ fate }: Verdict): boolean {
  return fate === "kept" || fate === "clipped";
}

/** One engine's calls at one budget. */
export interface Run {
  engine: string;
  budget: number;
  score: Score;
  calls: Call[];
}

/** Inclusive. */
export type Range = [first: number, last: number];

export interface Call {
  historyLength: number;
  servedBy: string;
  budget: number;
  tokens: number;
  rawTokens: number;
  reusedTokens: number;
  breakdown: { system: number; tools: number; summaries: number; recalled: number; messages: number };
  /** Indexes of `systemPrompts` and `toolLists`. */
  systemPrompt: number;
  tools: number;
  /** The prompt is the first `keep` items of the one before, then the items in `add`. */
  keep: number;
  add: Range[];
  /** Where the cache broke: the first place in the prompt before that reads otherwise now. */
  firstChange?: number | "system" | "tools";
  /** The messages whose verdict changed at this call. */
  fates: [verdict: number, messages: Range[]][];
  events: CallEvent[];
  /** What the reply repeats from earlier messages, and the prompt does not hold. */
  lacked: Need[];
  /** Set for a call that was really made, and not replayed or reconstructed. */
  made?: { at: number; ms?: number; model?: string; usage?: BilledTokens };
}

export interface CallEvent {
  kind: "blind" | "compaction" | "cache-break" | "fallback" | "refusal" | "tool-step" | "warning";
  text: string;
}

export function toRanges(numbers: readonly number[]): Range[] {
  const ranges: Range[] = [];
  for (const number of numbers) {
    const open = ranges.at(-1);
    if (open?.[1] === number - 1) open[1] = number;
    else ranges.push([number, number]);
  }
  return ranges;
}

/** The items of a call's prompt. */
export function promptAt({ calls }: Run, index: number): number[] {
  const items: number[] = [];
  const start = calls.findLastIndex(({ keep }, place) => place <= index && keep === 0);
  for (const { keep, add } of calls.slice(Math.max(start, 0), index + 1)) {
    items.length = keep;
    for (const [first, last] of add) for (let item = first; item <= last; item++) items.push(item);
  }
  return items;
}

/** For each message that had been said by a call, the index of its verdict then. */
export function verdictsAt({ calls }: Run, index: number): Uint32Array {
  const verdicts = new Uint32Array(calls[index]?.historyLength ?? 0);
  for (const { fates } of calls.slice(0, index + 1)) {
    for (const [verdict, ranges] of fates)
      for (const [first, last] of ranges) verdicts.fill(verdict, first, last + 1);
  }
  return verdicts;
}

/** Each call at which a message's verdict changed. */
export function lifeOf({ calls }: Run, message: number): { call: number; verdict: number }[] {
  return calls.flatMap(({ fates }, call) => {
    const change = fates.find(([, ranges]) =>
      ranges.some(([first, last]) => first <= message && message <= last),
    );
    return change ? [{ call, verdict: change[0] }] : [];
  });
}
