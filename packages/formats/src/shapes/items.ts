import {
  blocksOf,
  type ContentBlock,
  type Message,
  type PromptMessage,
  textOf,
  toolCallsOf,
} from "@ctxengine/plugin-sdk";
import { isMedia, rulesOf } from "@ctxengine/plugin-sdk/internal";
import { callBlock, writeArguments } from "../codec/blocks.js";
import { type Conversation, leadingSystem, withLeadingSystem } from "../codec/conversation.js";
import { type BlockCodec, type Codec, Format, readContent, writeContent } from "../codec/format.js";
import { digest, isRecord, readEach, recordOf, requiredString, stringOf, type Wire } from "../codec/json.js";
import { ANY_IMAGE, isImage, mediaAt, mediaBlock, mediaOf, urlOf } from "../codec/media.js";
import {
  callIdOf,
  isCall,
  isInputItem,
  isResult,
  itemRules,
  RESULT_SHAPES,
  settingsOfItem,
  textOfResult,
} from "../rules/items.js";
import { sequenceFor, type Target } from "../rules/sequence.js";

/** The field names and types in which the items of the Responses API and of the Agents SDK differ. */
export interface ItemSchema {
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

function inputParts(format: Format, schema: ItemSchema): BlockCodec {
  return format.parts({
    read(part) {
      if (typeof part.text === "string") return { type: "text", text: part.text };
      const [image, file] = [stringOf(part[schema.imageUrl]), mediaAt(stringOf(part[schema.fileData]), "")];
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
      if (isImage(media)) return { type: "input_image", [schema.imageUrl]: urlOf(media), detail: "auto" };
      return "data" in media
        ? { type: "input_file", filename: "file", [schema.fileData]: urlOf(media) }
        : undefined;
    },
  });
}

/** Each item of a reply is one block. */
function replyItems(format: Format, schema: ItemSchema): BlockCodec {
  return format.parts({
    rules: itemRules,
    read(item) {
      const { type, content } = item;
      if (item.role === "assistant") {
        if (!Array.isArray(content)) return { type: "text", text: stringOf(content) };
        if (!content.every((part) => typeof recordOf(part).text === "string")) return undefined;
        return format.withNative(
          { type: "text", text: joinedText(content) },
          { form: content.length === 1 ? "parts" : "joined" },
        );
      }
      if (type === "reasoning") {
        const signature = stringOf(
          item.id ?? item.encrypted_content ?? recordOf(item.providerData).signature,
        );
        const thinking = joinedText(item[schema.summary.field]);
        return format.withNative({
          type: "thinking",
          thinking,
          ...(signature && { thinkingSignature: signature }),
        });
      }
      if (typeof type !== "string" || !isCall(item)) return undefined;
      const id = requiredString(callIdOf(item, schema.callId), `a call's ${schema.callId}`);
      if (type === "function_call")
        return callBlock(id, requiredString(item.name, "a call's name"), item.arguments);
      const { type: _type, id: _id, [schema.callId]: _callId, name, ...rest } = item;
      return format.withNative(
        { type: "toolCall", id, name: stringOf(name ?? type), arguments: rest },
        { form: type },
      );
    },
    write(block) {
      const { form } = format.nativeOf(block);
      if (block.type === "text" && form === "joined")
        return { ...replyItem(""), content: [{ type: "output_text", text: block.text, annotations: [] }] };
      if (block.type === "text") return form ? replyItem(block.text) : schema.plainReply(block.text);
      if (block.type === "thinking" && format.owns(block)) {
        const { field, type } = schema.summary;
        return { type: "reasoning", [field]: block.thinking ? [{ type, text: block.thinking }] : [] };
      }
      if (block.type !== "toolCall") return undefined;
      const call = { type: form ?? "function_call", [schema.callId]: block.id };
      return form
        ? { ...block.arguments, ...call }
        : { ...call, name: block.name, arguments: writeArguments(block) };
    },
  });
}

function digestOf(result: Message): string {
  return digest([textOf(result), blocksOf(result).filter(isMedia).length], 8);
}

/** Each input item, which is one that the model did not write, is one message. */
function inputItems(format: Format, schema: ItemSchema): Codec<Message> {
  const parts = inputParts(format, schema);

  function writeOutput(result: Message): unknown {
    const { form } = format.nativeOf(result);
    if (!form && blocksOf(result).every((block) => block.type === "text")) return textOf(result);
    const content = writeContent(result, parts);
    if (form !== "single" || !Array.isArray(content) || content.length !== 1) return content;
    // The Agents SDK has another type for a lone text than for one in a list.
    return content[0]!.type === "input_text" ? { ...content[0], type: "text" } : content[0];
  }

  return format.lossless<Message, Wire>({
    read(item) {
      if (item.role === "user") return { role: "user", content: readContent(item.content, parts) };
      if (item.role !== undefined && "content" in item)
        return format.customMessage(requiredString(item.role, "role"), readContent(item.content, parts));
      if (item.type === "agent_message")
        return format.withRules(
          format.customMessage(item.type, readContent(item.content, parts)),
          settingsOfItem(item),
        );
      if (!isResult(item)) return format.opaqueMessage(stringOf(item.type), item, itemRules(item));
      const output = textOfResult(item) ?? item.output;
      let result: Message = {
        role: "toolResult",
        toolCallId: requiredString(callIdOf(item, schema.callId), `a result's ${schema.callId}`),
        ...(typeof item.name === "string" && { toolName: item.name }),
        content: readContent(isRecord(output) ? [output] : output, parts, "output"),
      };
      if (!stringOf(item.type).startsWith("function_")) {
        const { outcome } = recordOf([item.output].flat().at(-1));
        result = format.withNative(result, {
          intact: digestOf(result),
          ...(outcome !== undefined && { outcome }),
        });
      }
      result = format.withRules(result, settingsOfItem(item));
      return typeof output === "string"
        ? result
        : format.withNative(result, { form: isRecord(output) ? "single" : "parts" });
    },
    write(message) {
      const whole = format.unwrapOpaque(message);
      if (whole) return whole;
      if (message.role !== "toolResult") return { role: "user", content: writeContent(message, parts) };
      return {
        type: schema.resultType("function_call"),
        [schema.callId]: message.toolCallId,
        output: writeOutput(message),
      };
    },
  });
}

/** Converts lists in which a reply is a run of items: reasoning, text and calls. */
export class ItemConverter {
  private readonly format: Format;
  private readonly replies: BlockCodec;
  private readonly inputs: Codec<Message>;

