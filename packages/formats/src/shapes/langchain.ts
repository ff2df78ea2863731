import { blocksOf, type ContentBlock, type Message, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import { fromJson, toJson } from "../codec/binary.js";
import { callBlock, textBlocks } from "../codec/blocks.js";
import { type Conversation, leadingSystem, withLeadingSystem } from "../codec/conversation.js";
import { Format, readContent, writeBlocks, writeContent } from "../codec/format.js";
import { digest, readEach, recordOf, recordsOf, requiredString, stringOf, type Wire } from "../codec/json.js";
import { ANY_IMAGE, isImage, mediaAt, mediaBlock, mediaOf, urlOf } from "../codec/media.js";
import { withLiveCitations } from "../rules/anthropic.js";
import { countOtherCacheMarks, limitCacheMarks } from "../rules/cache-marks.js";
import { langChainRules } from "../rules/frameworks.js";
import { sequenceFor, type WriteOptions } from "../rules/sequence.js";

const NAME = "langchain/1";
const format = new Format(NAME);
/** The content blocks that repeat an entry of `tool_calls`, each with the field of its arguments. */
const CALL_BLOCKS = new Map([
  ["tool_use", "input"],
  ["tool_call", "args"],
]);

function readMedia(part: Wire): ContentBlock | undefined {
  const url = recordOf(part.image_url).url;
  if (typeof url === "string") return mediaBlock(mediaAt(url, ANY_IMAGE));
  if (!/^(image|image_url|file|document|audio|video)$/.test(stringOf(part.type))) return undefined;
  const { data, mimeType, mime_type, media_type } = recordOf(part.source ?? part);
  if (typeof data !== "string" || recordOf(part.source).type === "text") return format.opaque(part, "file");
  const block = mediaBlock({ mimeType: stringOf(mimeType ?? mime_type ?? media_type), data });
  return format.withNative(block, { form: part.source ? "source" : "standard" });
}

function writeMedia(block: ContentBlock): Wire | undefined {
  const media = mediaOf(block);
  if (!media) return undefined;
  const { form } = format.nativeOf(block);
  if (!form && isImage(media)) return { type: "image_url", image_url: { url: urlOf(media) } };
  if (form !== "source" || "url" in media) return { type: block.type, ...media };
  return { type: block.type, source: { type: "base64", media_type: media.mimeType, data: media.data } };
}

const parts = withLiveCitations(
  format.parts({
    rules: langChainRules,
    read(part) {
      const type = stringOf(part.type);
      if (type === "text") return { type, text: requiredString(part.text, "a text block's text") };
      if (type === "thinking" || type === "reasoning" || type === "redacted_thinking") {
        const signature = stringOf(part.signature ?? part.data ?? part.id);
        const signed = signature && { thinkingSignature: signature };
        return format.withNative(
          { type: "thinking", thinking: stringOf(part[type]), ...signed },
          { form: type },
        );
      }
      const wrapped = recordOf(part.value);
      if (type === "non_standard" && wrapped.type === "redacted_thinking")
        return format.withNative(
          { type: "thinking", thinking: "", thinkingSignature: stringOf(wrapped.data) },
          { form: type },
        );
      const field = CALL_BLOCKS.get(type);
      if (!field || typeof part.id !== "string") return readMedia(part);
      return format.withNative(callBlock(part.id, stringOf(part.name), part[field]), { form: type });
    },
    write(block) {
      const { form = "" } = format.nativeOf(block);
      switch (block.type) {
        case "text":
          return { type: "text", text: block.text };
        case "thinking":
          return form ? { type: form, [form]: block.thinking } : undefined;
        case "toolCall":
          return { type: form, id: block.id, name: block.name, [CALL_BLOCKS.get(form)!]: block.arguments };
        default:
          return writeMedia(block);
      }
    },
  }),
);

function readReply(wire: Wire, content: string | ContentBlock[]): Message {
  const blocks = typeof content === "string" ? textBlocks(content) : content;
  const calls = recordsOf(wire.tool_calls ?? [], "tool_calls")
    .filter((call) => !blocks.some((block) => block.type === "toolCall" && block.id === call.id))
    .map((call) => callBlock(stringOf(call.id), requiredString(call.name, "a tool call's name"), call.args));
  const reply: Message = { role: "assistant", content: [...blocks, ...calls] };
  return Array.isArray(content) ? format.withNative(reply, { form: "parts" }) : reply;
}

function writeReply(reply: Message): Wire {
  const blocks = blocksOf(reply).filter((block) => block.type !== "toolCall" || format.nativeOf(block).form);
  return {
    type: "ai",
    content: format.nativeOf(reply).form === "parts" ? writeBlocks(blocks, parts) : textOf(reply),
    tool_calls: toolCallsOf(reply).map(({ id, name, arguments: args }) => ({
      type: "tool_call",
      id,
      name,
      args,
    })),
  };
}

/** Some of LangChain's models send a result's text blocks as their JSON, so text goes as a string. */
function writeOutput(result: Message): string | Wire[] {
  const isText = !format.nativeOf(result).form && blocksOf(result).every((block) => block.type === "text");
  return isText ? textOf(result) : writeContent(result, parts);
}

const codec = format.lossless<Message, Wire>({
  read(wire) {
    const type = requiredString(wire.type, "type");
    const content = readContent(wire.content, parts);
    if (type === "human")
      return { role: "user", content, ...(typeof wire.name === "string" && { name: wire.name }) };
    if (type === "ai") {
      const reply = readReply(wire, content);
      return format.withNative(reply, { intact: digest(writeReply(reply), 8) });
    }
    if (type !== "tool") return format.customMessage(type, content);
    const toolCallId = requiredString(wire.tool_call_id, "tool_call_id");
    const failed = wire.status === "error" && { isError: true };
    const result: Message = { role: "toolResult", toolCallId, content, ...failed };
    return Array.isArray(content) ? format.withNative(result, { form: "parts" }) : result;
  },
  write(message) {
    if (message.role === "assistant") return writeReply(message);
    if (message.role !== "toolResult") {
      const content = writeContent(message, parts);
      return { type: "human", content, ...(message.name && { name: message.name }) };
    }
    return {
      type: "tool",
      tool_call_id: message.toolCallId,
      content: writeOutput(message),
      ...(message.isError && { status: "error" }),
    };
  },
});

/** LangChain sends the provider's own copy of a reply if it has one, which would hide an edit. */
function writeMessage(message: Message): Wire {
  const wire = codec.write(message);
  const { intact } = format.nativeOf(message);
  if (!intact || intact === digest(writeReply(message), 8)) return wire;
  const { output, ...metadata } = recordOf(wire.response_metadata);
  const { tool_calls, reasoning, __openai_function_call_ids__, ...kwargs } = recordOf(wire.additional_kwargs);
  // A hosted tool's call is refused without the reasoning that led to it.
  const calls = new Set<unknown>(toolCallsOf(message).map((call) => call.id));
  if (Array.isArray(kwargs.tool_outputs))
    kwargs.tool_outputs = kwargs.tool_outputs.filter((item) => calls.has(recordOf(item).call_id));
  const { id, tool_call_chunks, ...rest } = wire;
  return { ...rest, response_metadata: metadata, additional_kwargs: kwargs };
}

function fieldsOf(message: Wire): Wire {
  return toJson(Object.fromEntries(Object.entries(message).filter(([field]) => !field.startsWith("lc_"))));
}

/** Reads LangChain messages, or plain objects with their fields. */
export function fromLangChain(messages: readonly unknown[]): Conversation {
  const wires = readEach(messages, fieldsOf);
  return withLeadingSystem(
    NAME,
    wires,
    readEach(wires, (wire) => [codec.read(wire)]),
  );
}

/** Writes plain objects with the fields of LangChain messages, which its models take as they are. */
export function toLangChain<Written = Wire>(
  conversation: Conversation,
  { target = "compatible", cacheMarks }: WriteOptions = {},
): Written[] {
  const system = leadingSystem(NAME, conversation).map(({ role, ...fields }) => ({
    type: "system",
    ...fields,
  }));
  const wires = sequenceFor(conversation.messages, target).map(writeMessage);
  return fromJson([
    ...system,
    ...limitCacheMarks(wires, countOtherCacheMarks(conversation, { cacheMarks }, system)),
  ]);
}
