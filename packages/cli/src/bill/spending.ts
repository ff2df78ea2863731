import { costOf, pricesFor, summaryCost } from "@ctxengine/plugin-sdk/cost";
import { sum } from "@ctxengine/plugin-sdk/internal";
import type { LoggedCall } from "./logged-calls.js";

/** What the money was spent on, in US dollars. */
export interface Spending {
  /** The system prompt and the tools, and the first request. */
  fixed: number;
  /** Each message, the first time that it is sent. */
  fresh: number;
  /** Earlier messages, at the price of a cache read. */
  history: number;
  /** What they cost beyond that where the cache missed. */
  lostCaches: number;
  compactions: number;
  output: number;
}

export const NO_SPENDING: Spending = {
  fixed: 0,
  fresh: 0,
  history: 0,
  lostCaches: 0,
  compactions: 0,
  output: 0,
};

/** Splits the cost of each call. The logs leave out the call that writes a summary, so that one is estimated. */
export function spendingOf(calls: readonly LoggedCall[]): Spending[] {
  return calls.map(({ usage, tokens, prices, afterCompaction }, index) => {
    const input = costOf({ ...usage, output: 0 }, prices);
    const spending = { ...NO_SPENDING, output: costOf(usage, prices) - input };
    const last = calls[index - 1];
    if (!last) return { ...spending, fixed: input };

    const read = pricesFor(tokens, prices).cacheRead / 1e6;
    const fixedTokens = Math.min(tokens, calls[0]!.tokens);
    const fixed = fixedTokens * read;
    if (afterCompaction)
      return { ...spending, fixed, compactions: input - fixed + summaryCost(last.tokens, prices) };
    const oldTokens = Math.max(fixedTokens, Math.min(tokens, last.tokens));
    const history = oldTokens * read - fixed;
    const missedShare = Math.max(0, oldTokens - usage.cacheRead) / Math.max(1, tokens - usage.cacheRead);
    const lostCaches = (input - tokens * read) * missedShare;
    return { ...spending, fixed, history, lostCaches, fresh: input - fixed - history - lostCaches };
  });
}

export function inputSpending({ fixed, fresh, history, lostCaches, compactions }: Spending): number {
  return fixed + fresh + history + lostCaches + compactions;
}

/** What the agent really paid for the input of these calls. */
export function paidForInput(calls: readonly LoggedCall[]): number {
  return sum(spendingOf(calls), inputSpending);
}
