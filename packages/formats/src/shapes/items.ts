import {
  blocksOf,
  type ContentBlock,
  type Message,
  type PromptMessage,
  textOf,
  toolCallsOf,
} from "@ctxengine/plugin-sdk";
import { isMedia, rulesOf } from "@ctxengine/plugin-sdk/internal";
import { type Conversation, leadingSystem, withLeadingSystem } from "../codec/conversation.js";
import { type BlockCodec, type Codec, Format, readContent, writeContent } from "../codec/format.js";
import {
  argumentsOf,
  digest,
  isRecord,
  readEach,
  recordOf,
  requiredString,
  stringOf,
  type Wire,
  writeArguments,
} from "../codec/json.js";
import { ANY_IMAGE, isImage, mediaAt, mediaBlock, mediaOf, urlOf } from "../codec/media.js";
import {
  callIdOf,
  isCall,
  isCallersItem,
  isResult,
  itemRules,
  RESULT_SHAPES,
  settingsOfItem,
  textOfResult,
} from "../rules/items.js";
import { sequenceFor, type Target } from "../rules/sequence.js";

/** How one of the two lists of items, the Responses API's or the Agents SDK's, spells things. */
export interface ItemDialect {
  name: string;
  callId: string;
  imageUrl: string;
  fileData: string;
  screenshotField: string;
  summary: { field: string; type: string };
  resultType(callType: string): string;
  /** What a function's result and a reply's text need besides their content. */
  resultFields(toolName: string): Wire;
  plainReply(text: string): Wire;
}

function joinedText(parts: unknown): string {
  return Array.isArray(parts)
    ? parts.map((part) => stringOf(recordOf(part).text)).join("\n\n")
    : stringOf(parts);
}

export function replyItem(text: string): Wire {
  return {
    type: "message",
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text }],
  };
}

function inputParts(format: Format, dialect: ItemDialect): BlockCodec {
  return format.parts({
    read(part) {
      if (typeof part.text === "string") return { type: "text", text: part.text };
      const [image, file] = [stringOf(part[dialect.imageUrl]), mediaAt(stringOf(part[dialect.fileData]), "")];
      if (image) return mediaBlock(mediaAt(image, ANY_IMAGE));
      if ("data" in file) return mediaBlock(file);
      return /image|file|audio|screenshot/.test(stringOf(part.type))
        ? format.opaque(part, "file")
        : undefined;
    },
    write(block) {
      if (block.type === "text") return { type: "input_text", text: block.text };
      const media = mediaOf(block);
      if (!media) return undefined;
      if (isImage(media)) return { type: "input_image", [dialect.imageUrl]: urlOf(media), detail: "auto" };
      return "data" in media
        ? { type: "input_file", filename: "file", [dialect.fileData]: urlOf(media) }
        : undefined;
    },
  });
}

/** Each item of a reply is one block. */
function replyItems(format: Format, dialect: ItemDialect): BlockCodec {
  return format.parts({
    rules: itemRules,
    read(item) {
      const { type, content } = item;
      if (item.role === "assistant") {
        if (!Array.isArray(content)) return { type: "text", text: stringOf(content) };
        if (!content.every((part) => typeof recordOf(part).text === "string")) return undefined;
        return format.mark(
          { type: "text", text: joinedText(content) },
          { form: content.length === 1 ? "parts" : "joined" },
        );
      }
      if (type === "reasoning") {
        const signature = stringOf(
          item.id ?? item.encrypted_content ?? recordOf(item.providerData).signature,
        );
        const thinking = joinedText(item[dialect.summary.field]);
        return format.mark({
          type: "thinking",
          thinking,
          ...(signature && { thinkingSignature: signature }),
        });
      }
      if (typeof type !== "string" || !isCall(item)) return undefined;
      const id = requiredString(callIdOf(item, dialect.callId), `a call's ${dialect.callId}`);
      if (type === "function_call") {
        return {
          type: "toolCall",
          id,
          name: requiredString(item.name, "a call's name"),
          arguments: argumentsOf(item.arguments),
        };
      }
      const { type: _type, id: _id, [dialect.callId]: _callId, name, ...rest } = item;
      return format.mark(
        { type: "toolCall", id, name: stringOf(name ?? type), arguments: rest },
        { form: type },
      );
    },
    write(block) {
      const { form } = format.marksOf(block);
      if (block.type === "text" && form === "joined")
        return { ...replyItem(""), content: [{ type: "output_text", text: block.text, annotations: [] }] };
      if (block.type === "text") return form ? replyItem(block.text) : dialect.plainReply(block.text);
      if (block.type === "thinking" && format.owns(block)) {
        const { field, type } = dialect.summary;
        return { type: "reasoning", [field]: block.thinking ? [{ type, text: block.thinking }] : [] };
      }
      if (block.type !== "toolCall") return undefined;
      const call = { type: form ?? "function_call", [dialect.callId]: block.id };
      return form
        ? { ...block.arguments, ...call }
        : { ...call, name: block.name, arguments: writeArguments(block) };
    },
  });
}

function digestOf(result: Message): string {
  return digest([textOf(result), blocksOf(result).filter(isMedia).length], 8);
}

