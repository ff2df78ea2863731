import { isDeepStrictEqual } from "node:util";
import { blocksOf, textOf, toolCallsOf, type Message } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { recordOf, stringOf } from "../../codec/json.js";
import { fromAnthropic } from "../../shapes/anthropic.js";
import { contentSchema } from "../blocks.js";
import { activeBranch, timeOf, type TreeEntry } from "../branch.js";
import { ConversationBuilder } from "../builder.js";
import { convertEach, type Located } from "../located.js";
import { NOT_SENT, type LeftOut, type Reader, type RecordedConversation } from "../transcript.js";
import { usageOf } from "../usage.js";
import { queuedPromptOf, sentTextOf } from "./claude-attachments.js";

const lineSchema = z.looseObject({
  type: z.string(),
  uuid: z.string().optional(),
  parentUuid: z.string().nullish(),
  logicalParentUuid: z.string().nullish(),
  sessionId: z.string().optional(),
});
const messageSchema = z.looseObject({ id: z.string().optional(), content: contentSchema });

const LOCAL_COMMAND = /^\s*<(bash-input|command-name|command-message|local-command-stdout)>/;
const ATTACHMENT = "attachment";
/** The model of a reply that Claude Code wrote itself. */
const NO_MODEL = "<synthetic>";

interface Line extends TreeEntry {
  sessionId: string | undefined;
  /** Shared by the lines of one reply. */
  replyId?: string;
  isSubagent: boolean;
  isSummary: boolean;
  isMeta: boolean;
  model?: unknown;
  isUnknown?: true;
  messages: Message[];
}

function isChatRole(type: unknown): type is "user" | "assistant" {
  return type === "user" || type === "assistant";
}

/** Claude Code's session files, and the `stream-json` output that has the same lines. */
export const claudeCode: Reader = {
  format: "claude-code",
  detects: (records) =>
    records.some(({ fields }) => isChatRole(fields.type) && "content" in recordOf(fields.message)),
  read: readClaudeCode,
};

function readClaudeCode(records: Located[], leftOut: LeftOut): RecordedConversation[] {
  const written = records.flatMap((record) => readLine(record, leftOut));
  const lines = withCommandsRelinked(withoutRepeats(written));
  const main = lines.filter(({ isSubagent }) => !isSubagent);
  // A subagent's own file has nothing else.
  const read = countMessageLines(main) > 0 ? main : lines;
  const branches = branchesOf(read);
  leftOut.add("lines of subagents", countMessageLines(lines) - countMessageLines(read));
  leftOut.add("lines on abandoned branches", countMessageLines(read) - countMessageLines(branches.flat()));
  const conversations = branches.map((branch) => toConversation(branch, leftOut));
  leftOut.add("lines that were written twice", countMessageLines(written) - countMessageLines(lines));
  leftOut.add(
    NOT_SENT,
    records.length - countMessageLines(written) - written.filter(({ isUnknown }) => isUnknown).length,
  );
  return conversations;
}

function countMessageLines(lines: Line[]): number {
  return lines.filter(({ messages }) => messages.length > 0).length;
}

function readLine(record: Located, leftOut: LeftOut): Line[] {
  const { type, uuid, parentUuid, logicalParentUuid, sessionId, ...rest } = record.check(lineSchema);
  if (!isChatRole(type) && type !== ATTACHMENT && uuid === undefined) return [];
  const line: Line = {
    id: uuid,
    // A compaction starts a new root, but the conversation goes on from what it summarized.
    parentId: rest.subtype === "compact_boundary" ? (logicalParentUuid ?? undefined) : parentUuid,
    sessionId,
    isSubagent: rest.isSidechain === true || typeof rest.parent_tool_use_id === "string",
    isSummary: rest.isCompactSummary === true,
    isMeta: rest.isMeta === true,
    messages: [],
  };
  // An API error is shown as a reply, but no model wrote it and none is sent it.
  if (rest.isApiErrorMessage === true) return [line];

  const converted = messagesIn(record, type);
  if (!converted) {
    leftOut.unknown(type === ATTACHMENT ? recordOf(rest.attachment).type : type);
    return [{ ...line, isUnknown: true }];
  }
  const { id, model } = recordOf(rest.message);
  const isModelCall = type === "assistant" && stringOf(model) !== "" && model !== NO_MODEL;
  const call = isModelCall && {
    model: stringOf(model),
    ...usageOf(record.at("message").at("usage"), leftOut),
  };
  const messages = converted.map((message, index) => ({
    ...message,
    ...(uuid && index === 0 && { id: uuid }),
    ...timeOf(rest.timestamp),
    ...call,
  }));
  return [{ ...line, replyId: (type === "assistant" && stringOf(id)) || undefined, model, messages }];
}

