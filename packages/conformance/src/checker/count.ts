import type { ContentBlock, Message } from "@ctxengine/plugin-sdk";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { LRUCache } from "lru-cache";
import { blocksIn } from "./read.js";
import type { CheckedPrompt, Pricing } from "./types.js";

const TOKENS_PER_MESSAGE = 4;
/** The price of the smallest image. */
const IMAGE_TOKENS = 85;
const SPECIAL_TOKENS_AS_TEXT = { disallowedSpecial: new Set<string>() };
/** Fields beside the content that providers show the model. */
const SHOWN_FIELDS = ["name", "reasoning_content"];
const TEXT_FIELDS = new Set(["text", "content", "output", "stdout", "stderr", "logs", "code", "arguments"]);
const TEXT_FILE = /^text\/|^application\/(?:json|xml)$/;

/** A session's prompts repeat most of their text. The size is in characters. */
const o200kCounts = new LRUCache<string, number>({
  maxSize: 8_000_000,
  sizeCalculation: (_tokens, text) => text.length + 1,
  memoMethod: (text) => countTokens(text, SPECIAL_TOKENS_AS_TEXT),
});
const countO200k = (text: string): number => o200kCounts.memo(text);

/** The text inside a block of a provider's own: a hosted tool's output, a search result, a text file. */
function countShownText(value: unknown, count: (text: string) => number): number {
  if (typeof value !== "object" || value === null) return 0;
  const { type, mimeType, data, file_type: fileType = "text" } = value as Record<string, unknown>;
  if (typeof data === "string") {
    if (type === "text") return count(data);
    return TEXT_FILE.test(String(mimeType)) ? count(Buffer.from(data, "base64").toString()) : 0;
  }
  if (fileType !== "text" || /image/.test(JSON.stringify([type, Reflect.get(value, "name")]))) return 0;
  let tokens = 0;
  for (const [field, inner] of Object.entries(value)) {
    if (typeof inner === "string") tokens += TEXT_FIELDS.has(field) ? count(inner) : 0;
    else if (field !== "native") tokens += countShownText(inner, count);
  }
  return tokens;
}

function countBlock(block: ContentBlock, pricing: Pricing): number {
  const count = pricing.countTokens ?? countO200k;
  switch (block.type) {
    case "text":
      return count(block.text);
    case "thinking":
      return count(block.thinking ?? "");
    case "toolCall":
      return count(block.name) + count(JSON.stringify(block.arguments ?? {}));
    case "image":
      return pricing.imageTokens ?? IMAGE_TOKENS;
    default:
      return Math.max(1, countShownText(block, count));
  }
}

function countMessage(message: Message, pricing: Pricing): number {
  let tokens = TOKENS_PER_MESSAGE;
  for (const block of blocksIn(message)) tokens += countBlock(block, pricing);
  for (const field of SHOWN_FIELDS) {
    const text: unknown = Reflect.get(message, field);
    if (typeof text === "string") tokens += countBlock({ type: "text", text }, pricing);
  }
  return tokens;
}

/** The least that a prompt costs: its text, its images and 4 tokens a message. A host may charge more. */
export function countPrompt(prompt: CheckedPrompt, pricing: Pricing = {}): number {
  const count = pricing.countTokens ?? countO200k;
  let tokens = prompt.systemPrompt ? count(prompt.systemPrompt) : 0;
  for (const { name, description, parameters } of pricing.tools ?? []) {
    tokens += count(JSON.stringify({ name, description, parameters }));
  }
  for (const message of prompt.messages) tokens += countMessage(message, pricing);
  return tokens;
}