/** Each item of the caller's is one message. */
function callersItems(format: Format, dialect: ItemDialect): Codec<Message> {
  const parts = inputParts(format, dialect);

  function writeOutput(result: Message): unknown {
    const { form } = format.marksOf(result);
    if (!form && blocksOf(result).every((block) => block.type === "text")) return textOf(result);
    const content = writeContent(result, parts);
    if (form !== "single" || !Array.isArray(content) || content.length !== 1) return content;
    // The Agents SDK has another type for a lone text than for one in a list.
    return content[0]!.type === "input_text" ? { ...content[0], type: "text" } : content[0];
  }

  return format.exact<Message, Wire>({
    read(item) {
      if (item.role === "user") return { role: "user", content: readContent(item.content, parts) };
      if (item.role !== undefined && "content" in item)
        return format.aside(requiredString(item.role, "role"), readContent(item.content, parts));
      if (item.type === "agent_message")
        return format.ruled(format.aside(item.type, readContent(item.content, parts)), settingsOfItem(item));
      if (!isResult(item)) return format.item(stringOf(item.type), item, itemRules(item));
      const output = textOfResult(item) ?? item.output;
      let result: Message = {
        role: "toolResult",
        toolCallId: requiredString(callIdOf(item, dialect.callId), `a result's ${dialect.callId}`),
        ...(typeof item.name === "string" && { toolName: item.name }),
        content: readContent(isRecord(output) ? [output] : output, parts, "output"),
      };
      if (!stringOf(item.type).startsWith("function_")) {
        const { outcome } = recordOf([item.output].flat().at(-1));
        result = format.mark(result, { intact: digestOf(result), ...(outcome !== undefined && { outcome }) });
      }
      result = format.ruled(result, settingsOfItem(item));
      return typeof output === "string"
        ? result
        : format.mark(result, { form: isRecord(output) ? "single" : "parts" });
    },
    write(message) {
      const whole = format.wireOfItem(message);
      if (whole) return whole;
      if (message.role !== "toolResult") return { role: "user", content: writeContent(message, parts) };
      return {
        type: dialect.resultType("function_call"),
        [dialect.callId]: message.toolCallId,
        output: writeOutput(message),
      };
    },
  });
}

/** Converts lists in which a reply is a run of items: reasoning, text and calls. */
export class ItemConverter {
  private readonly format: Format;
  private readonly replies: BlockCodec;
  private readonly callers: Codec<Message>;

  constructor(private readonly dialect: ItemDialect) {
    this.format = new Format(dialect.name);
    this.replies = replyItems(this.format, dialect);
    this.callers = callersItems(this.format, dialect);
  }

  read(items: readonly unknown[], prepare: (item: Wire) => Wire = (item) => item): Conversation {
    let reply: ContentBlock[] | undefined;
    const read = readEach(items, (given): Message[] => {
      const item = prepare(given);
      if (isCallersItem(item)) {
        reply = undefined;
        return [this.callers.read(item)];
      }
      const opens = !reply;
      (reply ??= []).push(this.replies.read(item));
      return opens ? [{ role: "assistant", content: reply }] : [];
    });
    const counted = read.map((messages) => messages.map((message) => this.format.countReasoning(message)));
    return withLeadingSystem(this.dialect.name, items, counted);
  }

  write(conversation: Conversation, target: Target): Wire[] {
    const callTypes = new Map<string, string | undefined>();
    const items = sequenceFor(conversation.messages, target, target === "mistral").flatMap((message) => {
      for (const call of toolCallsOf(message)) callTypes.set(call.id, this.format.marksOf(call).form);
      if (message.role === "assistant") return this.writeReply(message, target);
      const item = this.callers.write(message);
      if (message.role !== "toolResult") return [item];
      const callType = callTypes.get(message.toolCallId);
      if (callType) return [this.inShapeOf(callType, message, item)];
      if (!callTypes.has(message.toolCallId) && this.format.marksOf(message).intact) return [item];
      return [{ ...this.dialect.resultFields(message.toolName ?? "unknown"), ...item }];
    });
    return [...leadingSystem(this.dialect.name, conversation, "input_text"), ...items];
  }

  /** A result that the host shortened or made up has to be of its call's kind. */
  private inShapeOf(callType: string, result: Message & { toolCallId: string }, item: Wire): Wire {
    const { intact, outcome } = this.format.marksOf(result);
    const { screenshotField } = this.dialect;
    const type = callType === "tool_search_call" ? "tool_search_output" : this.dialect.resultType(callType);
    const isAsItCame = intact ? intact === digestOf(result) : this.format.owns(result);
    const rewritten = { item, text: textOf(result), callId: result.toolCallId, outcome, screenshotField };
    const fields = { ...item, type, ...(!isAsItCame && RESULT_SHAPES[callType]?.(rewritten)) };
    return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  }

  /** The API refuses reasoning that leads to nothing, and an item's id without the reasoning that led to it. */
  private writeReply(reply: PromptMessage, target: Target): Wire[] {
    const blocks = blocksOf(reply);
    const end = blocks.findLastIndex((block) => block.type !== "thinking") + 1;
    const kept = target === "compatible" ? blocks : blocks.slice(0, end);
    const detached = this.format.lostReasoning(reply);
    return kept.flatMap((block) => {
      const item = this.replies.write(block);
      if (!item || !detached) return item ? [item] : [];
      const { id, ...anonymous } = item;
      if (block.type === "text")
        return [{ ...this.dialect.plainReply(block.text), ...("phase" in item && { phase: item.phase }) }];
      if (block.type === "toolCall") return [anonymous];
      const { gives, needs } = rulesOf(block);
      return block.type === "opaque" && (gives || id === undefined) && !needs ? [item] : [];
    });
  }
}
