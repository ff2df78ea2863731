import { createO200kCounter, type Prompt } from "@ctxengine/core";
import type { Message, TokenCounter } from "@ctxengine/plugin-sdk";
import { billedPrompt, costOf, TYPICAL_PRICES } from "@ctxengine/plugin-sdk/cost";
import { createTokenCounter, MESSAGE_FRAMING_TOKENS, sum } from "@ctxengine/plugin-sdk/internal";
import { sharedPrefix } from "../bill/prefix.js";
import { Meter, type Score } from "./blind-steps.js";
import type { Need } from "./references.js";
import { WordsMeter } from "./words.js";

/** One prompt, with its place in the conversation. */
export interface ModelCall {
  prompt: Prompt;
  /** How many messages had been said. */
  historyLength: number;
  /** What the prompt would take with the whole history in it. */
  rawTokens: number;
  /** The leading part that is unchanged from the prompt before, which a provider can read from its cache. */
  reusedTokens: number;
  /** The message at which the compaction in force cuts the history. */
  firstKeptId: string | undefined;
  /** Messages that a rewind has left behind since the call before, and those that have come back. */
  abandonedIds?: string[];
  restoredIds?: string[];
  /** The next message is not its reply, as after a refusal. */
  hasNoReply?: boolean;
}

export interface MeasuredCall extends ModelCall {
  /** What the reply repeats from earlier messages, and the prompt does not hold. */
  lacked: Need[];
  /** Of the conversation, up to and with this call. */
  score: Score;
}

/** Gives the function that measures one engine's calls, in order. */
export function measuring(conversation: {
  systemPrompt?: string;
  messages: readonly Message[];
}): (call: ModelCall) => MeasuredCall {
  const meter = new Meter(conversation);
  const words = new WordsMeter(conversation.messages);
  const places = new Map(conversation.messages.map(({ id }, place) => [id, place]));
  let [bill, rawBill, rawBefore] = [0, 0, 0];
  const billOf = (tokens: number, cached: number): number =>
    1e6 * costOf(billedPrompt(tokens, cached), TYPICAL_PRICES);
  return (call) => {
    bill += billOf(call.prompt.tokens, call.reusedTokens);
    rawBill += billOf(call.rawTokens, Math.min(call.rawTokens, rawBefore));
    rawBefore = call.rawTokens;
    for (const id of call.abandonedIds ?? []) meter.abandoned.add(places.get(id)!);
    for (const id of call.restoredIds ?? []) meter.abandoned.delete(places.get(id)!);
    const lacked = call.hasNoReply ? [] : meter.add(call.prompt, call.historyLength);
    if (!call.hasNoReply) words.add(call.prompt.messages, call.historyLength);
    return { ...call, lacked, score: { ...meter.blindness, ...words.kept, bill, rawBill } };
  };
}

/** Counts as the host does, and each text only once, however many engines send it. */
export function createSharedCounter(): TokenCounter {
  const o200k = createO200kCounter();
  const counted = new Map<string, number>();
  return createTokenCounter((text) => {
    const tokens = counted.get(text) ?? o200k.countText(text);
    counted.set(text, tokens);
    return tokens;
  });
}

/** What a prompt takes besides its messages, before an engine adds to it. */
export function fixedTokens(systemPrompt: string | undefined, prompt: Prompt, counter: TokenCounter): number {
  const system = systemPrompt ? MESSAGE_FRAMING_TOKENS + counter.countText(systemPrompt) : 0;
  return system + prompt.report.breakdown.tools;
}

/** Providers cache a prefix in the order tools, system prompt, messages. */
export function reusedTokens(before: Prompt | undefined, prompt: Prompt, counter: TokenCounter): number {
  if (!before) return 0;
  if (before.systemPrompt !== prompt.systemPrompt) return prompt.report.breakdown.tools;
  const tokensOf = (messages: readonly Message[]): number => sum(messages, counter.countMessage);
  return prompt.tokens - tokensOf(prompt.messages) + tokensOf(sharedPrefix(before.messages, prompt.messages));
}
