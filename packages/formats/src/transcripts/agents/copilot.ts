import { z } from "zod";
import { callBlock, textBlocks } from "../../codec/blocks.js";
import { isRecord, recordOf, stringOf } from "../../codec/json.js";
import { thinkingBlocks } from "../blocks.js";
import { splitBefore } from "../branch.js";
import { ConversationBuilder } from "../builder.js";
import type { Located } from "../located.js";
import { NOT_SENT, type LeftOut, type Reader, type RecordedConversation } from "../transcript.js";

const eventSchema = z.looseObject({ type: z.string() });
const messageSchema = z.looseObject({ content: z.string() });
const requestSchema = z.looseObject({ toolCallId: z.string(), name: z.string() });
const resultSchema = z.looseObject({ toolCallId: z.string() });

/** GitHub Copilot CLI's `events.jsonl`. It records no usage for single calls. */
export const copilot: Reader = {
  format: "copilot-cli",
  detects: (records) =>
    records.some(
      ({ fields }) => /^(user|assistant)\.message$/.test(stringOf(fields.type)) && isRecord(fields.data),
    ),
  read: (records, leftOut) =>
    splitBefore(records, ({ fields }) => fields.type === "session.start").map((events) =>
      readSession(events, leftOut),
    ),
};

function readSession(events: Located[], leftOut: LeftOut): RecordedConversation {
  const builder = new ConversationBuilder(leftOut);
  let model: unknown;
  for (const event of events) {
    const { type, timestamp, agentId } = event.check(eventSchema);
    const data = event.at("data");
    const { fields } = data;
    if (agentId || fields.parentToolCallId) {
      leftOut.add("events of subagents");
      continue;
    }
    model = fields.model ?? fields.newModel ?? fields.selectedModel ?? model;
    builder.setTime(timestamp);
    switch (type) {
      case "system.message":
        builder.system(data.check(messageSchema).content);
        break;
      case "user.message":
        builder.user(stringOf(fields.transformedContent) || data.check(messageSchema).content);
        break;
      case "assistant.message": {
        const calls = data
          .at("toolRequests")
          .items()
          .map((request) => request.check(requestSchema))
          .map((request) => callBlock(request.toolCallId, request.name, request.arguments));
        builder
          .setModel(model)
          .reply([...thinkingBlocks(fields.reasoningText), ...textBlocks(fields.content), ...calls]);
        break;
      }
      case "tool.execution_complete": {
        const output = recordOf(fields.result).content ?? recordOf(fields.error).message;
        builder.result(data.check(resultSchema).toolCallId, stringOf(output), fields.success === false);
        break;
      }
      case "session.compaction_complete":
        builder.compaction(stringOf(fields.summaryContent));
        break;
      default:
        leftOut.add(NOT_SENT);
    }
  }
  return builder.build();
}
