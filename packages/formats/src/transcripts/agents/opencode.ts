import type { ContentBlock } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { recordOf, stringOf } from "../../codec/json.js";
import {
  callBlock,
  ConversationBuilder,
  countOf,
  fileBlock,
  textBlocks,
  textOfParts,
  thinkingBlocks,
  type Step,
} from "../builder.js";
import type { Located } from "../located.js";
import {
  EARLIER_COMPACTIONS,
  NOT_SENT,
  type LeftOut,
  type Reader,
  type RecordedConversation,
} from "../transcript.js";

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
  claims: (records) =>
    records.some((record) => isMessage(record) || record.at("messages").items().some(isMessage)),
  read(records, leftOut) {
    if (records.some(isMessage)) return [readSession(records, undefined, leftOut)];
    return records.map((session) =>
      readSession(session.list("messages"), session.at("info").at("revert").fields.messageID, leftOut),
    );
  },
};

function readSession(messages: Located[], undoneFrom: unknown, leftOut: LeftOut): RecordedConversation {
  const builder = new ConversationBuilder();
  const undone = undoneFrom ? messages.findIndex((each) => each.at("info").fields.id === undoneFrom) : -1;
  if (undone >= 0) leftOut.add("messages that were undone", messages.length - undone);

  for (const message of undone < 0 ? messages : messages.slice(0, undone)) {
    const { info, parts } = message.check(messageSchema);
    builder.at(recordOf(info.time).created).by(info.modelID);
    if (parts.some(({ type }) => type === "compaction")) {
      leftOut.add("requests to compact");
      builder.compacted();
      continue;
    }
    const steps = stepsOf(message.list("parts"), leftOut);
    const content = steps.flatMap((step) => step.content);
    if (content.length === 0) leftOut.add("messages with nothing for the model");
    else if (info.role === "user") builder.user(content);
    else if (info.summary !== true) {
      for (const step of steps) {
        builder.step(step);
        const { input, output, reasoning, cache } = recordOf(step.tokens ?? info.tokens);
        const { read: cacheRead, write: cacheWrite } = recordOf(cache);
        builder.billed({ input, cacheRead, cacheWrite, output: countOf(output) + countOf(reasoning) });
      }
    } else if (builder.messages.length > 0) leftOut.add(EARLIER_COMPACTIONS);
    else builder.summary(textOfParts(content.filter(({ type }) => type === "text")));
  }
  return builder.build();
}

type BilledStep = Step & { tokens?: unknown };

function stepsOf(parts: Located[], leftOut: LeftOut): BilledStep[] {
  const steps: BilledStep[] = [{ content: [], results: [] }];
  for (const part of parts) {
    const { type, text, prompt, ignored } = part.fields;
    const { content, results } = steps.at(-1)!;
    if (type === "step-start") steps.push({ content: [], results: [] });
    else if (type === "step-finish") steps.at(-1)!.tokens = part.fields.tokens;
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
