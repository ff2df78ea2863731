import { blocksOf, type ContentBlock, type Message, textOf } from "@ctxengine/plugin-sdk";
import { ADDRESS, BYTES, fromJson, toJson } from "../codec/binary.js";
import { callBlock } from "../codec/blocks.js";
import { type Conversation, leadingSystem, withLeadingSystem } from "../codec/conversation.js";
import { Format, readContent, writeBlocks, writeContent } from "../codec/format.js";
import { joinMessages, splitMessage, type Grouping } from "../codec/grouping.js";
import {
  digest,
  isRecord,
  parseJson,
  readEach,
  recordOf,
  requiredString,
  stringOf,
  type Wire,
} from "../codec/json.js";
import { mediaBlock, mediaOf } from "../codec/media.js";
import { countOtherCacheMarks, limitCacheMarks } from "../rules/cache-marks.js";
import { aiSdkLoads, aiSdkRules, aiSdkSettings, providerOption } from "../rules/frameworks.js";
import { sequenceFor, type WriteOptions } from "../rules/sequence.js";

const NAME = "ai-sdk/1";
const format = new Format(NAME);
/** Under these names, providers keep what ties reasoning to the prompt that produced it. */
const SIGNATURE_FIELDS = ["signature", "redactedData", "itemId", "reasoningEncryptedContent"];

/** What providers send for a denial with no reason. */
const DENIED = "Tool execution denied.";

function readReasoning(part: Wire): ContentBlock {
  const signature = SIGNATURE_FIELDS.map((field) => stringOf(providerOption(part, field))).find(Boolean);
  return format.withNative({
    type: "thinking",
    thinking: stringOf(part.text),
    ...(signature && { thinkingSignature: signature }),
  });
}

function readFile(part: Wire): ContentBlock {
  const mimeType = part.mediaType === "image" ? "image/*" : stringOf(part.mediaType);
  const { data, url } = recordOf(part.data);
  const [bytes, address] = [recordOf(data)[BYTES], recordOf(url)[ADDRESS]];
  if (typeof data === "string") return mediaBlock({ mimeType, data });
  if (typeof bytes === "string")
    return format.withNative(mediaBlock({ mimeType, data: bytes }), { form: "bytes" });
  return typeof address === "string" ? mediaBlock({ mimeType, url: address }) : format.opaque(part, "file");
}

function writeFile(block: ContentBlock): Wire | undefined {
  const media = mediaOf(block);
  if (!media) return undefined;
  const data =
    "url" in media
      ? { type: "url", url: { [ADDRESS]: media.url } }
      : {
          type: "data",
          data: format.nativeOf(block).form === "bytes" ? { [BYTES]: media.data } : media.data,
        };
  return { type: "file", mediaType: media.mimeType, data };
}

const parts = format.parts({
  rules: aiSdkRules,
  read(part) {
    if (part.type === "text") return { type: "text", text: requiredString(part.text, "a text part's text") };
    if (part.type === "reasoning") return readReasoning(part);
    if (part.type === "file" || part.type === "image") return readFile(part);
    if (/^(media|image-|file-)/.test(stringOf(part.type))) return format.opaque(part, "file");
    // A call that the provider ran has its result in the same message.
    if (part.type !== "tool-call" || part.providerExecuted) return undefined;
    return callBlock(
      requiredString(part.toolCallId, "a tool call's toolCallId"),
      requiredString(part.toolName, "a tool call's toolName"),
      part.input,
    );
  },
  write(block) {
    switch (block.type) {
      case "text":
        return { type: "text", text: block.text };
      case "thinking":
        return format.owns(block) ? { type: "reasoning", text: block.thinking } : undefined;
      case "toolCall":
        return {
          type: "tool-call",
          toolCallId: block.id,
          toolName: block.name,
          input: block.arguments ?? {},
        };
      default:
        return writeFile(block);
    }
  },
});

function readResult(part: Wire): Message {
  const { type, value, reason } = recordOf(part.output);
  const form = stringOf(type).replace("error-", "");
  const content =
    form === "json"
      ? JSON.stringify(value ?? null)
      : readContent(
          form === "execution-denied" ? stringOf(reason) || DENIED : value,
          parts,
          "a tool result's value",
        );
  const result: Message = {
    role: "toolResult",
    toolCallId: requiredString(part.toolCallId, "a tool result's toolCallId"),
    toolName: stringOf(part.toolName),
    content,
    ...(form !== type && { isError: true }),
  };
  return format.withRules(format.withNative(result, { form }), aiSdkLoads(part));
}

function writeOutput(result: Extract<Message, { role: "toolResult" }>): Wire {
  const { form } = format.nativeOf(result);
  const [blocks, text] = [blocksOf(result), textOf(result)];
  if (form === "content" || blocks.some((block) => block.type !== "text")) {
    return { type: "content", value: writeBlocks(blocks, parts) };
  }
  if (form === "execution-denied") return { type: form, reason: text };
  // JSON that was clipped no longer parses, and goes as text.
  const json = form === "json" ? parseJson(text) : undefined;
  const prefix = result.isError ? "error-" : "";
  return json === undefined ? { type: `${prefix}text`, value: text } : { type: `${prefix}json`, value: json };
}

