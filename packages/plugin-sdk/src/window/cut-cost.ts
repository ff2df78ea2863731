import type { Prices } from "../contract/runtime.js";
import { billedPrompt, costOf, pricesFor } from "../helpers/prices.js";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

/** Every number of the rule that was chosen by measuring. */
export const AUTO = {
  /** The budget that stages divide at a cut, in o200k tokens. A shorter conversation is never cut for its price. */
  budget: 32_000,
  /** How many calls go to reading again what one cut took away. */
  rereads: 1.5,
  /** Of the size at which a client compacts. The rest is for the reply and its results, which the client adds. */
  clientShare: 0.9,
};

/** What a call that only reads something again adds to the conversation. */
const REREAD = { written: 2_000, output: 150 };

/** Text that an engine wrote has no hidden reasoning, so only the provider's tokenizer makes it larger. */
export const MAX_TOKENIZER_RATIO = 1.5;

/** All sizes are whole prompts, in the provider's tokens. */
export interface CutQuestion {
  prices: Prices;
  cacheLifeMs: number;
  /** Since the last call. */
  idleMs: number;
  /** The prompts of the calls since the last cut, oldest first. */
  earlier: readonly number[];
  tokens: number;
  tokensAfter: number;
  /** The start of the prompt that a cut leaves as it is. */
  stableTokens: number;
}

/** How long a provider keeps a prompt that nobody reads. An hour is assumed where it does not say. */
export function cacheLifeOf(model = "", isKeptAnHour = false): number {
  if (isKeptAnHour) return HOUR_MS;
  if (/claude/i.test(model)) return 5 * MINUTE_MS;
  if (/gpt-(?:5\.[6-9]|[6-9])/i.test(model)) return 30 * MINUTE_MS;
  return /gpt-|\bo\d/i.test(model) ? 10 * MINUTE_MS : HOUR_MS;
}

export function rereadCost(promptTokens: number, prices: Prices, isKeptAnHour: boolean): number {
  const billed = billedPrompt(promptTokens + REREAD.written, promptTokens, isKeptAnHour);
  return costOf({ ...billed, output: REREAD.output }, prices);
}

/**
 * Says why a cut pays now, or nothing if it does not. How long the conversation will go on is not known, so this is
 * the rule of renting or buying: cut once carrying the old text has cost as much as the cut will.
 */
export function whyCutPays(question: CutQuestion): string | undefined {
  const { prices, cacheLifeMs, earlier, tokens, tokensAfter } = question;
  const last = earlier.at(-1);
  if (last === undefined || tokensAfter >= tokens) return undefined;
  const isExpired = question.idleMs >= cacheLifeMs;
  const isKeptAnHour = cacheLifeMs >= HOUR_MS;
  const priceOf = (size: number, cached: number): number =>
    costOf(billedPrompt(size, isExpired ? 0 : Math.min(size, cached), isKeptAnHour), prices);

  const rereads = AUTO.rereads * rereadCost(tokensAfter, prices, isKeptAnHour);
  const extra = priceOf(tokensAfter, question.stableTokens) + rereads - priceOf(tokens, last);
  if (extra <= 0)
    return isExpired ? "The provider's cache had expired." : "The shorter prompt cost less at once.";
  const carrying = earlier.reduce(
    (sum, size) => sum + (Math.max(0, size - tokensAfter) * pricesFor(size, prices).cacheRead) / 1e6,
    0,
  );
  return carrying >= extra ? "Reading the old text again at each call had cost as much as a cut." : undefined;
}
