import { type BilledTokens, promptTokensOf } from "@ctxengine/plugin-sdk/cost";
import { isObject } from "@ctxengine/plugin-sdk/internal";

/** What a reply tells of its prompt, besides its usage. */
export interface ReplyFacts {
  /** In the provider's own words. */
  stopReason?: unknown;
  /** Its text, or its blocks or items. */
  content?: unknown;
}

type Fields = Record<string, unknown>;

function sum(fields: Fields, ...names: string[]): number {
  return names.reduce((total, name) => total + (typeof fields[name] === "number" ? fields[name] : 0), 0);
}

/** Anthropic then adds up the input of several steps, with what its tools fetched. The AI SDK has it in `raw`. */
function usedServerTools(usage: Fields): boolean {
  const { server_tool_use: uses } = isObject(usage.raw) ? usage.raw : usage;
  return isObject(uses) && sum(uses, ...Object.keys(uses)) > 0;
}

/** The tokens of one call. A count that the provider did not give is zero. */
export interface TokenUsage extends Required<BilledTokens> {
  /** The part of `output` that was reasoning, where the provider bills it again when it is sent back. */
  reasoning: number;
}

/** Reads the usage object of any provider or framework. */
export function readUsage(usage: unknown): TokenUsage {
  const at = (path: string): number => {
    const value = path
      .split(".")
      .reduce((holder, field) => (isObject(holder) ? holder[field] : undefined), usage);
    return typeof value === "number" && Number.isFinite(value) && value > 0 ? value : 0;
  };
  const first = (...paths: string[]): number => paths.map(at).find(Boolean) ?? 0;
  // Anthropic, Bedrock and our own shape list cached tokens beside the input. The others include them.
  const readBeside = first("cache_read_input_tokens", "cacheReadInputTokens", "cacheRead");
  const writtenBeside = first("cache_creation_input_tokens", "cacheWriteInputTokens", "cacheWrite");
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
    "input_token_details.cache_creation",
  );
  const [cacheRead, cacheWrite] = [readWithin || readBeside, writtenWithin || writtenBeside];
  const plain = first("input_tokens", "inputTokens", "input");
  const total =
    first("prompt_tokens", "promptTokenCount", "inputTokens.total") || plain + readBeside + writtenBeside;
  return {
    input: Math.max(0, total - cacheRead - cacheWrite),
    cacheRead,
    cacheWrite,
    cacheWrite1h: first("cache_creation.ephemeral_1h_input_tokens", "cacheWrite1h"),
    output: first(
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

/** The size of a call's prompt by the provider's count, if its usage tells that. */
export function inputTokensOf(usage: unknown): number | undefined {
  if (!isObject(usage) || usedServerTools(usage)) return undefined;
  return promptTokensOf(readUsage(usage)) || undefined;
}

/** What any provider's reply, or a message of ours, says of its prompt. */
export function factsOf(reply: unknown): ReplyFacts & { usage?: unknown } {
  if (!isObject(reply)) return {};
  const [choice] = Array.isArray(reply.choices) ? reply.choices : [];
  return {
    usage: reply.usage ?? reply.usageMetadata ?? reply.usage_metadata,
    stopReason: reply.stopReason ?? reply.stop_reason ?? choice?.finish_reason,
    content: reply.content ?? reply.output ?? (choice?.message?.content || choice?.message?.tool_calls),
  };
}

const HOSTED_TOOL = /^opaque$|server_tool|(?:search|interpreter|mcp|generation)_call$/;

/** The provider then counts as input what its own tools fetched. */
export function ranHostedTools({ content }: ReplyFacts): boolean {
  return Array.isArray(content) && content.some((block) => HOSTED_TOOL.test(String(block?.type)));
}

export function filledWindow({ stopReason }: ReplyFacts): boolean {
  return (
    typeof stopReason === "string" && /context.?(?:window|length).?exceeded|^model_length$/i.test(stopReason)
  );
}

export function saysNothing({ content }: ReplyFacts): boolean {
  return Array.isArray(content) ? content.every((block) => block?.text === "") : !content;
}
