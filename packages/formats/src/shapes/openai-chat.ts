import {
  blocksOf,
  type ContentBlock,
  type Message,
  type PromptMessage,
  textOf,
  toolCallsOf,
} from "@ctxengine/plugin-sdk";
import { callBlock, paddedArgumentsRule, writeArguments } from "../codec/blocks.js";
import { type Conversation, leadingSystem, withLeadingSystem } from "../codec/conversation.js";
import { Format, readContent, writeBlocks, writeContent } from "../codec/format.js";
import {
  digest,
  isRecord,
  readEach,
  recordOf,
  recordsOf,
  requiredString,
  stringOf,
  type Wire,
} from "../codec/json.js";
import { ANY_IMAGE, isImage, mediaAt, mediaBlock, mediaOf, urlOf } from "../codec/media.js";
import { countOtherCacheMarks, withStableMark } from "../rules/cache-marks.js";
import { sequenceFor, type WriteOptions } from "../rules/sequence.js";

const NAME = "openai-chat/1";
const format = new Format(NAME);
/** Where compatible servers, such as DeepSeek's, vLLM and Ollama, put a reply's reasoning. */
export const REASONING_FIELDS = ["reasoning_content", "reasoning"];
/** A reply may hold one of these and no content. As blocks they are priced, and it is not taken for empty. */
const CONTENT_FIELDS = ["refusal", "audio"];

const parts = format.parts({
  read(part) {
    if (part.type === "text") return { type: "text", text: requiredString(part.text, "a text part's text") };
    if (part.type === "input_audio") return format.opaque(part, "audio");
    const { url } = recordOf(part.image_url);
    if (part.type === "image_url" && typeof url === "string") return mediaBlock(mediaAt(url, ANY_IMAGE));
    if (part.type !== "file") return undefined;
    const media = mediaAt(stringOf(recordOf(part.file).file_data), "");
    return "data" in media ? mediaBlock(media) : format.opaque(part, "file");
  },
  write(block) {
    if (block.type === "text") return { type: "text", text: block.text };
    const media = mediaOf(block);
    if (!media) return undefined;
    if (isImage(media)) return { type: "image_url", image_url: { url: urlOf(media) } };
    return "data" in media
      ? { type: "file", file: { filename: "file", file_data: urlOf(media) } }
      : undefined;
  },
});

const calls = format.parts({
  rules: (call) =>
    !call.function ? { shaped: true } : paddedArgumentsRule(recordOf(call.function).arguments),
  read(call) {
    const id = requiredString(call.id, "a tool call's id");
    if (call.type === "custom") {
      const { name, input } = recordOf(call.custom);
      return format.withNative(
        { type: "toolCall", id, name: stringOf(name), arguments: { input } },
        { form: "custom" },
      );
    }
    if (!call.function && typeof call.type === "string" && isRecord(call[call.type]))
      return format.withNative(
        { type: "toolCall", id, name: call.type, arguments: recordOf(call[call.type]) },
        { form: "unknown" },
      );
    const { name, arguments: given } = recordOf(call.function);
    return callBlock(id, requiredString(name, "a tool call's name"), given);
  },
  write(block) {
    if (block.type !== "toolCall") return undefined;
    const { id, name } = block;
    if (format.nativeOf(block).form === "unknown") return { id, type: name, [name]: block.arguments };
    return format.nativeOf(block).form === "custom"
      ? { id, type: "custom", custom: { name, input: stringOf(block.arguments.input) } }
      : { id, type: "function", function: { name, arguments: writeArguments(block) } };
  },
});

/** Replies and results are written as a string, which every server takes, unless they came as parts. */
function writeText(message: Message, blocks: readonly ContentBlock[]): string | Wire[] {
  const written = writeBlocks(blocks, parts);
  if (format.nativeOf(message).form === "parts") return written;
  return written
    .map((part) => (typeof part.text === "string" ? part.text : "[attachment omitted]"))
    .join("\n");
}

/** A reply with no content and no calls may have its output in any list, such as a gateway's `images`. */
function contentFieldsOfBareReply(wire: Wire): string[] {
  const lists = Object.keys(wire).filter(
    (field) => !/^content$|^reasoning/.test(field) && Array.isArray(wire[field]) && wire[field].length > 0,
  );
  return [...new Set([...CONTENT_FIELDS, ...lists])];
}

function readReply(wire: Wire, content: string | ContentBlock[]): ContentBlock[] {
  const blocks: ContentBlock[] = [];
  for (const form of REASONING_FIELDS) {
    const thinking = stringOf(wire[form]);
    if (thinking) blocks.push(format.withNative<ContentBlock>({ type: "thinking", thinking }, { form }));
  }
  if (typeof content !== "string") blocks.push(...content);
  else if (content) blocks.push({ type: "text", text: content });
  const isBare = content.length === 0 && !wire.tool_calls && !wire.function_call;
  for (const field of isBare ? contentFieldsOfBareReply(wire) : CONTENT_FIELDS) {
    if (!wire[field]) continue;
    const block = format.opaque({ [field]: wire[field] }, field === "audio" ? "audio" : "opaque");
    blocks.push(format.withNative(block, { form: "field" }));
  }
  for (const call of recordsOf(wire.tool_calls ?? [], "tool_calls")) blocks.push(calls.read(call));
  if (isRecord(wire.function_call)) blocks.push(readFunctionCall(wire.function_call));
  return blocks;
}

