import type { ContentBlock, Message, PromptMessage } from "@ctxengine/plugin-sdk";
import { callBlock } from "../codec/blocks.js";
import { type Conversation, conversationOf, extendContent, systemOf } from "../codec/conversation.js";
import { Format, readContent, writeContent } from "../codec/format.js";
import { joinMessages, splitMessage, type Grouping } from "../codec/grouping.js";
import { readEach, recordOf, requiredString, stringOf, type Wire } from "../codec/json.js";
import { ANY_IMAGE, isImage, mediaBlock, mediaOf } from "../codec/media.js";
import { anthropicResultRules, anthropicRules, withLiveCitations } from "../rules/anthropic.js";
import { countCacheMarks, countOtherCacheMarks, withStableMark } from "../rules/cache-marks.js";
import { areOneSystemMessage } from "../rules/placement.js";
import { sequenceFor, type WriteOptions } from "../rules/sequence.js";
import { optionsIn, setting } from "../rules/settings.js";
import { breakpointIndexes, withBreakpoint } from "./anthropic-cache.js";

const NAME = "anthropic/1";
const format = new Format(NAME);

function readMedia(part: Wire): ContentBlock | undefined {
  const { type, data, url, media_type: mimeType } = recordOf(part.source);
  if (type === "base64") return mediaBlock({ mimeType: stringOf(mimeType), data: stringOf(data) });
  if (type === "url") {
    return mediaBlock({
      mimeType: part.type === "image" ? ANY_IMAGE : "application/pdf",
      url: stringOf(url),
    });
  }
  return type === "file" ? format.opaque(part, "file") : undefined;
}

function writeMedia(block: ContentBlock): Wire | undefined {
  const media = mediaOf(block);
  if (!media) return undefined;
  const source =
    "url" in media
      ? { type: "url", url: media.url }
      : { type: "base64", media_type: media.mimeType, data: media.data };
  return { type: isImage(media) ? "image" : "document", source };
}

const parts = withLiveCitations(
  format.parts({
    rules: anthropicRules,
    read(part) {
      switch (part.type) {
        case "text":
          return { type: "text", text: requiredString(part.text, "a text block's text") };
        case "thinking": {
          const signed = typeof part.signature === "string" && { thinkingSignature: part.signature };
          return format.withNative({ type: "thinking", thinking: stringOf(part.thinking), ...signed });
        }
        case "redacted_thinking":
          return format.withNative({
            type: "thinking",
            thinking: "",
            thinkingSignature: stringOf(part.data),
            redacted: true,
          });
        case "tool_use":
          return callBlock(
            requiredString(part.id, "a tool_use block's id"),
            requiredString(part.name, "a tool_use block's name"),
            part.input,
          );
        case "image":
        case "document":
          return readMedia(part);
        default:
          return undefined;
      }
    },
    write(block) {
      switch (block.type) {
        case "text":
          return { type: "text", text: block.text };
        case "thinking":
          // The API refuses thinking that it did not sign.
          if (!format.owns(block) && (format.isForeign(block) || !block.thinkingSignature)) return undefined;
          return block.redacted
            ? { type: "redacted_thinking", data: block.thinkingSignature }
            : { type: "thinking", thinking: block.thinking, signature: block.thinkingSignature ?? "" };
        case "toolCall":
          return { type: "tool_use", id: block.id, name: block.name, input: block.arguments ?? {} };
        default:
          return writeMedia(block);
      }
    },
  }),
);

function isResult(part: Wire): boolean {
  return part.type === "tool_result";
}

const codec = format.lossless<Message, Wire>({
  read(wire) {
    const role = requiredString(wire.role, "role");
    const first = recordOf(Array.isArray(wire.content) && wire.content[0]);
    if (role === "user" && isResult(first)) {
      const result: Message = {
        role: "toolResult",
        toolCallId: requiredString(first.tool_use_id, "a tool_result block's tool_use_id"),
        content: readContent(first.content, parts, "a tool_result block's content"),
        ...(first.is_error === true && { isError: true }),
      };
      return format.withRules(result, anthropicResultRules(first));
    }
    const content = readContent(wire.content, parts);
    if (role === "user" || role === "assistant") return { role, content };
    const settings = setting(optionsIn(wire.output_config));
    if (settings && content.length === 0) return format.opaqueMessage(role, wire, settings);
    const message = format.withRules(format.customMessage(role, content), settings);
    return wire.clear_at === "next_user_message" ? format.withNative(message, { system: "turn" }) : message;
  },
  write(message) {
    const whole = format.unwrapOpaque(message);
    if (whole) return whole;
    const content = writeContent(message, parts);
    if (message.role !== "toolResult")
      return { role: message.role === "assistant" ? "assistant" : "user", content };
    const result = { type: "tool_result", tool_use_id: message.toolCallId, content };
    return { role: "user", content: [message.isError ? { ...result, is_error: true } : result] };
  },
});

const grouping: Grouping = { format, codec, partsField: "content", isResult };

/** Reads the `messages`, and the `system` if given, of a Messages request. */
export function fromAnthropic(messages: readonly unknown[], system?: unknown): Conversation {
  return conversationOf(NAME, system, readEach(messages, (wire) => splitMessage(grouping, wire)).flat());
}

export interface AnthropicWriteOptions extends WriteOptions {
  /** Places cache breakpoints where the prefix is stable, unless the conversation has its own. */
  cache?: boolean | { ttl: "5m" | "1h" };
  /** The request's top-level `cache_control`, if it has one. */
  cacheControl?: object | null;
}

/** Writes the `system` and `messages` of a Messages request. `Written` is inferred from where they go. */
export function toAnthropic<Written = Wire>(
  conversation: Conversation,
  { target = "anthropic", cache = false, cacheMarks, cacheControl }: AnthropicWriteOptions = {},
): { system?: string | { type: "text"; text: string }[]; messages: Written[] } {
  const { original, added } = systemOf(NAME, conversation);
  const sequence = sequenceFor(conversation.messages, target, false);
  let system = extendContent(original, added);
  let wires = sequence.map((message) => codec.write(message));

  if (cache && !cacheMarks && countCacheMarks([system, ...wires]) === 0) {
    const control = { type: "ephemeral", ...(cache !== true && cache) };
    const stable = breakpointIndexes(sequence);
    system &&= withBreakpoint(system, control);
    wires = wires.map((wire, index) =>
      stable.includes(index) ? { ...wire, content: withBreakpoint(wire.content, control) } : wire,
    );
  }
  wires = withStableMark(
    wires,
    sequence,
    countOtherCacheMarks(conversation, { cacheMarks }, system),
    cacheControl,
  );
  const isEdited = sequence.some(({ synthetic }) => synthetic);
  const mustJoin = (first: PromptMessage, second: PromptMessage): boolean =>
    target === "bedrock" || (isEdited && areOneSystemMessage(first, second));
  const messages = joinMessages({ ...grouping, mustJoin }, sequence, wires);
  return { ...(system !== undefined && { system: system as string }), messages: messages as Written[] };
}