function isResult(part: Wire): boolean {
  return part.type === "tool-result";
}

function digestOf(block: ContentBlock): string {
  return digest(block.type === "toolCall" ? block.arguments : block.type === "text" && block.text, 8);
}

/** The SDK may send a part's item id instead of its content, so an edit has to be detectable. */
function withContentHash(block: ContentBlock): ContentBlock {
  const isOwn = block.type === "text" || block.type === "toolCall";
  return isOwn && format.nativeOf(block).edits
    ? format.withNative(block, { intact: digestOf(block) })
    : block;
}

function isEdited(block: ContentBlock): boolean {
  const { intact } = format.nativeOf(block);
  return intact !== undefined && intact !== digestOf(block);
}

const codec = format.lossless<Message, Wire>({
  read(wire) {
    const role = requiredString(wire.role, "role");
    const first = recordOf(Array.isArray(wire.content) && wire.content[0]);
    if (role === "tool" && isResult(first)) return readResult(first);
    const content = readContent(wire.content, parts);
    if (role !== "user" && role !== "assistant") {
      const settings = aiSdkSettings(wire);
      const custom =
        settings && !content
          ? format.opaqueMessage(role, wire, settings)
          : format.withRules(format.customMessage(role, content), settings);
      if (providerOption(wire, "clearAt") === "next_user_message")
        return format.withNative(custom, { system: "turn" });
      return providerOption(wire, "toolChanges") ? format.withNative(custom, { system: "lasting" }) : custom;
    }
    const message = format.linkReasoning({
      role,
      content: typeof content === "string" ? content : content.map(withContentHash),
    });
    return typeof content === "string" ? format.withNative(message, { form: "string" }) : message;
  },
  write(message) {
    const whole = format.unwrapOpaque(message);
    if (whole) return whole;
    if (message.role === "toolResult") {
      const { toolCallId, toolName = "unknown" } = message;
      return {
        role: "tool",
        content: [{ type: "tool-result", toolCallId, toolName, output: writeOutput(message) }],
      };
    }
    // A model takes only parts; a string is for messages that came as one.
    const content = format.nativeOf(message).form
      ? writeContent(message, parts)
      : writeBlocks(blocksOf(message), parts);
    return { role: message.role === "assistant" ? "assistant" : "user", content };
  },
});

/** OpenAI refuses an item's id once the reasoning that led to it is gone. */
function withoutItemId(part: Wire): Wire {
  if (!isRecord(part.providerOptions) || part.providerExecuted || part.type === "reasoning") return part;
  const entries = Object.entries(part.providerOptions).map(([provider, options]) => {
    const { itemId, ...rest } = recordOf(options);
    return [provider, rest];
  });
  return { ...part, providerOptions: Object.fromEntries(entries) };
}

/**
 * Drops the item id of an edited part, since the provider would substitute the stored original. Reasoning with no item
 * id after it is dropped too.
 */
function writeMessage(message: Message): Wire {
  const wire = codec.write(message);
  const isDetached = format.lostReasoning(message);
  if (message.role !== "assistant" || !Array.isArray(wire.content)) return wire;
  if (!isDetached && !blocksOf(message).some(isEdited)) return wire;
  const written = blocksOf(message).flatMap((block) =>
    writeBlocks([block], parts).map((part) => (isDetached || isEdited(block) ? withoutItemId(part) : part)),
  );
  const last = written.findLastIndex(
    (part) => part.type !== "reasoning" && (part.providerExecuted || providerOption(part, "itemId")),
  );
  const leadsNowhere = (part: Wire, index: number): boolean =>
    index > last && part.type === "reasoning" && Boolean(providerOption(part, "itemId"));
  return { ...wire, content: written.filter((part, index) => !leadsNowhere(part, index)) };
}

const grouping: Grouping = { format, codec, partsField: "content", isResult };

/** Reads the AI SDK's model messages, or the prompt that it hands a model. */
export function fromAiSdk(messages: readonly unknown[]): Conversation {
  return withLeadingSystem(
    NAME,
    messages,
    readEach(messages, (wire) => splitMessage(grouping, toJson(wire))),
  );
}

/** Writes a prompt for an AI SDK model. `Written` is inferred from where it goes. */
export function toAiSdk<Written = Wire>(
  conversation: Conversation,
  { target = "compatible", cacheMarks }: WriteOptions = {},
): Written[] {
  const sequence = sequenceFor(conversation.messages, target);
  const system = leadingSystem(NAME, conversation);
  const wires = joinMessages(grouping, sequence, sequence.map(writeMessage));
  return fromJson([
    ...system,
    ...limitCacheMarks(wires, countOtherCacheMarks(conversation, { cacheMarks }, system)),
  ]);
}