/** The deprecated `function_call` has no id, so it gets a hash of its content. */
function readFunctionCall(call: Wire): ContentBlock {
  const id = digest(call, 9);
  return format.withNative(calls.read({ id, type: "function", function: call }), { form: "function" });
}

function withFunctionResultIds(read: Message[][]): Message[][] {
  return read.map((messages, index) => {
    const message = messages[0]!;
    if (message.role !== "toolResult" || format.nativeOf(message).form !== "function") return messages;
    return [{ ...message, toolCallId: read[index - 1]?.flatMap(toolCallsOf).at(-1)?.id ?? "" }];
  });
}

function writeReply(message: Message): Wire {
  const blocks = blocksOf(message);
  const body = blocks.filter(
    (block) =>
      block.type !== "thinking" && block.type !== "toolCall" && format.nativeOf(block).form !== "field",
  );
  const called = blocks.filter(
    (block) => block.type === "toolCall" && format.nativeOf(block).form !== "function",
  );
  const wire: Wire = { role: "assistant", content: body.length > 0 ? writeText(message, body) : null };
  for (const block of blocks) {
    const field = format.nativeOf(block).form;
    if (block.type === "thinking" && field) wire[field] = block.thinking;
    if (field === "function") wire.function_call = calls.write(block)?.function;
    if (field === "field") Object.assign(wire, parts.write(block));
  }
  if (called.length > 0) wire.tool_calls = writeBlocks(called, calls);
  return wire;
}

const codec = format.lossless<Message, Wire>({
  read(wire) {
    const role = requiredString(wire.role, "role");
    const content = readContent(wire.content, parts);
    const speaker = typeof wire.name === "string" && { name: wire.name };
    if (role === "user") return { role, content, ...speaker };
    if (role === "function")
      return format.withNative(
        { role: "toolResult", toolCallId: "", toolName: stringOf(wire.name), content },
        { form: role },
      );
    if (role !== "assistant" && role !== "tool") return format.customMessage(role, content);
    const message: Message =
      role === "assistant"
        ? { role, content: readReply(wire, content), ...speaker }
        : { role: "toolResult", toolCallId: requiredString(wire.tool_call_id, "tool_call_id"), content };
    return Array.isArray(wire.content) ? format.withNative(message, { form: "parts" }) : message;
  },
  write(message) {
    if (message.role === "toolResult") {
      if (format.nativeOf(message).form === "function")
        return { role: "function", name: message.toolName, content: textOf(message) };
      return {
        role: "tool",
        tool_call_id: message.toolCallId,
        content: writeText(message, blocksOf(message)),
      };
    }
    const wire =
      message.role === "assistant"
        ? writeReply(message)
        : { role: "user", content: writeContent(message, parts) };
    return message.name === undefined ? wire : { ...wire, name: message.name };
  },
});

/** A tool message holds only text, so a result's attachments from another format follow the round as a user message. */
function withAttachmentsMoved(messages: readonly Message[]): Message[] {
  const attachments: ContentBlock[] = [];
  return messages.flatMap((message, index): Message[] => {
    if (message.role !== "toolResult") return [message];
    const stays = format.nativeOf(message).form === "parts";
    const content = blocksOf(message).map((block): ContentBlock => {
      if (stays || !mediaOf(block)) return block;
      attachments.push(block);
      return { type: "text", text: "[attached below]" };
    });
    const result: PromptMessage = { ...message, content };
    if (attachments.length === 0 || messages[index + 1]?.role === "toolResult") return [result];
    return [result, { role: "user", content: attachments.splice(0) }];
  });
}

/** Reads the `messages` of a Chat Completions request. Leading system messages become `systemPrompt`. */
export function fromOpenAIChat(messages: readonly unknown[]): Conversation {
  return withLeadingSystem(
    NAME,
    messages,
    withFunctionResultIds(readEach(messages, (wire) => [codec.read(wire)])),
  );
}

/** Writes the `messages` of a Chat Completions request. `Written` is inferred from where they go. */
export function toOpenAIChat<Written = Wire>(
  conversation: Conversation,
  { target = "openai", cacheMarks }: WriteOptions = {},
): Written[] {
  const messages = sequenceFor(withAttachmentsMoved(conversation.messages), target);
  const system = leadingSystem(NAME, conversation);
  const functionCallIds = new Set(
    messages
      .flatMap(toolCallsOf)
      .flatMap((call) => (format.nativeOf(call).form === "function" ? [call.id] : [])),
  );
  // A result that the host added for a `function_call` needs the `function` role too.
  const wires = messages.map((message) =>
    codec.write(
      message.role === "toolResult" && functionCallIds.has(message.toolCallId)
        ? format.withNative(message, { form: "function" })
        : message,
    ),
  );
  return [
    ...system,
    ...withStableMark(wires, messages, countOtherCacheMarks(conversation, { cacheMarks }, system)),
  ] as Written[];
}
