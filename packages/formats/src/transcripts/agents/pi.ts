import { type Message } from "@ctxengine/plugin-sdk";
import { messageSchema } from "@ctxengine/plugin-sdk/internal";
import { z } from "zod";
import { activeBranch, mainModel, splitBefore, timeOf, type TreeEntry } from "../branch.js";
import type { Located } from "../located.js";
import {
  ABANDONED,
  EARLIER_COMPACTIONS,
  NOT_SENT,
  type LeftOut,
  type Reader,
  type RecordedConversation,
  type RecordedMessage,
} from "../transcript.js";

const entrySchema = z.looseObject({
  type: z.string(),
  id: z.string().optional(),
  parentId: z.string().nullish(),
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
  claims: (records) =>
    records.some(
      ({ fields }) => fields.role === undefined && (fields.type === "session" || fields.type === "message"),
    ) && records.some((record) => record.at("message").fields.role !== undefined),
  read: readPi,
};

const READ_TYPES = new Set(["session", "message", "custom_message", "branch_summary", "compaction", "reset"]);

function readPi(records: Located[], leftOut: LeftOut): RecordedConversation[] {
  const sessions = splitBefore(records, (record) => record.fields.type === "session").map(readEntries);
  const branches = sessions.map(activeBranch);
  const count = (lists: Entry[][], type: string): number =>
    lists.flat().filter((entry) => entry.type === type).length;

  const parts = branches.flatMap(splitAtResets);
  leftOut.add(ABANDONED, count(sessions, "message") - count(branches, "message"));
  leftOut.add(EARLIER_COMPACTIONS, count(branches, "compaction") - parts.filter(openingCompaction).length);
  for (const { type, record } of sessions.flat().filter((entry) => !READ_TYPES.has(entry.type))) {
    if ("role" in record.at("message").fields) leftOut.unknown(type);
    else leftOut.add(NOT_SENT);
  }
  return parts.map(toConversation);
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

function toConversation(branch: Entry[]): RecordedConversation {
  const compaction = openingCompaction(branch);
  const summary: Message[] = compaction
    ? [{ role: "compactionSummary", summary: compaction.record.check(summarySchema).summary }]
    : [];
  const models = branch.map(({ record }) => record.at("message").fields.model);
  let isCompacted = false;
  const messages = branch.flatMap((entry) => {
    isCompacted ||= entry.type === "compaction" && entry !== compaction;
    return messagesOf(entry).map((message): RecordedMessage => {
      if (!isCompacted || message.role !== "assistant") return message;
      isCompacted = false;
      return { ...message, afterCompaction: true };
    });
  });
  return { ...mainModel(models), messages: [...summary, ...messages] };
}

function messagesOf({ type, id, record }: Entry): Message[] {
  const { customType, content, display, details, summary, fromId, timestamp } = record.fields;
  const envelope = { ...(id && { id }), ...timeOf(timestamp) };
  const checked = (source: Located, message: object): Message[] => [
    source.with({ ...envelope, ...message }).check(messageSchema) as Message,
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
