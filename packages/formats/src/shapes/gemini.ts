import {
  blocksOf,
  type ContentBlock,
  type Message,
  type PromptMessage,
  textOf,
  type ToolCallBlock,
  toolCallsOf,
} from "@ctxengine/plugin-sdk";
import { callBlock } from "../codec/blocks.js";
import { type Conversation, conversationOf, systemOf } from "../codec/conversation.js";
import { Format, writeBlocks } from "../codec/format.js";
import { joinMessages, splitMessage, type Grouping } from "../codec/grouping.js";
import {
  isRecord,
  parseJson,
  readEach,
  recordOf,
  recordsOf,
  requiredString,
  stringOf,
  type Wire,
} from "../codec/json.js";
import { mediaBlock, mediaOf } from "../codec/media.js";
import { hostedCall, hostedResult } from "../rules/links.js";
import { sequenceFor } from "../rules/sequence.js";

const NAME = "gemini/1";
const format = new Format(NAME);
/** Google's documented stand-in for the signature of a call that Gemini did not make. */
const NO_SIGNATURE = "skip_thought_signature_validator";

const parts = format.parts({
  rules({ toolCall, toolResponse }) {
    if (isRecord(toolCall)) return hostedCall(toolCall.id);
    return isRecord(toolResponse) ? hostedResult(toolResponse.id) : undefined;
  },
  read(part) {
    if (typeof part.text === "string") {
      return part.thought
        ? format.withNative({ type: "thinking", thinking: part.text })
        : { type: "text", text: part.text };
    }
    if (isRecord(part.functionCall)) {
      const { id, name, args } = part.functionCall;
      const call: ContentBlock = {
        ...callBlock(stringOf(id), requiredString(name, "a functionCall's name"), args),
        ...(typeof part.thoughtSignature === "string" && { thoughtSignature: part.thoughtSignature }),
      };
      return format.withNative(call, id ? {} : { form: "anonymous" });
    }
    const { mimeType, data, fileUri } = recordOf(part.inlineData ?? part.fileData);
    if (typeof data === "string") return mediaBlock({ mimeType: stringOf(mimeType), data });
    return typeof fileUri === "string"
      ? mediaBlock({ mimeType: stringOf(mimeType), url: fileUri })
      : undefined;
  },
  write(block) {
    if (block.type === "text") return { text: block.text };
    if (block.type === "thinking")
      return format.owns(block) ? { text: block.thinking, thought: true } : undefined;
    if (block.type === "toolCall") {
      const { id, name, thoughtSignature } = block;
      const functionCall = { ...(!isAnonymous(block) && { id }), name, args: block.arguments ?? {} };
      return { functionCall, ...(thoughtSignature && { thoughtSignature }) };
    }
    const media = mediaOf(block);
    if (!media) return undefined;
    return "data" in media
      ? { inlineData: media }
      : { fileData: { mimeType: media.mimeType, fileUri: media.url } };
  },
});

function isAnonymous(ours: Message | ContentBlock): boolean {
  return format.nativeOf(ours).form === "anonymous";
}

/** A response is an object. One that only wraps a text is read as that text, and any other as its JSON. */
function readResult({ id, name, response, parts: attached }: Wire): Message {
  const fields = recordOf(response);
  const text = Object.keys(fields).length === 1 ? (fields.output ?? fields.error) : undefined;
  const output: ContentBlock =
    typeof text === "string"
      ? { type: "text", text }
      : format.withNative({ type: "text", text: JSON.stringify(fields) }, { form: "json" });
  const media = recordsOf(attached ?? [], "a functionResponse's parts").map((part) => parts.read(part));
  const result: Message = {
    role: "toolResult",
    toolCallId: stringOf(id),
    toolName: requiredString(name, "a functionResponse's name"),
    content: [output, ...media],
    ...(fields.error != null && { isError: true }),
  };
  return format.withNative(result, id ? {} : { form: "anonymous" });
}

