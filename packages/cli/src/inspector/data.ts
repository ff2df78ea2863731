// The data that the command embeds in the page. The page's code imports this file too, so it imports only types.
import type { Message, ToolDefinition } from "@ctxengine/plugin-sdk";
import type { BilledTokens, Prices } from "@ctxengine/plugin-sdk/cost";
import type { Score } from "../measure/calls.js";
import type { Reference } from "../measure/references.js";

export interface InspectorData {
  title: string;
  /** How the prompts were obtained, and what is missing from them. */
  notes: string[];
  conversations: ConversationData[];
  /** The page is served below a list of conversations. */
  hasList?: boolean;
  /**
   * Blind steps, words kept and quotes are not computed yet. The page fetches them from its own address with the query
   * `measured`.
   */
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
  statuses: MessageStatus[];
  runs: Run[];
}

export interface Item {
  message: Message;
  tokens: number;
  /** For a clipped or edited message, the index of its original in the history. */
  origin?: number;
}

export type Fate = "kept" | "clipped" | "compacted" | "recalled" | "dropped";

/** What had become of a message at some call, and why. */
export interface MessageStatus {
  fate: Fate;
  reason: string;
}

export function isSent({ fate }: MessageStatus): boolean {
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
  /** The prompt is the first `keep` items of the previous one, then the items in `add`. */
  keep: number;
  add: Range[];
  /** Where the cache broke: the first position in the previous prompt that has changed. */
  firstChange?: number | "system" | "tools";
  /** The messages whose status changed at this call, grouped by the index of the new one in `statuses`. */
  statusChanges: [status: number, messages: Range[]][];
  events: CallEvent[];
  /** What the reply repeats from earlier messages, and the prompt does not contain. */
  missing: Reference[];
  /** Set for a call that was really made, and not replayed or reconstructed. */
  recorded?: { at: number; ms?: number; model?: string; usage?: BilledTokens };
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
  const start = calls.findLastIndex(({ keep }, position) => position <= index && keep === 0);
  for (const { keep, add } of calls.slice(Math.max(start, 0), index + 1)) {
    items.length = keep;
    for (const [first, last] of add) for (let item = first; item <= last; item++) items.push(item);
  }
  return items;
}

/** For each message of the history up to a call, the index of its status then. */
export function statusesAt({ calls }: Run, index: number): Uint32Array {
  const statuses = new Uint32Array(calls[index]?.historyLength ?? 0);
  for (const { statusChanges } of calls.slice(0, index + 1)) {
    for (const [status, ranges] of statusChanges)
      for (const [first, last] of ranges) statuses.fill(status, first, last + 1);
  }
  return statuses;
}

/** Each call at which a message's status changed. */
export function statusHistoryOf({ calls }: Run, message: number): { call: number; status: number }[] {
  return calls.flatMap(({ statusChanges }, call) => {
    const change = statusChanges.find(([, ranges]) =>
      ranges.some(([first, last]) => first <= message && message <= last),
    );
    return change ? [{ call, status: change[0] }] : [];
  });
}
