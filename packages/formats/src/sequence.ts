import type { Message, PromptMessage } from "@ctxengine/plugin-sdk";
import { toPromptMessage } from "@ctxengine/plugin-sdk/host";
import { digest } from "./codec/json.js";

/** Whose sequence rules apply. `compatible` is a server that has none beyond those the host keeps. */
export type Target = "openai" | "openai-responses" | "anthropic" | "bedrock" | "mistral" | "compatible";

export interface WriteOptions {
  target?: Target;
}

const TARGETS: [RegExp, Target][] = [
  [/mistral|mixtral|ministral|magistral|codestral|devstral|pixtral/i, "mistral"],
  [/bedrock|\banthropic\.claude|-v\d+:\d+$/i, "bedrock"],
  [/claude/i, "anthropic"],
  [/(^|[\s/])(gpt-|chatgpt|o\d)/i, "openai"],
];

/** Whose sequence rules a model keeps. Its name says more than its client, which may be pointed anywhere. */
export function targetOf(model = "", provider = ""): Target {
  return TARGETS.find(([pattern]) => pattern.test(`${provider} ${model}`))?.[1] ?? "compatible";
}

const CALL_IDS: Partial<Record<Target, { valid: RegExp; length: number }>> = {
  openai: { valid: /^.{1,40}$/s, length: 24 },
  "openai-responses": { valid: /^.{1,64}$/s, length: 24 },
  anthropic: { valid: /^[\w-]+$/, length: 24 },
  bedrock: { valid: /^[\w-]{1,64}$/, length: 24 },
  mistral: { valid: /^[a-zA-Z0-9]{9}$/, length: 9 },
};

/** A new id depends on the old one alone, so every prompt gets the same and the cache holds. */
function withValidIds(message: PromptMessage, rule: { valid: RegExp; length: number }): PromptMessage {
  const valid = (id: string): string => (rule.valid.test(id) ? id : digest(id, rule.length));
  if (message.role === "toolResult") return { ...message, toolCallId: valid(message.toolCallId) };
  if (!Array.isArray(message.content)) return message;
  const content = message.content.map((block) =>
    block.type === "toolCall" ? { ...block, id: valid(block.id) } : block,
  );
  return { ...message, content };
}

/** Mistral takes no user or system message after a result, and no system message after a reply. */
function forMistral(message: PromptMessage, previous: PromptMessage | undefined): PromptMessage[] {
  if (message.role !== "user" || !previous || previous.role === "user") return [message];
  const { native, ...plain } = message;
  const isAside = (native as { form?: string } | undefined)?.form === "aside";
  const request = isAside ? plain : message;
  return previous.role === "toolResult"
    ? [{ role: "assistant", content: "(continuing)" }, request]
    : [request];
}

/** The messages in the three roles that reach a model, with the ids and the order that `target` needs. */
export function sequenceFor(messages: readonly Message[], target: Target): PromptMessage[] {
  const rule = CALL_IDS[target];
  const sequence = messages
    .flatMap((message) => toPromptMessage(message) ?? [])
    .map((message) => (rule ? withValidIds(message, rule) : message));
  if (target !== "mistral") return sequence;
  return sequence.flatMap((message, index) => forMistral(message, sequence[index - 1]));
}
