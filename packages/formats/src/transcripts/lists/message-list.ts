import { type Message, type ToolDefinition } from "@ctxengine/plugin-sdk";
import { messageSchema } from "@ctxengine/plugin-sdk/internal";
import { z } from "zod";
import { isRecord, recordOf, stringOf } from "../../codec/json.js";
import { fromAiSdk } from "../../shapes/ai-sdk.js";
import { fromAnthropic } from "../../shapes/anthropic.js";
import { fromOpenAIChat } from "../../shapes/openai-chat.js";
import { fromOpenAIResponses } from "../../shapes/openai-responses.js";
import { mainModel, timeOf } from "../branch.js";
import { convertEach, type Located } from "../located.js";
import type { MessageShape, RecordedConversation } from "../transcript.js";
import { withClineResults } from "./cline.js";

/** A list of messages, and the request body or other object that holds it, if one does. */
export interface MessageList {
  messages: Located[];
  holder?: Located;
}

const CONVERTERS = {
  openai: fromOpenAIChat,
  "openai-responses": fromOpenAIResponses,
  anthropic: fromAnthropic,
  "ai-sdk": fromAiSdk,
};

/** The roles, types and fields that give each shape away, the surest first. */
const SIGNS: [MessageShape, string[]][] = [
  ["ai-sdk", ["tool-call", "tool-result"]],
  ["openai-responses", ["function_call", "function_call_output", "input_text", "output_text"]],
  ["openai", ["tool", "tool_calls"]],
  ["ctxengine", ["toolCall", "toolResult", "bashExecution", "compactionSummary", "branchSummary", "custom"]],
  ["ctxengine", ["mimeType", "thinkingSignature"]],
  ["anthropic", ["tool_use", "tool_result", "thinking", "redacted_thinking", "source"]],
];

// A converter keeps whatever it does not know. In a file, that would hide a typing error.
const content = z.union([z.string(), z.array(z.unknown())], {
  error: "expected a string or an array of parts",
});
const providerMessage = z.discriminatedUnion(
  "role",
  [
    z.looseObject({ role: z.enum(["system", "developer", "user"]), content }),
    z.looseObject({ role: z.enum(["assistant", "tool"]), content: content.nullish() }),
  ],
  { error: "expected a message whose role is system, developer, user, assistant or tool" },
);

/** A part or a field by which some shape calls a tool or answers it. */
const ABOUT_TOOLS = /^(tool|function)[_-]?(call|use|request|response|result|invocation)s?$/i;
const TOOL_SIGNS: Record<MessageShape, string[]> = {
  "ai-sdk": ["tool-call", "tool-result"],
  "openai-responses": ["function_call"],
  openai: ["tool_calls", "function_call"],
  ctxengine: ["toolCall", "toolResult"],
  anthropic: ["tool_use", "tool_result"],
};

/** Nothing, unless most messages have a shape's form and none uses tools in a way that it would not see. */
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
  const shown = SIGNS.find(([, signs]) => signs.some((sign) => seen.has(sign)))?.[0];
  const shape = shown ?? (holder?.fields.system == null ? "openai" : "anthropic");
  const isForeign = (sign: unknown): boolean =>
    ABOUT_TOOLS.test(stringOf(sign)) && !TOOL_SIGNS[shape].includes(stringOf(sign));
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
): RecordedConversation {
  const firstSaid = messages.findIndex(
    ({ fields }) => fields.role !== "system" && fields.role !== "developer",
  );
  const leading = firstSaid < 0 ? messages : messages.slice(0, firstSaid);
  const { system, instructions, systemPrompt: ours } = holder?.fields ?? {};
  const systemParts = [system ?? instructions ?? ours, ...leading.map((each) => each.check(providerMessage))];
  const { systemPrompt } = fromAnthropic([], systemParts);
  return {
    ...(systemPrompt && { systemPrompt }),
    ...settingsOf(holder),
    messages: toMessages(messages.slice(leading.length), shape),
  };
}

function toMessages(said: Located[], shape: MessageShape): Message[] {
  if (shape === "ctxengine") return said.map((message) => message.check(messageSchema) as Message);

  for (const message of said) {
    const isItem = shape === "openai-responses" && !("role" in message.fields) && "type" in message.fields;
    if (!isItem) message.check(providerMessage);
  }
  const messages = convertEach(shape === "anthropic" ? withClineResults(said) : said, CONVERTERS[shape]);
  // Once a converter has split or joined messages, a time no longer has one message to go to.
  if (messages.length !== said.length) return messages;
  return messages.map((message, index) => ({ ...message, ...timeOf(said[index]!.fields.timestamp) }));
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