function writeResult(result: Extract<Message, { role: "toolResult" }>): Wire {
  const text = textOf(result);
  const isJson = blocksOf(result).some((block) => format.nativeOf(block).form === "json");
  const json = isJson ? parseJson(text) : undefined;
  const attached = writeBlocks(
    blocksOf(result).filter((block) => block.type !== "text"),
    parts,
  );
  return {
    ...(!isAnonymous(result) && { id: result.toolCallId }),
    name: result.toolName ?? "unknown",
    response: isRecord(json) ? json : { [result.isError ? "error" : "output"]: text },
    ...(attached.length > 0 && { parts: attached }),
  };
}

function isResult(part: Wire): boolean {
  return isRecord(part.functionResponse);
}

const codec = format.lossless<Message, Wire>({
  read(wire) {
    const given = recordsOf(wire.parts ?? [], "parts");
    if (given[0] && isResult(given[0])) return readResult(recordOf(given[0].functionResponse));
    const content = given.map((part) => parts.read(part));
    const message: Message = { role: wire.role === "model" ? "assistant" : "user", content };
    const [first, second] = toolCallsOf(message);
    return second && first?.thoughtSignature
      ? format.withNative(message, { signature: first.thoughtSignature })
      : message;
  },
  write(message) {
    if (message.role === "toolResult")
      return { role: "user", parts: [{ functionResponse: writeResult(message) }] };
    return {
      role: message.role === "assistant" ? "model" : "user",
      parts: writeBlocks(blocksOf(message), parts),
    };
  },
});

const grouping: Grouping = {
  format,
  codec,
  partsField: "parts",
  isResult,
  // All of a step's responses share one turn, and a turn with calls may not follow the model's own.
  mustJoin: (previous, message) =>
    message.role === "toolResult" ? previous.role === "toolResult" : toolCallsOf(message).length > 0,
};

/**
 * Calls often have no id. Each gets one from its position, and a response gets that of the first unanswered call with
 * its name.
 */
function withCallIds(messages: readonly Message[]): Message[] {
  let open: ToolCallBlock[] = [];
  return messages.map((message, index) => {
    if (message.role === "assistant") {
      const content = blocksOf(message).map((block, blockIndex) =>
        block.type === "toolCall" && !block.id ? { ...block, id: `call_${index}_${blockIndex}` } : block,
      );
      open = content.filter((block) => block.type === "toolCall");
      return { ...message, content };
    }
    if (message.role !== "toolResult") return message;
    const call = open.find(({ id, name }) =>
      message.toolCallId ? id === message.toolCallId : name === message.toolName,
    );
    open = open.filter((other) => other !== call);
    return { ...message, toolCallId: call?.id ?? (message.toolCallId || `call_${index}`) };
  });
}

/**
 * Gemini 3 refuses a reply whose first call has no signature. That happens with another model's call, or when the
 * signed call was dropped.
 */
function withSignature(message: PromptMessage): PromptMessage {
  const [first] = toolCallsOf(message);
  const { signature } = format.nativeOf(message);
  if (!first || first.thoughtSignature || (format.owns(first) && !signature)) return message;
  const content = blocksOf(message).map((block) =>
    block === first ? { ...first, thoughtSignature: signature ?? NO_SIGNATURE } : block,
  );
  return { ...message, content };
}

/** Reads the `contents`, and the `systemInstruction` if given, of a Gemini request. */
export function fromGemini(contents: readonly unknown[], systemInstruction?: unknown): Conversation {
  const messages = readEach(contents, (wire) => splitMessage(grouping, wire)).flat();
  return conversationOf(NAME, systemInstruction, withCallIds(messages));
}

/** Writes the `systemInstruction` and `contents` of a Gemini request. `Written` is inferred from where they go. */
export function toGemini<Written = Wire>(
  conversation: Conversation,
): { systemInstruction?: Written; contents: Written[] } {
  const { original, added } = systemOf(NAME, conversation);
  let system = original;
  if (added) {
    system =
      isRecord(original) && Array.isArray(original.parts)
        ? { ...original, parts: [...original.parts, { text: added.trimStart() }] }
        : { parts: [{ text: conversation.systemPrompt }] };
  }
  const sequence = sequenceFor(conversation.messages, "compatible", false).map(withSignature);
  const contents = joinMessages(
    grouping,
    sequence,
    sequence.map((message) => codec.write(message)),
  );
  return {
    ...(system !== undefined && { systemInstruction: system as Written }),
    contents: contents as Written[],
  };
}
