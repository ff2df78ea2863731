import type { ContentBlock } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { callBlock, textBlocks } from "../../codec/blocks.js";
import { recordOf, stringOf } from "../../codec/json.js";
import { fileBlock, textOfParts, thinkingBlocks } from "../blocks.js";
import { ConversationBuilder, type Step } from "../builder.js";
import type { Located } from "../located.js";
import { NOT_SENT, type LeftOut, type Reader, type RecordedConversation } from "../transcript.js";

const messageSchema = z.looseObject({
  info: z.looseObject({ role: z.enum(["user", "assistant"]) }),
  parts: z.array(z.looseObject({ type: z.string() })),
});
const toolSchema = z.looseObject({
  callID: z.string(),
  tool: z.string(),
  state: z.looseObject({ status: z.string() }),
});
const BOOKKEEPING = new Set<unknown>(["snapshot", "patch", "agent", "retry"]);
/** Files of these types also come as a text part. */
const INLINED = new Set<unknown>(["text/plain", "application/x-directory"]);

function isMessage({ fields }: Located): boolean {
  return recordOf(fields.info).role !== undefined && Array.isArray(fields.parts);
}

/** What `opencode export` prints, or the bare list of messages that its server gives. */
export const opencode: Reader = {
  format: "opencode",
  detects: (records) =>
    records.some((record) => isMessage(record) || record.at("messages").items().some(isMessage)),
  read(records, leftOut) {
    if (records.some(isMessage)) return [readSession(records, undefined, leftOut)];
    return records.map((session) =>
      readSession(session.list("messages"), session.at("info").at("revert").fields.messageID, leftOut),
    );
  },
};

function readSession(messages: Located[], undoneFrom: unknown, leftOut: LeftOut): RecordedConversation {
  const builder = new ConversationBuilder(leftOut);
  const undone = undoneFrom ? messages.findIndex((each) => each.at("info").fields.id === undoneFrom) : -1;
  if (undone >= 0) leftOut.add("messages that were undone", messages.length - undone);

  for (const message of undone < 0 ? messages : messages.slice(0, undone)) {
    const { info, parts } = message.check(messageSchema);
    builder.setTime(recordOf(info.time).created).setModel(info.modelID);
    if (parts.some(({ type }) => type === "compaction")) {
      leftOut.add("requests to compact");
      continue;
    }
    const steps = stepsOf(message.list("parts"), leftOut);
    const content = steps.flatMap((step) => step.content);
    if (content.length === 0) leftOut.add("messages with nothing for the model");
    else if (info.role === "user") builder.user(content);
    else if (info.summary === true)
      builder.compaction(textOfParts(content.filter(({ type }) => type === "text")));
    else {
      for (const step of steps) {
        builder.step(step);
        builder.setUsage(step.usage ?? message.at("info").at("tokens"));
      }
    }
  }
  return builder.build();
}

type BilledStep = Step & { usage?: Located };

function stepsOf(parts: Located[], leftOut: LeftOut): BilledStep[] {
  const steps: BilledStep[] = [{ content: [], results: [] }];
  for (const part of parts) {
    const { type, text, prompt, ignored } = part.fields;
    const { content, results } = steps.at(-1)!;
    if (type === "step-start") steps.push({ content: [], results: [] });
    else if (type === "step-finish") steps.at(-1)!.usage = part.fields.tokens ? part.at("tokens") : undefined;
    else if (ignored === true) leftOut.add(NOT_SENT);
    else if (type === "text" || type === "subtask") content.push(...textBlocks(text ?? prompt));
    else if (type === "reasoning") content.push(...thinkingBlocks(text));
    else if (type === "file") content.push(...attachment(part));
    else if (type === "tool") {
      const { callID: id, tool, state } = part.check(toolSchema);
      content.push(callBlock(id, tool, state.input));
      if (state.status !== "completed" && state.status !== "error") continue;
      const files = part.at("state").at("attachments").items().flatMap(attachment);
      const output = [...textBlocks(stringOf(state.output ?? state.error)), ...files];
      results.push({ id, content: output, isError: state.status === "error" });
    } else if (!BOOKKEEPING.has(type)) leftOut.unknown(type);
  }
  return steps.filter(({ content }) => content.length > 0);
}

function attachment({ fields }: Located): ContentBlock[] {
  return INLINED.has(fields.mime) ? [] : [fileBlock(fields.url, fields.mime)];
}
