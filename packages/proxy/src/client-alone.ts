import {
  type BilledTokens,
  billedPrompt,
  costOf,
  type Prices,
  promptTokensOf,
  SUMMARY_TOKENS,
  summaryCost,
} from "@ctxengine/plugin-sdk/cost";

/** One call that the provider has answered. */
export interface BilledCall {
  usage: BilledTokens;
  prices: Prices;
  /** The sizes of the client's own request and of ours, in bytes. */
  ownBytes: number;
  sentBytes: number;
  /** The size of a prompt at which the client would have compacted. */
  compactsAt: number;
  /** So long has passed since the call before that the provider's cache has expired. */
  isLate: boolean;
}

/** A cache counts as lost when it gave less than this share of the last prompt. */
const LOST_CACHE_SHARE = 0.6;

/** Estimates what each call of one conversation would have cost the client without us. */
export class ClientAlone {
  private last: { call: BilledCall; tokensAlone: number } | undefined;
  /** The smallest prompt stands for the system prompt and the tools. */
  private fixedTokens = Infinity;
  private isKeptAnHour = false;
  private hasDiverged = false;

  /** In US dollars. */
  costOf(call: BilledCall): number {
    const { usage, prices, ownBytes, sentBytes } = call;
    const { last } = this;
    const tokens = promptTokensOf(usage);
    this.fixedTokens = Math.min(this.fixedTokens, tokens);
    if (usage.cacheWrite > 0) this.isKeptAnHour = (usage.cacheWrite1h ?? 0) > 0;
    this.hasDiverged ||= sentBytes !== ownBytes;
    if (!last || !this.hasDiverged) {
      this.last = { call, tokensAlone: (tokens * ownBytes) / sentBytes };
      return costOf(usage, prices);
    }

    const lastTokens = promptTokensOf(last.call.usage);
    const isLonger = sentBytes > last.call.sentBytes && tokens > lastTokens;
    const perByte = isLonger ? (tokens - lastTokens) / (sentBytes - last.call.sentBytes) : tokens / sentBytes;
    const growth = (ownBytes - last.call.ownBytes) * perByte;
    const isCacheLost = call.isLate || (isLonger && usage.cacheRead < lastTokens * LOST_CACHE_SHARE);
    const uncut = Math.max(this.fixedTokens, last.tokensAlone + growth);
    const compacts = uncut > call.compactsAt;
    const tokensAlone = compacts ? this.fixedTokens + SUMMARY_TOKENS : uncut;
    const warm = compacts ? this.fixedTokens : Math.min(last.tokensAlone, uncut);
    const cached = isCacheLost ? Math.min(this.fixedTokens, usage.cacheRead) : warm;
    this.last = { call, tokensAlone };

    const billed = { ...billedPrompt(tokensAlone, cached, this.isKeptAnHour), output: usage.output };
    // A provider that reports no writes bills them as plain input.
    const asReported = usage.cacheWrite > 0 ? prices : { ...prices, cacheWrite: prices.input };
    return costOf(billed, asReported) + (compacts ? summaryCost(uncut, prices) : 0);
  }
}
