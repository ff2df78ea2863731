import { randomUUID } from "node:crypto";
import type { MaintenanceResult, Message, TranscriptRewriteRequest } from "@ctxengine/plugin-sdk";
import { endsTurn, isFailedReply, mapPaced, pairedIndexes } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../errors.js";
import { parseMessage } from "../frozen.js";
import type { MessageEntry } from "../store/entries.js";
import type { ActiveHistory } from "./active.js";
import type { Draft, LogWriter } from "./log-writer.js";
import { findMessage, type StoredMessage } from "./read.js";

/** How many entries on each side of a pinned message are searched for its call or results. */
const ROUND_SEARCH_ENTRIES = 256;

export interface NewMessage {
  message: StoredMessage;
  /** The caller chose the id, so the log may hold it already. */
  hasOwnId: boolean;
}

function parseNewMessage(value: Message, path: string): NewMessage {
  const message = parseMessage(value, path);
  const hasOwnId = message.id !== undefined;
  return {
    hasOwnId,
    message: (hasOwnId ? message : Object.freeze({ id: randomUUID(), ...message })) as StoredMessage,
  };
}

export function parseNewMessages(input: Message | readonly Message[]): NewMessage[] {
  if (!Array.isArray(input)) return [parseNewMessage(input as Message, "message")];
  return input.map((value, index) => parseNewMessage(value, `messages[${index}]`));
}

/** For a history that is too long to copy at once. */
export function parseImport(input: readonly Message[]): Promise<NewMessage[]> {
  return mapPaced([...input], (value, index) => parseNewMessage(value, `messages[${index}]`));
}

/** For messages whose ids are known not to be in the log. */
export async function parseUnstored(input: readonly Message[]): Promise<NewMessage[]> {
  return (await parseImport(input)).map(({ message }) => ({ message, hasOwnId: false }));
}

/** Leaves out messages that the log or the batch already holds. */
export async function unknownMessages(writer: LogWriter, batch: NewMessage[]): Promise<StoredMessage[]> {
  const { active, log } = writer;
  const fresh = batch.filter(({ message, hasOwnId }) => !hasOwnId || !active.find(message.id));
  const ownIds = fresh.filter(({ hasOwnId }) => hasOwnId).map(({ message }) => message.id);
  if (ownIds.length === 0) return fresh.map(({ message }) => message);
  const allActive = !active.checkpoint && active.abandoned.length === 0;
  const known = new Set(allActive ? [] : (await log.find(ownIds)).map((entry) => entry.id));
  return fresh
    .filter(({ message: { id }, hasOwnId }) => !hasOwnId || (!known.has(id) && known.add(id)))
    .map(({ message }) => message);
}

/** The messages' entries, with the end of a turn wherever a user message follows a finished reply. */
export function draftMessages(
  active: ActiveHistory,
  messages: StoredMessage[],
  promptHashOf: (message: Message) => string | undefined,
): Draft[] {
  const drafts: Draft[] = [];
  let previous = active.items.at(-1)?.message;
  let firstSeq = active.turnFirstSeq;
  for (const message of messages) {
    if (firstSeq !== undefined && message.role === "user" && endsTurn(previous)) {
      drafts.push({ type: "turn", status: isFailedReply(previous) ? "failed" : "committed", firstSeq });
      firstSeq = undefined;
    }
    const promptHash = promptHashOf(message);
    drafts.push(promptHash ? { type: "message", message, promptHash } : { type: "message", message });
    firstSeq ??= active.head.seq + drafts.length;
    previous = message;
  }
  return drafts;
}

export async function findOnBranch(writer: LogWriter, id: string): Promise<Pick<MessageEntry, "seq">> {
  const entry = writer.active.find(id) ?? (await findMessage(writer.log, id));
  if (!writer.active.isAbandoned(entry.seq)) return entry;
  throw new ContextError("MESSAGE_NOT_FOUND", `Message "${id}" is on a branch that was left.`);
}

export async function setPin(writer: LogWriter, targetId: string, pinned: boolean): Promise<void> {
  await writer.write(async (active) => {
    const { seq } = await findOnBranch(writer, targetId);
    if (active.pins.has(targetId) === pinned) return [];
    if (!pinned) return [{ type: "pin", targetId, pinned, seqs: [] }];

    const around = await writer.log.read({
      after: Math.max(0, seq - ROUND_SEARCH_ENTRIES),
      before: seq + ROUND_SEARCH_ENTRIES,
    });
    const near = around
      .filter((entry) => entry.type === "message")
      .filter((entry) => !active.isAbandoned(entry.seq));
    const round = pairedIndexes(
      near.map((entry) => entry.message),
      near.findIndex((entry) => entry.seq === seq),
    );
    return [{ type: "pin", targetId, pinned, seqs: round.map((index) => near[index]!.seq) }];
  });
}

export async function undoCompaction(writer: LogWriter): Promise<boolean> {
  const written = await writer.write(({ checkpoint }) =>
    checkpoint ? [{ type: "undo", targetSeq: checkpoint.seq }] : [],
  );
  return written.length > 0;
}

/** Undoes the compactions with these `seq`s. */
export async function undoCompactionsAt(writer: LogWriter, seqs: readonly number[]): Promise<void> {
  await writer.write(() => seqs.toReversed().map((targetSeq) => ({ type: "undo", targetSeq })));
}

export function parseReplacements({
  replacements,
}: TranscriptRewriteRequest): { entryId: string; message: Message }[] {
  return replacements.map(({ entryId, message }, index) => ({
    entryId,
    message: parseMessage({ ...message, id: entryId }, `replacements[${index}].message`),
  }));
}

/** One entry, so all or none. `check` may refuse it by throwing. */
export async function rewrite(
  writer: LogWriter,
  replacements: { entryId: string; message: Message }[],
  check: () => void,
): Promise<MaintenanceResult> {
  const bytes = (message: Message): number => Buffer.byteLength(JSON.stringify(message));
  let bytesFreed = 0;
  let inView = replacements;
  await writer.write(async (active) => {
    // An engine cannot know what a compaction or a rewind has just taken out of the view.
    const absent = replacements.map(({ entryId }) => entryId).filter((id) => !active.find(id));
    const gone = new Set(absent.length > 0 ? (await writer.log.find(absent)).map(({ id }) => id) : []);
    inView = replacements.filter(({ entryId }) => !gone.has(entryId));
    check();
    for (const { entryId, message } of inView) {
      const item = active.find(entryId);
      if (item?.message.role !== message.role) {
        const problem = `the active history has no ${message.role} message "${entryId}"`;
        throw new ContextError("MESSAGE_NOT_FOUND", `Nothing was rewritten: ${problem}.`);
      }
      bytesFreed += bytes(item.view) - bytes(message);
    }
    return inView.length > 0 ? [{ type: "rewrite", replacements: inView }] : [];
  });
  return { changed: inView.length > 0, bytesFreed: Math.max(0, bytesFreed), rewrittenEntries: inView.length };
}
