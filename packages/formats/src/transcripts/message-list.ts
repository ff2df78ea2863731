import { messageSchema, type Message, type ToolDefinition } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { isSystemRole, type Conversation } from "../codec/conversation.js";
import { isRecord, recordOf, stringOf } from "../codec/json.js";
import { fromAnthropic } from "../shapes/anthropic.js";
import { fromOpenAIChat } from "../shapes/openai-chat.js";
import { timeOf } from "./branch.js";
import type { Located } from "./located.js";
import type { RecordedConversation } from "./transcript.js";

export type MessageShape = "openai" | "anthropic" | "ctxengine";

/** A list of messages, and the request body or other object that holds it, if one does. */
export interface MessageList {
  messages: Located[];
  holder?: Located;
}

const OUR_ROLES = ["toolResult", "custom", "compactionSummary", "branchSummary", "bashExecution"];
const ANTHROPIC_BLOCKS = ["tool_use", "tool_result", "thinking", "redacted_thinking", "image", "document"];
const AI_SDK_BLOCKS = ["tool-call", "tool-result"];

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

function blocksIn(message: Located): Located[] {
  return message.at("content").items();
}

export function shapeOf({ messages, holder }: MessageList): MessageShape {
  const roles = new Set(messages.map(({ fields }) => fields.role));
  const blocks = messages.flatMap(blocksIn);
  const types = new Set(blocks.map(({ fields }) => fields.type));

  blocks
    .find(({ fields }) => AI_SDK_BLOCKS.includes(stringOf(fields.type)))
    ?.fail("this is a part of the AI SDK; convert such messages with fromAiSdk first");
  if (roles.has("tool") || messages.some(({ fields }) => fields.tool_calls)) return "openai";
  const hasOurBlock =
    types.has("toolCall") ||
    blocks.some(({ fields }) => "mimeType" in fields || "thinkingSignature" in fields);
  if (hasOurBlock || OUR_ROLES.some((role) => roles.has(role))) return "ctxengine";
  const isAnthropic = holder?.fields.system != null || ANTHROPIC_BLOCKS.some((type) => types.has(type));
  return isAnthropic ? "anthropic" : "openai";
}

export function readMessageList(
  { messages, holder }: MessageList,
  shape: MessageShape,
): RecordedConversation {
  const firstSaid = messages.findIndex(({ fields }) => !isSystemRole(fields.role));
  const leading = firstSaid < 0 ? messages : messages.slice(0, firstSaid);
  const system = [
    holder?.fields.system ?? holder?.fields.systemPrompt,
    ...leading.map((each) => each.check(providerMessage)),
  ];
  const { systemPrompt } = fromAnthropic([], system);
  const tools = holder?.at("tools").items().map(readTool) ?? [];

  const said = messages.slice(leading.length);
  return {
    ...(systemPrompt && { systemPrompt }),
    ...(tools.length > 0 && { tools }),
    messages:
      shape === "ctxengine"
        ? said.map((message) => message.check(messageSchema) as Message)
        : convert(said, shape === "openai" ? fromOpenAIChat : fromAnthropic),
  };
}

function convert(said: Located[], from: (messages: unknown[]) => Conversation): Message[] {
  // One at a time first, so that a fault has its line.
  const times = said.flatMap((message) => {
    const wire = message.check(providerMessage);
    const count = isSystemRole(wire.role) ? 1 : message.convert(() => from([wire])).messages.length;
    return Array.from({ length: count }, () => timeOf(wire.timestamp));
  });
  return from(said.map(({ value }) => value)).messages.map((message, index) => ({
    ...message,
    ...times[index],
  }));
}

/** OpenAI nests a tool under `function`; a provider's built-in tool may have only a type. */
function readTool(tool: Located): ToolDefinition {
  const fields = recordOf(tool.fields.function ?? tool.fields.custom ?? tool.value);
  const parameters = fields.parameters ?? fields.input_schema;
  return {
    name: stringOf(fields.name ?? fields.type) || tool.fail("expected a tool with a name"),
    description: stringOf(fields.description),
    parameters: isRecord(parameters) ? parameters : {},
  };
}
