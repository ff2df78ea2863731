import type { Json } from "@ctxengine/adapters/wire";

/** Each API has one name of a pair. */
const FIELDS = { input: ["prompt_tokens", "input_tokens"], output: ["completion_tokens", "output_tokens"] };

/** The usage with more tokens of input or of output. */
export function withMore(usage: unknown, side: keyof typeof FIELDS, tokens: number): Json {
  const sums: Json = { ...Object(usage) };
  for (const field of [...FIELDS[side], "total_tokens"]) if (sums[field] > 0) sums[field] += tokens;
  return sums;
}
