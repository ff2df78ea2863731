import type { Message, TokenCounter } from "@ctxengine/plugin-sdk";
import { billedPrompt, costOf, MOST_TOKENIZER_RATIO, rereadCost } from "@ctxengine/plugin-sdk/cost";
import { sum } from "@ctxengine/plugin-sdk/internal";
import { historyRatios, type RecordedCall } from "./logged-calls.js";
import { sharedPrefix } from "./prefix.js";

/** Bills other prompts as the provider billed a recorded session's own. */
export class ReplayedProvider {
  private readonly ratios: number[];
  private readonly indexes: Map<number, number>;
  private readonly openingTokens: number;

  constructor(
    messages: readonly Message[],
    readonly calls: readonly RecordedCall[],
    private readonly counter: TokenCounter,
  ) {
    const before = [0];
    for (const message of messages) before.push(before.at(-1)! + counter.countMessage(message));
    this.ratios = historyRatios(calls, (place) => before[place]!);
    this.indexes = new Map(calls.map(({ place }, index) => [place, index]));
    this.openingTokens = before[calls[0]?.place ?? 0]!;
  }

  callAt(place: number): RecordedCall | undefined {
    return this.calls[this.indexes.get(place) ?? -1];
  }

  /** What it would have reported for a prompt, by the calls up to that one alone. */
  reportedTokens(prompt: readonly Message[], { place }: RecordedCall): number {
    return Math.round(this.tokensOf(prompt, this.ratios[this.indexes.get(place)!]!));
  }

  /** Gives the function that prices one engine's prompts in order, in US dollars. A blind step costs one more call. */
  startBill(): (prompt: readonly Message[], place: number, isBlind: boolean) => number {
    const ratio = this.ratios.at(-1)!;
    let before: readonly Message[] = [];
    return (prompt, place, isBlind) => {
      const call = this.callAt(place);
      if (!call) return 0;
      const { prices, isKeptAnHour, isCacheLost, usage } = call;
      const tokens = this.tokensOf(prompt, ratio);
      const cached = isCacheLost
        ? Math.min(this.tokensOf([], ratio), usage.cacheRead)
        : this.tokensOf(sharedPrefix(before, prompt), ratio);
      before = prompt;
      const reread = isBlind ? rereadCost(tokens, prices, isKeptAnHour) : 0;
      return costOf(billedPrompt(tokens, cached, isKeptAnHour), prices) + reread;
    };
  }

  /** With the system prompt and the tools, which are what the first call held besides its messages. */
  private tokensOf(messages: readonly Message[], ratio: number): number {
    const weigh = (message: Message): number =>
      this.counter.countMessage(message) *
      (message.synthetic ? Math.min(ratio, MOST_TOKENIZER_RATIO) : ratio);
    return Math.max(0, this.calls[0]!.tokens - ratio * this.openingTokens) + sum(messages, weigh);
  }
}
