import type { BilledTokens } from "./prices.js";
import { isObject } from "./values.js";

/** The tokens of one call. A count that the provider did not give is zero. */
export interface TokenUsage extends Required<BilledTokens> {
  /** The part of `output` that was reasoning, where the provider bills it again when it is sent back. */
  reasoning: number;
}

/**
 * Reads the usage object of any provider, framework or agent's log. A count may be a string of digits.
 * Any other text counts as zero, and `onInvalid` is told its path.
 */
export function readUsage(usage: unknown, onInvalid?: (path: string, text: string) => void): TokenUsage {
  const valueAt = (path: string): unknown =>
    path.split(".").reduce((holder, field) => (isObject(holder) ? holder[field] : undefined), usage);
  const countAt = (path: string): number => {
    const value = valueAt(path);
    if (typeof value !== "string")
      return typeof value === "number" && Number.isFinite(value) && value > 0 ? value : 0;
    if (/^\s*\d{1,15}(?:\.0)?\s*$/.test(value)) return Number(value);
    onInvalid?.(path, value);
    return 0;
  };
  const first = (...paths: string[]): number => paths.map(countAt).find(Boolean) ?? 0;
  // Anthropic, Bedrock, opencode and our own shape list cached tokens beside the input. The others include them.
  const readBeside = first("cache_read_input_tokens", "cacheReadInputTokens", "cacheRead", "cache.read");
  const writtenBeside = first(
    "cache_creation_input_tokens",
    "cacheWriteInputTokens",
    "cacheWrite",
    "cache.write",
  );
  const readWithin = first(
    "prompt_tokens_details.cached_tokens",
    "input_tokens_details.cached_tokens",
    "prompt_cache_hit_tokens",
    "cachedContentTokenCount",
    "inputTokens.cacheRead",
    "cachedInputTokens",
    "cached_input_tokens",
    "input_token_details.cache_read",
  );
  const writtenWithin = first(
    "prompt_tokens_details.cache_write_tokens",
    "input_tokens_details.cache_write_tokens",
    "inputTokens.cacheWrite",
    "cache_write_input_tokens",
    "input_token_details.cache_creation",
  );
  const [cacheRead, cacheWrite] = [readWithin || readBeside, writtenWithin || writtenBeside];
  const plain = first("input_tokens", "inputTokens", "input");
  const total =
    first("prompt_tokens", "promptTokenCount", "inputTokens.total") || plain + readBeside + writtenBeside;
  // Only opencode, which has a `cache` object, leaves reasoning out of the output.
  const reasoningBeside = isObject(valueAt("cache")) ? countAt("reasoning") : 0;
  return {
    input: Math.max(0, total - cacheRead - cacheWrite),
    cacheRead,
    cacheWrite,
    cacheWrite1h: first("cache_creation.ephemeral_1h_input_tokens", "cacheWrite1h"),
    output:
      reasoningBeside +
      first(
        "output_tokens",
        "completion_tokens",
        "outputTokens",
        "outputTokens.total",
        "output",
        "candidatesTokenCount",
      ),
    reasoning: first("output_tokens_details.reasoning_tokens", "outputTokens.reasoning"),
  };
}
