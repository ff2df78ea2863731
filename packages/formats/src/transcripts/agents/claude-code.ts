import { isDeepStrictEqual } from "node:util";
import { blocksOf, textOf, toolCallsOf, type Message } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { recordOf, stringOf, type Wire } from "../../codec/json.js";
import { fromAnthropic } from "../../shapes/anthropic.js";
import { activeBranch, mainModel, timeOf, type TreeEntry } from "../branch.js";
import { usageOf } from "../builder.js";
import { convertEach, type Located } from "../located.js";
import {
  EARLIER_COMPACTIONS,
  NOT_SENT,
  type LeftOut,
  type Reader,
  type RecordedConversation,
  type RecordedMessage,
} from "../transcript.js";
import { queuedPromptOf, sentTextOf } from "./claude-attachments.js";

const lineSchema = z.looseObject({
  type: z.string(),
  uuid: z.string().optional(),
  parentUuid: z.string().nullish(),
  logicalParentUuid: z.string().nullish(),
  sessionId: z.string().optional(),
});
const spokenSchema = z.looseObject({
  id: z.string().optional(),
  content: z.union([z.string(), z.array(z.unknown())], { error: "expected a string or an array of blocks" }),
});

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

function isSpoken(type: unknown): type is "user" | "assistant" {
  return type === "user" || type === "assistant";
}

/** Claude Code's session files, and the `stream-json` output that has the same lines. */
export const claudeCode: Reader = {
  format: "claude-code",
  claims: (records) =>
    records.some(({ fields }) => isSpoken(fields.type) && "content" in recordOf(fields.message)),
  read: readClaudeCode,
};

function readClaudeCode(records: Located[], leftOut: LeftOut): RecordedConversation[] {
  const written = records.flatMap((record) => readLine(record, leftOut));
  const lines = withCommandsInPlace(withoutRepeats(written));
  const main = lines.filter(({ isSubagent }) => !isSubagent);
  // A subagent's own file has nothing else.
  const read = countSpoken(main) > 0 ? main : lines;
  const branches = branchesOf(read);
  const summaries = branches.flatMap((branch) => branch.slice(1)).filter(({ isSummary }) => isSummary);
  leftOut.add("lines of subagents", countSpoken(lines) - countSpoken(read));
  leftOut.add("lines on abandoned branches", countSpoken(read) - countSpoken(branches.flat()));
  leftOut.add(EARLIER_COMPACTIONS, summaries.length);
  leftOut.add("lines that were written twice", countSpoken(written) - countSpoken(lines));
  leftOut.add(
    NOT_SENT,
    records.length - countSpoken(written) - written.filter(({ isUnknown }) => isUnknown).length,
  );
  return branches.map(toConversation);
}

function countSpoken(lines: Line[]): number {
  return lines.filter(({ messages }) => messages.length > 0).length;
}

function readLine(record: Located, leftOut: LeftOut): Line[] {
  const { type, uuid, parentUuid, logicalParentUuid, sessionId, ...rest } = record.check(lineSchema);
  if (!isSpoken(type) && type !== ATTACHMENT && uuid === undefined) return [];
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

  const said = messagesIn(record, type);
  if (!said) {
    leftOut.unknown(type === ATTACHMENT ? recordOf(rest.attachment).type : type);
    return [{ ...line, isUnknown: true }];
  }
  const { id, model, usage } = recordOf(rest.message);
  const call = type === "assistant" ? callOf(stringOf(model), recordOf(usage)) : {};
  const messages = said.map((message, index) => ({
    ...message,
    ...(uuid && index === 0 && { id: uuid }),
    ...timeOf(rest.timestamp),
    ...call,
  }));
  return [{ ...line, replyId: (type === "assistant" && stringOf(id)) || undefined, model, messages }];
}

/** Undefined for a record that may hold something for the model, in a form that we do not know. */
function messagesIn(record: Located, type: string): Message[] | undefined {
  const spoken = record.at("message");
  if (isSpoken(type))
    return convertEach(
      [spoken.with({ role: type, content: spoken.check(spokenSchema).content })],
      fromAnthropic,
    );
  if (type !== ATTACHMENT) return isSpoken(spoken.fields.role) ? undefined : [];
  const queued = queuedPromptOf(record.fields);
  if (queued) return convertEach([record.with({ role: "user", content: queued })], fromAnthropic);
  const content = sentTextOf(record.fields);
  if (content === undefined) return undefined;
  return content ? [{ role: "custom", customType: ATTACHMENT, content }] : [];
}

function callOf(model: string, usage: Wire): object {
  if (!model || model === NO_MODEL) return {};
  const billed = usageOf({
    input: usage.input_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    cacheWrite1h: recordOf(usage.cache_creation).ephemeral_1h_input_tokens,
    output: usage.output_tokens,
  });
  return { model, ...billed };
}

/** Resuming a session can write its earlier lines again. */
function withoutRepeats(lines: Line[]): Line[] {
  const seen = new Set<string>();
  return lines.filter(({ id }) => id === undefined || (!seen.has(id) && seen.add(id)));
}

/**
 * The caveat before local commands is written once, and later commands name it as their parent.
 * They took nothing back, so each follows the line above it.
 */
function withCommandsInPlace(lines: Line[]): Line[] {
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

/** The spoken lines of each session's newest branch. A resumed session goes with the one it continues. */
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

function toConversation(branch: Line[]): RecordedConversation {
  const messages: RecordedMessage[] = [];
  // The attachments that open a session, such as its lists of skills and tools, stand for all of it.
  const standing: string[] = [];
  let hasReplied = false;
  let isCompacted = false;
  const replyPlaces = new Map<string | undefined, number>();
  const toolNames = new Map<string, string>();

  for (const { replyId, isSummary, messages: said } of branch) {
    for (const message of said) {
      for (const { id, name } of toolCallsOf(message)) toolNames.set(id, name);
      const place = replyPlaces.get(replyId);
      if (place !== undefined) {
        messages[place] = joinReply(messages[place]!, message);
      } else if (isSummary) {
        isCompacted = messages.length > 0;
        if (!isCompacted) messages.push({ role: "compactionSummary", summary: textOf(message) });
      } else if (message.role === "custom" && !hasReplied) {
        standing.push(textOf(message));
      } else {
        const isReply = message.role === "assistant";
        hasReplied ||= isReply;
        if (replyId !== undefined) replyPlaces.set(replyId, messages.length);
        const toolName = message.role === "toolResult" && toolNames.get(message.toolCallId);
        messages.push({
          ...message,
          ...(toolName && { toolName }),
          ...(isReply && isCompacted && { afterCompaction: true }),
        });
        isCompacted &&= !isReply;
      }
    }
  }
  const systemPrompt = standing.join("\n\n");
  return { ...(systemPrompt && { systemPrompt }), ...mainModel(branch.map(({ model }) => model)), messages };
}

/** Each block of a reply has a line of its own; some versions repeat the blocks before it. The last has the final usage. */
function joinReply(reply: Message, more: Message): Message {
  const known = blocksOf(reply);
  const added = blocksOf(more).filter((block) => !known.some((other) => isDeepStrictEqual(block, other)));
  const usage = more.role === "assistant" && more.usage;
  return { ...reply, ...(usage && { usage }), role: "assistant", content: [...known, ...added] } as Message;
}
