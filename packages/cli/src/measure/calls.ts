import { createO200kCounter, type Prompt, type RecordedCall } from "@ctxengine/core";
import type { Message, TokenCounter } from "@ctxengine/plugin-sdk";
import { billedPrompt, costOf, TYPICAL_PRICES } from "@ctxengine/plugin-sdk/cost";
import { createTokenCounter, MESSAGE_FRAMING_TOKENS, sum } from "@ctxengine/plugin-sdk/internal";
import { BlindStepMeter, type BlindSteps, type MessageList } from "./blind-steps.js";
import { sharedPrefix, startsWith } from "./prefix.js";
import type { Reference } from "./references.js";
import { type WordsKept, WordsMeter } from "./words.js";

/** One prompt, whether it was replayed from a transcript, reconstructed from a log, or recorded as it was sent. */
export interface ModelCall {
  prompt: Prompt;
  /** How many messages the history had, which is also the index of the reply. */
  historyLength: number;
  /** The first message that the latest compaction kept. */
  firstKeptId: string | undefined;
  /** The indexes of the messages on abandoned branches. It is the same object until a rewind changes them. */
  abandoned?: ReadonlySet<number>;
  /** The host's record, if the call was really made. */
  record?: RecordedCall;
  /** The next message is not its reply, as after a refusal. */
  hasNoReply?: boolean;
}

export interface Score extends BlindSteps, WordsKept {
  /** Input tokens, weighted by what a provider with a prompt cache charges for each. */
  bill: number;
  /** The same, had every call sent the whole history. */
  rawBill: number;
}

export const NO_SCORE: Score = {
  steps: 0,
  blindSteps: 0,
  userSaid: 0,
  userKept: 0,
  assistantSaid: 0,
  assistantKept: 0,
  bill: 0,
  rawBill: 0,
};

export interface MeasuredCall extends ModelCall {
  /** The size that the prompt would have with the whole history in it. */
  rawTokens: number;
  /** The prefix that it shares with the previous prompt, which a provider can read from its cache. */
  reusedTokens: number;
  /** What the reply repeats from earlier messages, and the prompt does not contain. */
  missing: Reference[];
  /** Of the conversation, up to and including this call. */
  score: Score;
}

function weightedTokens(tokens: number, cached: number): number {
  return 1e6 * costOf(billedPrompt(tokens, cached), TYPICAL_PRICES);
}

/** Measures one engine's calls in one conversation, which it has to be given in order. */
export class CallMeter {
  private readonly blindSteps: BlindStepMeter;
  private readonly words: WordsMeter;
  /** For each index up to the last call's, the tokens of the history before it. */
  private readonly tokensBefore = [0];
  private abandonedTokens = 0;
  private previous: MeasuredCall | undefined;

  /** With `readsText` off it only counts tokens, which is much faster. */
  constructor(
    private readonly conversation: MessageList,
    private readonly counter: TokenCounter,
    private readonly readsText = true,
  ) {
    this.blindSteps = new BlindStepMeter(conversation);
    this.words = new WordsMeter(conversation.messages);
  }

  measure(call: ModelCall): MeasuredCall {
    const { prompt, historyLength, abandoned } = call;
    const { previous, tokensBefore } = this;
    for (const message of this.conversation.messages.slice(tokensBefore.length - 1, historyLength))
      tokensBefore.push(tokensBefore.at(-1)! + this.counter.countMessage(message));
    if (abandoned !== previous?.abandoned)
      this.abandonedTokens = sum(abandoned ?? [], (index) => tokensBefore[index + 1]! - tokensBefore[index]!);
    const rawTokens = this.fixedTokens(call) + tokensBefore[historyLength]! - this.abandonedTokens;
    const reusedTokens = previous ? this.reusedTokens(previous, call) : 0;

    const isScored = this.readsText && !call.hasNoReply;
    const missing = isScored ? this.blindSteps.add(prompt, historyLength, abandoned) : [];
    if (isScored) this.words.add(prompt.messages, historyLength);
    const { bill, rawBill } = previous?.score ?? NO_SCORE;
    const score = {
      ...this.blindSteps.counts,
      ...this.words.kept,
      bill: bill + weightedTokens(prompt.tokens, reusedTokens),
      rawBill: rawBill + weightedTokens(rawTokens, Math.min(rawTokens, previous?.rawTokens ?? 0)),
    };
    return (this.previous = { ...call, rawTokens, reusedTokens, missing, score });
  }

  /** The tools and the system prompt, without the engine's addition where that is known apart. */
  private fixedTokens({ prompt, record }: ModelCall): number {
    const { system, tools } = prompt.report.breakdown;
    if (record) return system + tools;
    const { systemPrompt } = this.conversation;
    return (systemPrompt ? MESSAGE_FRAMING_TOKENS + this.counter.countText(systemPrompt) : 0) + tools;
  }

  /** Providers cache a prefix in the order tools, system prompt, messages. */
  private reusedTokens(previous: ModelCall, { prompt, record }: ModelCall): number {
    const before = previous.prompt;
    if (previous.record?.tools !== record?.tools) return 0;
    if (before.systemPrompt !== prompt.systemPrompt) return prompt.report.breakdown.tools;
    if (record && startsWith(prompt.messages, before.messages)) return before.tokens;
    const tokensOf = (messages: readonly Message[]): number => sum(messages, this.counter.countMessage);
    return (
      prompt.tokens - tokensOf(prompt.messages) + tokensOf(sharedPrefix(before.messages, prompt.messages))
    );
  }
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
