import type { Message, TokenCounter } from "@ctxengine/plugin-sdk";
import { billedPrompt, costOf, MAX_TOKENIZER_RATIO, rereadCost } from "@ctxengine/plugin-sdk/cost";
import { sum } from "@ctxengine/plugin-sdk/internal";
import { sharedPrefix } from "../measure/prefix.js";
import { runningTotals } from "../measure/sums.js";
import { historyRatios, type LoggedCall } from "./logged-calls.js";

/** Counts and bills one engine's prompts as the provider counted and billed those of a logged session. */
export class SimulatedProvider {
  private readonly ratios: number[];
  private readonly indexes: Map<number, number>;
  private readonly openingTokens: number;
  private previous: readonly Message[] = [];

  constructor(
    messages: readonly Message[],
    readonly calls: readonly LoggedCall[],
    private readonly counter: TokenCounter,
  ) {
    const before = runningTotals(messages, counter.countMessage);
    this.ratios = historyRatios(calls, before);
    this.indexes = new Map(calls.map(({ replyIndex }, index) => [replyIndex, index]));
    this.openingTokens = before[calls[0]?.replyIndex ?? 0]!;
  }

  callAt(replyIndex: number): LoggedCall | undefined {
    return this.calls[this.indexes.get(replyIndex) ?? -1];
  }

  /** The input tokens that the provider would have reported for a prompt. It uses no later call of the log. */
  reportedTokens(prompt: readonly Message[], { replyIndex }: LoggedCall): number {
    return Math.round(this.tokensOf(prompt, this.ratios[this.indexes.get(replyIndex)!]!));
  }

  /** The price of the next prompt, in US dollars. A blind step costs one more call, to read again what it lacked. */
  charge(prompt: readonly Message[], replyIndex: number, isBlind: boolean): number {
    const call = this.callAt(replyIndex);
    if (!call) return 0;
    const { prices, cachesAnHour, isCacheLost, usage } = call;
    const ratio = this.ratios.at(-1)!;
    const tokens = this.tokensOf(prompt, ratio);
    const cached = isCacheLost
      ? Math.min(this.tokensOf([], ratio), usage.cacheRead)
      : this.tokensOf(sharedPrefix(this.previous, prompt), ratio);
    this.previous = prompt;
    const reread = isBlind ? rereadCost(tokens, prices, cachesAnHour) : 0;
    return costOf(billedPrompt(tokens, cached, cachesAnHour), prices) + reread;
  }

  /** Includes the system prompt and the tools, which are taken to be what the first call had besides its messages. */
  private tokensOf(messages: readonly Message[], ratio: number): number {
    const weigh = (message: Message): number =>
      this.counter.countMessage(message) * (message.synthetic ? Math.min(ratio, MAX_TOKENIZER_RATIO) : ratio);
    return Math.max(0, this.calls[0]!.tokens - ratio * this.openingTokens) + sum(messages, weigh);
  }
}
