import { type Message } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { activeBranch, splitBefore, timeOf, type TreeEntry, treeEntrySchema } from "../branch.js";
import { ConversationBuilder } from "../builder.js";
import type { Located } from "../located.js";
import { ABANDONED, NOT_SENT, type LeftOut, type Reader, type RecordedConversation } from "../transcript.js";
import { readOwnMessage } from "../usage.js";

const entrySchema = treeEntrySchema.extend({
  firstKeptEntryId: z.string().optional(),
  firstKeptEntryIndex: z.number().optional(),
});
const summarySchema = z.looseObject({ summary: z.string() });

interface Entry extends TreeEntry {
  type: string;
  record: Located;
  /** Where a compaction or a reset keeps the history from. */
  firstKept?: Located;
}

/** The session files of pi and OpenClaw: the tree of today, and the older list without ids. */
export const pi: Reader = {
  format: "pi",
  detects: (records) =>
    records.some(
      ({ fields }) => fields.role === undefined && (fields.type === "session" || fields.type === "message"),
    ) && records.some((record) => record.at("message").fields.role !== undefined),
  read: readPi,
};

const READ_TYPES = new Set(["session", "message", "custom_message", "branch_summary", "compaction", "reset"]);

function readPi(records: Located[], leftOut: LeftOut): RecordedConversation[] {
  const sessions = splitBefore(records, (record) => record.fields.type === "session").map(readEntries);
  const branches = sessions.map(activeBranch);
  const countMessages = (lists: Entry[][]): number =>
    lists.flat().filter(({ type }) => type === "message").length;
  leftOut.add(ABANDONED, countMessages(sessions) - countMessages(branches));
  const conversations = branches.flatMap(splitAtResets).map((branch) => toConversation(branch, leftOut));
  for (const { type, record } of sessions.flat().filter((entry) => !READ_TYPES.has(entry.type))) {
    if ("role" in record.at("message").fields) leftOut.unknown(type);
    else leftOut.add(NOT_SENT);
  }
  return conversations;
}

function readEntries(records: Located[]): Entry[] {
  const byId = new Map(records.map((record) => [record.fields.id, record]));
  return records.map((record) => {
    const { type, id, parentId, firstKeptEntryId, firstKeptEntryIndex } = record.check(entrySchema);
    const firstKept = firstKeptEntryId ? byId.get(firstKeptEntryId) : records[firstKeptEntryIndex ?? -1];
    return { type, id, parentId, record, firstKept };
  });
}

/** After a reset the model sees nothing that came before, so it opens another conversation. */
function splitAtResets(branch: Entry[]): Entry[][] {
  const starts = new Set(
    branch.filter(({ type }) => type === "reset").map(({ firstKept, record }) => firstKept ?? record),
  );
  return splitBefore(branch, ({ record }) => starts.has(record));
}

/** A compaction that stands for messages which are not in the file, as at the head of a successor file. */
function openingCompaction(branch: Entry[]): Entry | undefined {
  const firstMessage = branch.findIndex(({ type }) => type === "message");
  const opening = firstMessage < 0 ? branch : branch.slice(0, firstMessage + 1);
  return branch.findLast(
    (entry) =>
      entry.type === "compaction" &&
      opening.some(({ record }) => record === entry.record || record === entry.firstKept),
  );
}

function toConversation(branch: Entry[], leftOut: LeftOut): RecordedConversation {
  const builder = new ConversationBuilder(leftOut);
  const opening = openingCompaction(branch);
  if (opening) builder.compaction(opening.record.check(summarySchema).summary);
  for (const entry of branch) {
    if (entry.type === "compaction" && entry !== opening) builder.compaction("");
    builder.setModel(entry.record.at("message").fields.model).add(...messagesOf(entry, leftOut));
  }
  return builder.build();
}

function messagesOf({ type, id, record }: Entry, leftOut: LeftOut): Message[] {
  const { customType, content, display, details, summary, fromId, timestamp } = record.fields;
  const envelope = { ...(id && { id }), ...timeOf(timestamp) };
  const checked = (source: Located, message: object): Message[] => [
    readOwnMessage(source.with({ ...envelope, ...message }), leftOut),
  ];
  switch (type) {
    case "message": {
      const message = record.at("message");
      // Version 2 had another name for the `custom` role.
      const role = message.fields.role === "hookMessage" ? "custom" : message.fields.role;
      return checked(message, { ...message.fields, role });
    }
    case "custom_message":
      return checked(record, { role: "custom", customType, content, display, details });
    case "branch_summary":
      return checked(record, { role: "branchSummary", summary, fromId });
    default:
      return [];
  }
}
