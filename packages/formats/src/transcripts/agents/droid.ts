import { z } from "zod";
import { recordOf, stringOf } from "../../codec/json.js";
import { fromAnthropic } from "../../shapes/anthropic.js";
import { contentSchema } from "../blocks.js";
import { activeBranch, splitBefore, treeEntrySchema } from "../branch.js";
import { ConversationBuilder } from "../builder.js";
import { convertEach, type Located } from "../located.js";
import { ABANDONED, NOT_SENT, type LeftOut, type Reader, type RecordedConversation } from "../transcript.js";

const messageSchema = z.looseObject({
  role: z.enum(["user", "assistant", "system"]),
  content: contentSchema,
});

function hasAnthropicCall(entry: Located): boolean {
  const blocks = entry.at("message").at("content").items();
  return blocks.some(({ fields }) => fields.type === "tool_use");
}

/** Factory Droid's session files: entries like pi's, around Anthropic's messages. */
export const droid: Reader = {
  format: "droid",
  detects(records) {
    const messages = records.filter(
      ({ fields }) => fields.type === "message" && recordOf(fields.message).role,
    );
    return messages.length > 0 && (records.some(isHeader) || messages.some(hasAnthropicCall));
  },
  read: (records, leftOut) => splitBefore(records, isHeader).map((session) => readSession(session, leftOut)),
};

function isHeader({ fields }: Located): boolean {
  return fields.type === "session_start";
}

function readSession(records: Located[], leftOut: LeftOut): RecordedConversation {
  const entries = records.map((record) => {
    const { type, id, parentId } = record.check(treeEntrySchema);
    return { type, id, parentId: parentId ?? undefined, record };
  });
  const branch = new Set(activeBranch(entries.filter(({ type }) => type === "message")));
  const builder = new ConversationBuilder(leftOut);
  for (const entry of entries) {
    const { type, record } = entry;
    builder.setTime(record.fields.timestamp);
    if (type === "compaction_state") {
      builder.compaction(stringOf(record.fields.summaryText));
    } else if (type !== "message") {
      if (!isHeader(record)) leftOut.add(NOT_SENT);
    } else if (!branch.has(entry)) {
      leftOut.add(ABANDONED);
    } else {
      const message = record.at("message");
      const { role, content, visibility } = message.check(messageSchema);
      if (visibility === "user_only") leftOut.add(NOT_SENT);
      else builder.add(...convertEach([message.with({ role, content })], fromAnthropic));
    }
  }
  return builder.build();
}
