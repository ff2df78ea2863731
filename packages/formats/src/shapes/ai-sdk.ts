import { blocksOf, type ContentBlock, type Message, textOf } from "@ctxengine/plugin-sdk";
import { ADDRESS, BYTES, fromJson, toJson } from "../codec/binary.js";
import { type Conversation, leadingSystem, withLeadingSystem } from "../codec/conversation.js";
import { Format, readContent, writeBlocks, writeContent } from "../codec/format.js";
import {
  argumentsOf,
  isRecord,
  parseJson,
  readEach,
  recordOf,
  requiredString,
  stringOf,
  type Wire,
} from "../codec/json.js";
import { mediaBlock, mediaOf } from "../codec/media.js";
import { joinTurns, readTurn, type TurnShape } from "../codec/turns.js";
import { sequenceFor, type WriteOptions } from "../sequence.js";

const NAME = "ai-sdk/1";
const format = new Format(NAME);
/** Under these names, providers keep what ties reasoning to the prompt that produced it. */
const SIGNATURE_FIELDS = ["signature", "redactedData", "itemId", "reasoningEncryptedContent"];

function readReasoning(part: Wire): ContentBlock {
  const signature = Object.values(recordOf(part.providerOptions))
    .flatMap((options) => SIGNATURE_FIELDS.map((field) => stringOf(recordOf(options)[field])))
    .find(Boolean);
  return format.mark({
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
  if (typeof bytes === "string") return format.mark(mediaBlock({ mimeType, data: bytes }), { form: "bytes" });
  return typeof address === "string" ? mediaBlock({ mimeType, url: address }) : format.opaque(part, "file");
}

function writeFile(block: ContentBlock): Wire | undefined {
  const media = mediaOf(block);
  if (!media) return undefined;
  const data =
    "url" in media
      ? { type: "url", url: { [ADDRESS]: media.url } }
      : { type: "data", data: format.marksOf(block).form === "bytes" ? { [BYTES]: media.data } : media.data };
  return { type: "file", mediaType: media.mimeType, data };
}

const parts = format.parts({
  read(part) {
    if (part.type === "text") return { type: "text", text: requiredString(part.text, "a text part's text") };
    if (part.type === "reasoning") return readReasoning(part);
    if (part.type === "file" || part.type === "image") return readFile(part);
    // A call that the provider ran has its result in the same message.
    if (part.type !== "tool-call" || part.providerExecuted) return undefined;
    return {
      type: "toolCall",
      id: requiredString(part.toolCallId, "a tool call's toolCallId"),
      name: requiredString(part.toolName, "a tool call's toolName"),
      arguments: argumentsOf(part.input),
    };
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
      : readContent(form === "execution-denied" ? stringOf(reason) : value, parts, "a tool result's value");
  const result: Message = {
    role: "toolResult",
    toolCallId: requiredString(part.toolCallId, "a tool result's toolCallId"),
    toolName: stringOf(part.toolName),
    content,
    ...(form !== type && { isError: true }),
  };
  return format.mark(result, { form });
}

function writeOutput(result: Extract<Message, { role: "toolResult" }>): Wire {
  const { form } = format.marksOf(result);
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

const codec = format.exact<Message, Wire>({
  read(wire) {
    const role = requiredString(wire.role, "role");
    const first = recordOf(Array.isArray(wire.content) && wire.content[0]);
    if (role === "tool" && isResult(first)) return readResult(first);
    const content = readContent(wire.content, parts);
    if (role !== "user" && role !== "assistant") return format.aside(role, content);
    const message = format.countReasoning({ role, content });
    return typeof content === "string" ? format.mark(message, { form: "string" }) : message;
  },
  write(message) {
    if (message.role === "toolResult") {
      const { toolCallId, toolName = "unknown" } = message;
      return {
        role: "tool",
        content: [{ type: "tool-result", toolCallId, toolName, output: writeOutput(message) }],
      };
    }
    // A model takes only parts; a string is for messages that came as one.
    const content = format.marksOf(message).form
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

function writeMessage(message: Message): Wire {
  const wire = codec.write(message);
  if (!format.lostReasoning(message) || !Array.isArray(wire.content)) return wire;
  return { ...wire, content: wire.content.map(withoutItemId) };
}

const turns: TurnShape = { format, codec, partsField: "content", isResult };

/** Reads the AI SDK's model messages, or the prompt that it hands a model. */
export function fromAiSdk(messages: readonly unknown[]): Conversation {
  return withLeadingSystem(
    NAME,
    messages,
    readEach(messages, (wire) => readTurn(turns, toJson(wire))),
  );
}

/** Writes a prompt for an AI SDK model. `Written` is inferred from where it goes. */
export function toAiSdk<Written = Wire>(
  conversation: Conversation,
  { target = "compatible" }: WriteOptions = {},
): Written[] {
  const sequence = sequenceFor(conversation.messages, target);
  return fromJson([
    ...leadingSystem(NAME, conversation),
    ...joinTurns(turns, sequence, sequence.map(writeMessage)),
  ]);
}