  constructor(private readonly schema: ItemSchema) {
    this.format = new Format(schema.name);
    this.replies = replyItems(this.format, schema);
    this.inputs = inputItems(this.format, schema);
  }

  read(items: readonly unknown[], prepare: (item: Wire) => Wire = (item) => item): Conversation {
    let reply: ContentBlock[] | undefined;
    const read = readEach(items, (given): Message[] => {
      const item = prepare(given);
      if (isInputItem(item)) {
        reply = undefined;
        return [this.inputs.read(item)];
      }
      const opens = !reply;
      (reply ??= []).push(this.replies.read(item));
      return opens ? [{ role: "assistant", content: reply }] : [];
    });
    const counted = read.map((messages) => messages.map((message) => this.format.linkReasoning(message)));
    return withLeadingSystem(this.schema.name, items, counted);
  }

  write(conversation: Conversation, target: Target): Wire[] {
    const callTypes = new Map<string, string | undefined>();
    const items = sequenceFor(conversation.messages, target, target === "mistral").flatMap((message) => {
      for (const call of toolCallsOf(message)) callTypes.set(call.id, this.format.nativeOf(call).form);
      if (message.role === "assistant") return this.writeReply(message, target);
      const item = this.inputs.write(message);
      if (message.role !== "toolResult") return [item];
      const callType = callTypes.get(message.toolCallId);
      if (callType) return [this.toResultType(callType, message, item)];
      if (!callTypes.has(message.toolCallId) && this.format.nativeOf(message).intact) return [item];
      return [{ ...this.schema.resultFields(message.toolName ?? "unknown"), ...item }];
    });
    return [...leadingSystem(this.schema.name, conversation, "input_text"), ...items];
  }

  /** A result that the host clipped or added must have the output schema of its call's type. */
  private toResultType(callType: string, result: Message & { toolCallId: string }, item: Wire): Wire {
    const { intact, outcome } = this.format.nativeOf(result);
    const { screenshotField } = this.schema;
    const type = callType === "tool_search_call" ? "tool_search_output" : this.schema.resultType(callType);
    const isUnchanged = intact ? intact === digestOf(result) : this.format.owns(result);
    const rewritten = { item, text: textOf(result), callId: result.toolCallId, outcome, screenshotField };
    const fields = { ...item, type, ...(!isUnchanged && RESULT_SHAPES[callType]?.(rewritten)) };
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
        return [{ ...this.schema.plainReply(block.text), ...("phase" in item && { phase: item.phase }) }];
      if (block.type === "toolCall") return [anonymous];
      const { gives, needs } = rulesOf(block);
      return block.type === "opaque" && (gives || id === undefined) && !needs ? [item] : [];
    });
  }
}
