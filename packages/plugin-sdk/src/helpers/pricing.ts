import type { ContentBlock, Message } from "../contract/messages.js";
import type { TokenCounter } from "../contract/services.js";
import { blocksOf } from "./content.js";
import { decodedText, fileIn } from "./encoded.js";
import { toPromptMessage } from "./normalize.js";
import { rulesOf } from "./rules.js";
import { isObject } from "./values.js";

export const MESSAGE_FRAMING_TOKENS = 4;
const CALL_FRAMING_TOKENS = 3;
/** For an image whose size is not known: about the price of a screenshot. */
const DEFAULT_IMAGE_TOKENS = 1_600;
/** Encrypted text is at least as long as the text, of which a token is about four characters. */
const ENCRYPTED_CHARACTERS_PER_TOKEN = 4;
/** A shorter signature is a digest or an id, and hides no text. */
const MAX_PLAIN_SIGNATURE_LENGTH = 1_000;
const ENCRYPTED_FIELD = /encrypted|signature/i;

/** Fields that are priced as content, or that no provider shows the model. */
const KNOWN_FIELDS = new Set(
  `role content id timestamp pinned synthetic native api provider model usage stopReason errorMessage
   responseId responseModel toolCallId toolName isError details runtimeContextCarrier idempotencyKey
   __openclaw`.split(/\s+/),
);

/** Whether a top-level field adds to the price, as DeepSeek's `reasoning_content` does. */
export function isPricedField(field: string): boolean {
  return !KNOWN_FIELDS.has(field);
}

/** Whether a block is neither text, thinking nor a call: an attachment, or something that we do not read. */
export function isMedia(block: ContentBlock): boolean {
  return block.type !== "text" && block.type !== "thinking" && block.type !== "toolCall";
}

/** Prices messages from a count of text. An attachment that `measure` has no price for costs as one image. */
export function createTokenCounter(
  countText: (text: string) => number,
  imageTokens: number = DEFAULT_IMAGE_TOKENS,
  measure: (block: ContentBlock) => number | undefined = () => undefined,
): TokenCounter & { countBlock(block: ContentBlock): number; forget(message: Message): void } {
  const remembered = new WeakMap<Message, number>();

  function countField(holder: object, field: string, value: unknown): number {
    if (typeof value !== "string") return countUnknown(value);
    if (ENCRYPTED_FIELD.test(field)) return Math.ceil(value.length / ENCRYPTED_CHARACTERS_PER_TOKEN);
    const file = fileIn(holder, field);
    const text = file ? decodedText(file) : value;
    return text === undefined ? imageTokens : countText(text);
  }

  function countUnknown(value: unknown): number {
    if (!isObject(value)) return value === undefined ? 0 : 1;
    let total = 0;
    for (const [field, inner] of Object.entries(value))
      if (field !== "native") total += 1 + countField(value, field, inner);
    return total;
  }

  function countBlock(block: ContentBlock): number {
    switch (block.type) {
      case "text":
        return countText(block.text);
      case "thinking": {
        const signatureLength = block.thinkingSignature?.length ?? 0;
        const hidden =
          signatureLength > MAX_PLAIN_SIGNATURE_LENGTH ? signatureLength / ENCRYPTED_CHARACTERS_PER_TOKEN : 0;
        return Math.max(countText(block.thinking ?? ""), rulesOf(block).tokens ?? Math.ceil(hidden));
      }
      case "toolCall": {
        const { spelled = JSON.stringify(block.arguments ?? {}) } = rulesOf(block);
        return CALL_FRAMING_TOKENS + countText(block.name) + countText(spelled);
      }
      case "image":
        return rulesOf(block).tokens ?? measure(block) ?? imageTokens;
      case "file":
      case "audio":
      case "video":
      case "document":
        return measure(block) ?? Math.max(imageTokens, countUnknown(block));
      default:
        return countUnknown(block);
    }
  }

  function price(given: Message): number {
    const message = toPromptMessage(given);
    if (!message) return 0;
    const blocks = blocksOf(message);
    let total = MESSAGE_FRAMING_TOKENS + Math.max(0, blocks.length - 1);
    for (const block of blocks) total += countBlock(block);
    for (const field in message) {
      if (isPricedField(field)) total += countField(message, field, message[field as keyof typeof message]);
    }
    return total;
  }

  function countMessage(message: Message): number {
    let tokens = remembered.get(message);
    if (tokens === undefined) {
      tokens = price(message);
      if (Object.isFrozen(message)) remembered.set(message, tokens);
    }
    return tokens;
  }

  return { countText, countBlock, countMessage, forget: (message) => void remembered.delete(message) };
}

export type Counter = ReturnType<typeof createTokenCounter>;
