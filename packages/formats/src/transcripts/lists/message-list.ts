import { type Message, type ToolDefinition } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { type Conversation, isSystemRole, systemText } from "../../codec/conversation.js";
import { isRecord, recordOf, stringOf } from "../../codec/json.js";
import { fromAiSdk } from "../../shapes/ai-sdk.js";
import { fromAnthropic } from "../../shapes/anthropic.js";
import { fromOpenAIChat } from "../../shapes/openai-chat.js";
import { fromOpenAIResponses } from "../../shapes/openai-responses.js";
import { contentSchema } from "../blocks.js";
import { mainModel, timeOf } from "../branch.js";
import { convertEach, type Located } from "../located.js";
import type { LeftOut, MessageShape, RecordedConversation } from "../transcript.js";
import { readOwnMessage } from "../usage.js";
import { withClineResults } from "./cline.js";

/** A list of messages, and the request body or other object that holds it, if one does. */
export interface MessageList {
  messages: Located[];
  holder?: Located;
}

interface ListFormat {
  /** Roles, types and fields that identify it. */
  signs: string[];
  /** The ways in which it calls a tool or answers one. */
  toolSigns: string[];
  /** Our own format needs none. */
  convert?: (messages: unknown[]) => Conversation;
}

/** In the order of detection: those with the most reliable signs come first. */
const FORMATS: Record<MessageShape, ListFormat> = {
  "ai-sdk": {
    signs: ["tool-call", "tool-result"],
    toolSigns: ["tool-call", "tool-result"],
    convert: fromAiSdk,
  },
  "openai-responses": {
    signs: ["function_call", "function_call_output", "input_text", "output_text"],
    toolSigns: ["function_call"],
    convert: fromOpenAIResponses,
  },
  openai: {
    signs: ["tool", "tool_calls"],
    toolSigns: ["tool_calls", "function_call"],
    convert: fromOpenAIChat,
  },
  ctxengine: {
    signs: [
      "toolCall",
      "toolResult",
      "bashExecution",
      "compactionSummary",
      "branchSummary",
      "custom",
      "mimeType",
      "thinkingSignature",
    ],
    toolSigns: ["toolCall", "toolResult"],
  },
  anthropic: {
    signs: ["tool_use", "tool_result", "thinking", "redacted_thinking", "source"],
    toolSigns: ["tool_use", "tool_result"],
    convert: fromAnthropic,
  },
};

// A converter keeps whatever it does not know. In a file, that would hide a typo.
const providerMessage = z.discriminatedUnion(
  "role",
  [
    z.looseObject({ role: z.enum(["system", "developer", "user"]), content: contentSchema }),
    z.looseObject({ role: z.enum(["assistant", "tool"]), content: contentSchema.nullish() }),
  ],
  { error: "expected a message whose role is system, developer, user, assistant or tool" },
);

/** A part or a field by which some shape calls a tool or answers it. */
const ABOUT_TOOLS = /^(tool|function)[_-]?(call|use|request|response|result|invocation)s?$/i;

/**
 * Detects a list's format. Undefined unless most messages look like messages, and none uses tools in another format's
 * way.
 */
export function shapeOf({ messages, holder }: MessageList): MessageShape | undefined {
  if (messages.filter(hasKnownForm).length < messages.length / 2) return undefined;
  const seen = new Set<unknown>();
  for (const message of messages) {
    const { role, type } = message.fields;
    seen.add(role).add(type);
    for (const [key, value] of Object.entries(message.fields))
      if (value && ABOUT_TOOLS.test(key)) seen.add(key);
    for (const { fields } of message.at("content").items()) {
      for (const sign of [fields.type, ...Object.keys(fields)]) seen.add(sign);
    }
  }
  const shown = (Object.keys(FORMATS) as MessageShape[]).find((name) =>
    FORMATS[name].signs.some((sign) => seen.has(sign)),
  );
  const shape = shown ?? (holder?.fields.system == null ? "openai" : "anthropic");
  const isForeign = (sign: unknown): boolean =>
    ABOUT_TOOLS.test(stringOf(sign)) && !FORMATS[shape].toolSigns.includes(stringOf(sign));
  const lacksCallIds = seen.has("tool_result") && !seen.has("tool_use_id");
  return lacksCallIds || [...seen].some(isForeign) ? undefined : shape;
}

function hasKnownForm(message: Located): boolean {
  const { role, type, content, tool_calls: calls, summary, command } = message.fields;
  if (role === undefined) return /^(reasoning|\w+_call(_output)?)$/.test(stringOf(type));
  if (Array.isArray(content))
    return message
      .at("content")
      .items()
      .every(({ fields }) => "type" in fields);
  return typeof (content ?? summary ?? command) === "string" || Array.isArray(calls);
}

/** The model and the tools that a request names. */
export function settingsOf(request: Located | undefined): Pick<RecordedConversation, "model" | "tools"> {
  const tools = request?.at("tools").items().map(readTool) ?? [];
  return { ...mainModel([request?.fields.model]), ...(tools.length > 0 && { tools }) };
}

export function readMessageList(
  { messages, holder }: MessageList,
  shape: MessageShape,
  leftOut: LeftOut,
): RecordedConversation {
  const firstOther = messages.findIndex(({ fields }) => !isSystemRole(fields.role));
  const leading = firstOther < 0 ? messages : messages.slice(0, firstOther);
  const { system, instructions, systemPrompt: ours } = holder?.fields ?? {};
  const systemParts = [system ?? instructions ?? ours, ...leading.map((each) => each.check(providerMessage))];
  const systemPrompt = systemText(systemParts);
  return {
    ...(systemPrompt && { systemPrompt }),
    ...settingsOf(holder),
    messages: toMessages(messages.slice(leading.length), shape, leftOut),
  };
}

function toMessages(given: Located[], shape: MessageShape, leftOut: LeftOut): Message[] {
  const { convert } = FORMATS[shape];
  if (!convert) return given.map((message) => readOwnMessage(message, leftOut));

  for (const message of given) {
    const isItem = shape === "openai-responses" && !("role" in message.fields) && "type" in message.fields;
    if (!isItem) message.check(providerMessage);
  }
  const messages = convertEach(shape === "anthropic" ? withClineResults(given) : given, convert);
  // Once a converter has split or joined messages, a time no longer has one message to go to.
  if (messages.length !== given.length) return messages;
  return messages.map((message, index) => ({ ...message, ...timeOf(given[index]!.fields.timestamp) }));
}

/** OpenAI nests a tool under `function`; a provider's built-in tool may have only a type. */
function readTool(tool: Located): ToolDefinition {
  const fields = recordOf(tool.fields.function ?? tool.fields.custom ?? tool.value);
  const parameters = fields.parameters ?? fields.input_schema ?? fields.parametersJsonSchema;
  return {
    name:
      stringOf(fields.name ?? fields.type ?? fields.title ?? fields.kind) ||
      tool.fail("expected a tool with a name"),
    description: stringOf(fields.description),
    parameters: isRecord(parameters) ? parameters : {},
  };
}
