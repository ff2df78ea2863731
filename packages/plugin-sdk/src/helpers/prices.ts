import type { Prices } from "../contract/runtime.js";

/** The tokens of one call, or of several, by the price that each is billed at. */
export interface BilledTokens {
  /** Neither read from the cache nor written to it. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour. */
  cacheWrite1h?: number;
  output: number;
}

/** For a model whose prices are not known: the most common ratios, with plain input as 1. */
export const TYPICAL_PRICES: Prices = {
  input: 1,
  output: 5,
  cacheRead: 0.1,
  cacheWrite: 1.25,
  cacheWrite1h: 2,
};

export function promptTokensOf({ input, cacheRead, cacheWrite }: BilledTokens): number {
  return input + cacheRead + cacheWrite;
}

export function pricesFor(promptTokens: number, prices: Prices): Prices {
  return prices.longPrompt && promptTokens > prices.longPrompt.above ? prices.longPrompt : prices;
}

/** The price of one call, in US dollars. */
export function costOf(tokens: BilledTokens, listed: Prices): number {
  const { input, cacheRead, cacheWrite, cacheWrite1h = 0, output } = tokens;
  const prices = pricesFor(promptTokensOf(tokens), listed);
  const millionths =
    input * prices.input +
    cacheRead * prices.cacheRead +
    (cacheWrite - cacheWrite1h) * prices.cacheWrite +
    cacheWrite1h * (prices.cacheWrite1h ?? prices.cacheWrite) +
    output * prices.output;
  return millionths / 1e6;
}

/** How a provider bills a prompt that was never sent: `cached` tokens of it are read, and the rest is written. */
export function billedPrompt(tokens: number, cached: number, isKeptAnHour = false): BilledTokens {
  const cacheWrite = tokens - cached;
  return { input: 0, cacheRead: cached, cacheWrite, cacheWrite1h: isKeptAnHour ? cacheWrite : 0, output: 0 };
}

/** The summary that a coding agent writes when it compacts, at the median of 37 real ones. */
export const SUMMARY_TOKENS = 3_400;

/** What an agent pays to have a prompt of this size summarized. */
export function summaryCost(promptTokens: number, prices: Prices): number {
  return costOf({ ...billedPrompt(promptTokens, promptTokens), output: SUMMARY_TOKENS }, prices);
}
