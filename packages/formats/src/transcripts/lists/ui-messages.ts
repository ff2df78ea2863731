import { z } from "zod";
import { callBlock } from "../../codec/blocks.js";
import { recordOf, stringOf, type Wire } from "../../codec/json.js";
import { blocksOfParts, fileBlock, textOfParts, thinkingBlocks } from "../blocks.js";
import { ConversationBuilder, type Step } from "../builder.js";
import type { Located } from "../located.js";
import type { LeftOut, RecordedConversation } from "../transcript.js";
import type { MessageList } from "./message-list.js";

const messageSchema = z.looseObject({
  role: z.enum(["system", "user", "assistant"]),
  parts: z.array(z.looseObject({ type: z.string() })).optional(),
});
const callSchema = z.looseObject({ toolCallId: z.string() });
const PART_TYPE = /^(text|reasoning|file|step-start|dynamic-tool|tool-.+|source.*|data-.+)$/;

export function isUiMessage(message: Located): boolean {
  const parts = message.at("parts").items();
  return (
    typeof message.fields.role === "string" &&
    (Array.isArray(message.fields.toolInvocations) ||
      parts.some(
        ({ fields }) => PART_TYPE.test(stringOf(fields.type)) && (fields.type !== "text" || "text" in fields),
      ))
  );
}

/** Reads the AI SDK's `UIMessage[]`. One of its replies holds several model calls, and their results. */
export function readUiMessages({ messages }: MessageList, leftOut: LeftOut): RecordedConversation {
  const builder = new ConversationBuilder(leftOut);
  for (const message of messages) {
    const { role, createdAt } = message.check(messageSchema);
    builder.setTime(createdAt);
    const steps = stepsOf(partsOf(message), leftOut);
    const content = steps.flatMap((step) => step.content);
    if (role === "system") builder.system(textOfParts(content));
    else if (role === "user") builder.user(content);
    else for (const step of steps) builder.step(step);
  }
  return builder.build();
}

/** Before version 4.2 a message had a text and a list of calls. */
function partsOf(message: Located): Located[] {
  if (message.fields.parts) return message.at("parts").items();
  const calls = message.at("toolInvocations").items();
  return [
    message.with({ type: "text", text: message.fields.content }),
    ...calls.map((call) => call.with({ type: "tool-invocation", toolInvocation: call.value })),
  ];
}

function stepsOf(parts: Located[], leftOut: LeftOut): Step[] {
  const steps: Step[] = [{ content: [], results: [] }];
  for (const part of parts) {
    const { type, text, reasoning, url, data, mediaType, mimeType } = part.fields;
    const step = steps.at(-1)!;
    if (type === "step-start") steps.push({ content: [], results: [] });
    else if (type === "text") step.content.push(...blocksOfParts(text));
    else if (type === "reasoning") step.content.push(...thinkingBlocks(text ?? reasoning));
    else if (type === "file")
      step.content.push(fileBlock(url ?? `data:${stringOf(mimeType)};base64,${stringOf(data)}`, mediaType));
    else if (/^(dynamic-tool$|tool-)/.test(stringOf(type))) addCall(step, part);
    else leftOut.add("parts that are only shown, such as sources and data");
  }
  return steps.filter(({ content }) => content.length > 0);
}

function addCall(step: Step, part: Located): void {
  const call = part.fields.toolInvocation ? part.at("toolInvocation") : part;
  const { toolCallId: id, toolName, input, rawInput, args, ...outcome } = call.check(callSchema);
  const name = stringOf(toolName) || stringOf(part.fields.type).slice("tool-".length);
  step.content.push(callBlock(id, name, input ?? rawInput ?? args));
  const content = outputOf(outcome);
  const isError = outcome.state === "output-error" || outcome.state === "output-denied";
  if (content !== undefined) step.results.push({ id, content, isError });
}

function outputOf({ state, output, result, errorText, approval }: Wire): string | undefined {
  if (state === "output-error") return stringOf(errorText);
  if (state === "output-denied") return stringOf(recordOf(approval).reason) || "The call was denied.";
  if (state !== "output-available" && state !== "result") return undefined;
  const value = output ?? result ?? null;
  return typeof value === "string" ? value : JSON.stringify(value);
}