/** Undefined for a record that may hold something for the model, in a form that we do not know. */
function messagesIn(record: Located, type: string): Message[] | undefined {
  const message = record.at("message");
  if (isChatRole(type))
    return convertEach(
      [message.with({ role: type, content: message.check(messageSchema).content })],
      fromAnthropic,
    );
  if (type !== ATTACHMENT) return isChatRole(message.fields.role) ? undefined : [];
  const queued = queuedPromptOf(record.fields);
  if (queued) return convertEach([record.with({ role: "user", content: queued })], fromAnthropic);
  const content = sentTextOf(record.fields);
  if (content === undefined) return undefined;
  return content ? [{ role: "custom", customType: ATTACHMENT, content }] : [];
}

/** Resuming a session can write its earlier lines again. */
function withoutRepeats(lines: Line[]): Line[] {
  const seen = new Set<string>();
  return lines.filter(({ id }) => id === undefined || (!seen.has(id) && seen.add(id)));
}

/**
 * Claude Code writes the caveat before local commands once, and later commands name it as their parent. That looks
 * like a rewind and is none, so each is made to follow the line above it.
 */
function withCommandsRelinked(lines: Line[]): Line[] {
  const openings = new Set(
    lines.filter(({ isMeta, parentId }) => isMeta || parentId === null).map(({ id }) => id),
  );
  return lines.map((line) => {
    const isCommand = line.messages.some((message) => LOCAL_COMMAND.test(textOf(message)));
    return isCommand && line.parentId && openings.has(line.parentId)
      ? { ...line, parentId: undefined }
      : line;
  });
}

/** The lines with messages on each session's newest branch. A resumed session counts as the one that it continues. */
function branchesOf(lines: Line[]): Line[][] {
  const branches: Line[][] = [];
  let rest = lines;
  for (;;) {
    const last = rest.findLastIndex(({ messages }) => messages.length > 0);
    if (last < 0) return branches;
    const path = activeBranch(rest.slice(0, last + 1));
    const sessions = new Set(path.map(({ sessionId }) => sessionId));
    branches.unshift(withSiblings(path, rest).filter(({ messages }) => messages.length > 0));
    rest = rest.filter(({ sessionId }) => !sessions.has(sessionId));
  }
}

/** Parallel calls fork the tree, so one path misses parts of a reply and some of its results. */
function withSiblings(path: Line[], lines: Line[]): Line[] {
  const onPath = new Set(path);
  const replies = new Set(path.map(({ replyId }) => replyId));
  const answered = new Set(path.flatMap(answeredCalls));
  const awaited = new Set<string>();
  return lines.filter((line) => {
    const isReply = line.replyId !== undefined && replies.has(line.replyId);
    if (isReply)
      for (const { id } of line.messages.flatMap(toolCallsOf)) if (!answered.has(id)) awaited.add(id);
    return onPath.has(line) || isReply || answeredCalls(line).some((id) => awaited.delete(id));
  });
}

function answeredCalls({ messages }: Line): string[] {
  return messages.flatMap((message) => (message.role === "toolResult" ? [message.toolCallId] : []));
}

function toConversation(branch: Line[], leftOut: LeftOut): RecordedConversation {
  const builder = new ConversationBuilder(leftOut);
  const { messages } = builder;
  // The attachments before the first reply, such as the lists of skills and tools, count as the system prompt.
  const systemParts: string[] = [];
  const replyIndexes = new Map<string | undefined, number>();
  let hasReplied = false;

  for (const line of branch) {
    builder.setModel(line.model);
    for (const message of line.messages) {
      const index = replyIndexes.get(line.replyId);
      if (index !== undefined) messages[index] = joinReply(messages[index]!, message);
      else if (line.isSummary) builder.compaction(textOf(message));
      else if (message.role === "custom" && !hasReplied) systemParts.push(textOf(message));
      else {
        hasReplied ||= message.role === "assistant";
        if (line.replyId !== undefined) replyIndexes.set(line.replyId, messages.length);
        builder.add(message);
      }
    }
  }
  const systemPrompt = systemParts.join("\n\n");
  return { ...(systemPrompt && { systemPrompt }), ...builder.build() };
}

/** Each block of a reply has a line of its own; some versions repeat the blocks before it. The last has the final usage. */
function joinReply(reply: Message, more: Message): Message {
  const known = blocksOf(reply);
  const added = blocksOf(more).filter((block) => !known.some((other) => isDeepStrictEqual(block, other)));
  const usage = more.role === "assistant" && more.usage;
  return { ...reply, ...(usage && { usage }), role: "assistant", content: [...known, ...added] } as Message;
}
