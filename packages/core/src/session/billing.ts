import { AUTO, type Billing, cacheLifeOf, MOST_TOKENIZER_RATIO } from "@ctxengine/plugin-sdk/cost";
import type { Budget } from "../tokens/budget.js";

/** What the caller knows of the client whose request this is. Only a host with `tokenBudget: "auto"` reads it. */
export interface ClientFacts {
  /** The size of a prompt, in the provider's tokens, at which it compacts by itself. Infinity for near the window. */
  compactsAt?: number;
  /** The request asks the provider to cache it for an hour. */
  cachesAnHour?: boolean;
  /** The model runs on the user's own machines, so there is no bill to lower. */
  isLocal?: boolean;
}

/** Below this much growth, in our tokens, per-message overhead distorts the ratio. */
const LEAST_GROWTH = 2_000;

/** How fast a session's prompts grow in the provider's count against ours. Hidden reasoning shows only there. */
export class Growth {
  private theirs = 0;
  private ours = 0;

  add(ours: number, theirs: number): void {
    if (ours <= 0 || theirs <= 0) return;
    this.ours += ours;
    this.theirs += theirs;
  }

  get ratio(): number | undefined {
    return this.ours < LEAST_GROWTH ? undefined : this.theirs / this.ours;
  }
}

/** The terms of one prompt under `tokenBudget: "auto"`. `mostTokens` is for its messages, in our count. */
export function autoTerms(
  budget: Budget,
  { compactsAt, cachesAnHour, isLocal }: ClientFacts,
  measured: { preambleTokens: number; growth: Growth; now: number },
): { billing: Billing | undefined; mostTokens: number } {
  const { prices, model } = budget;
  const historyRatio = measured.growth.ratio ?? budget.ratio;
  const fixedTokens = measured.preambleTokens * Math.min(historyRatio, budget.ratio, MOST_TOKENIZER_RATIO);
  const ceiling =
    compactsAt === undefined ? Infinity : Math.min(compactsAt, budget.tokens) * AUTO.clientShare;
  const mostTokens = Math.floor(ceiling / budget.ratio) - measured.preambleTokens;
  // A model with no price for a cache is as a rule an open one, and a local server's user waits after each cut.
  const isBilled = prices !== undefined && prices.cacheRead < prices.input && !isLocal;
  const cacheLifeMs = cacheLifeOf(model, cachesAnHour);
  return {
    billing: isBilled ? { prices, cacheLifeMs, fixedTokens, historyRatio, now: measured.now } : undefined,
    mostTokens: mostTokens > 0 ? mostTokens : Infinity,
  };
}
