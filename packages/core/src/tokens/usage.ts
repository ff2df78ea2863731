import { promptTokensOf } from "@ctxengine/plugin-sdk/cost";
import { isObject, readUsage } from "@ctxengine/plugin-sdk/internal";

export { readUsage, type TokenUsage } from "@ctxengine/plugin-sdk/internal";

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
