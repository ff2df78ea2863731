import type { Json } from "@ctxengine/adapters/wire";
import { readUsage } from "@ctxengine/core";

/** What has passed through a proxy. */
export interface Totals {
  requests: number;
  /** Input tokens in the fitted requests, by our count. */
  sent: number;
  /** How many more the clients' own requests had, estimated from their size. */
  spared: number;
  /** Input tokens as the provider reported them, and those of them that it read from its cache. */
  billed: number;
  cached: number;
}

export function addUsage(totals: Totals, usage: unknown): void {
  const { input, cacheRead, cacheWrite } = readUsage(usage);
  totals.billed += input + cacheRead + cacheWrite;
  totals.cached += cacheRead;
}

/** Each API has one name of a pair. */
const FIELDS = { input: ["prompt_tokens", "input_tokens"], output: ["completion_tokens", "output_tokens"] };

/** The usage with more tokens of input or of output. */
export function withMore(usage: unknown, side: keyof typeof FIELDS, tokens: number): Json {
  const sums: Json = { ...Object(usage) };
  for (const field of [...FIELDS[side], "total_tokens"]) if (sums[field] > 0) sums[field] += tokens;
  return sums;
}
