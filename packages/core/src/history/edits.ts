import { randomUUID } from "node:crypto";
import type { MaintenanceResult, Message, TranscriptRewriteRequest } from "@ctxengine/plugin-sdk";
import { endsTurn, isFailedReply, mapPaced, pairedIndexes } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../errors.js";
import { admitMessage } from "../frozen.js";
import type { MessageEntry, SeqRange } from "../store/entries.js";
import type { ActiveHistory } from "./active.js";
import type { Draft, LogWriter } from "./log-writer.js";
import { findMessage, readAbandoned, readBranch, type StoredMessage } from "./read.js";

/** How far from a pinned message its call or results are looked for. */
const ROUND_REACH = 256;

export interface NewMessage {
  message: StoredMessage;
  /** Whether the caller chose the id, which the log may then hold already. */
  named: boolean;
}

function admitNew(value: Message, path: string): NewMessage {
  const message = admitMessage(value, path);
  const named = message.id !== undefined;
  return {
    named,
    message: (named ? message : Object.freeze({ id: randomUUID(), ...message })) as StoredMessage,
  };
}

export function admitNewMessages(input: Message | readonly Message[]): NewMessage[] {
  if (!Array.isArray(input)) return [admitNew(input as Message, "message")];
  return input.map((value, index) => admitNew(value, `messages[${index}]`));
}

/** For a history that is too long to copy at once. */
export function admitImport(input: readonly Message[]): Promise<NewMessage[]> {
  return mapPaced([...input], (value, index) => admitNew(value, `messages[${index}]`));
}

/** For messages whose ids are known not to be in the log. */
export async function admitListed(input: readonly Message[]): Promise<NewMessage[]> {
  return (await admitImport(input)).map(({ message }) => ({ message, named: false }));
}

/** Leaves out messages that the log or the batch already holds. */
export async function unknownMessages(writer: LogWriter, batch: NewMessage[]): Promise<StoredMessage[]> {
  const { active, log } = writer;
  const fresh = batch.filter(({ message, named }) => !named || !active.find(message.id));
  const named = fresh.filter(({ named }) => named).map(({ message }) => message.id);
  if (named.length === 0) return fresh.map(({ message }) => message);
  const allActive = !active.checkpoint && active.abandoned.length === 0;
  const known = new Set(allActive ? [] : (await log.find(named)).map((entry) => entry.id));
  return fresh
    .filter(({ message: { id }, named }) => !named || (!known.has(id) && known.add(id)))
    .map(({ message }) => message);
}

/** The messages' entries, with the end of a turn wherever a user message follows a finished reply. */
export function draftMessages(
  active: ActiveHistory,
  messages: StoredMessage[],
  promptHashOf: (message: Message, index: number) => string | undefined,
): Draft[] {
  const drafts: Draft[] = [];
  let previous = active.items.at(-1)?.message;
  let firstSeq = active.turnFirstSeq;
  for (const [index, message] of messages.entries()) {
    if (firstSeq !== undefined && message.role === "user" && endsTurn(previous)) {
      drafts.push({ type: "turn", status: isFailedReply(previous) ? "failed" : "committed", firstSeq });
      firstSeq = undefined;
    }
    const promptHash = promptHashOf(message, index);
    drafts.push(promptHash ? { type: "message", message, promptHash } : { type: "message", message });
    firstSeq ??= active.head.seq + drafts.length;
    previous = message;
  }
  return drafts;
}

async function findOnBranch(writer: LogWriter, id: string): Promise<Pick<MessageEntry, "seq">> {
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
      after: Math.max(0, seq - ROUND_REACH),
      before: seq + ROUND_REACH,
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

/** Where the branch that ends at a message is left: after its turn's end and its compactions. Undefined if nothing follows. */
async function forkPoint(writer: LogWriter, after: number): Promise<number | undefined> {
  let toSeq = after;
  for await (const entry of readBranch(writer, after)) {
    if (entry.type === "message" || (entry.type === "branch" && entry.drops)) return toSeq;
    if (entry.type !== "branch") toSeq = entry.seq;
  }
  return undefined;
}

export async function rewind(writer: LogWriter, id: string | null): Promise<void> {
  await writer.write(async (active) => {
    const toSeq = await forkPoint(writer, id === null ? 0 : (await findOnBranch(writer, id)).seq);
    if (toSeq === undefined) return [];
    const earlier = active.abandoned.filter(([from]) => from <= toSeq);
    // What a sliding window has dropped since comes back.
    const mayHaveDropped = earlier.length > 0 && !active.onlyGrewSince(toSeq);
    const abandoned: SeqRange[] = [
      ...(mayHaveDropped ? await readAbandoned(writer.log, undefined, toSeq + 1) : earlier),
      [toSeq + 1, active.head.seq],
    ];
    const pins = [...active.pins].flatMap(([pinId, seqs]): [string, number[]][] => {
      const stays = (active.find(pinId)?.seq ?? Infinity) <= toSeq;
      return stays ? [[pinId, seqs.filter((seq) => seq <= toSeq)]] : [];
    });
    return [{ type: "branch", toSeq, abandoned, pins }];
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

export function admitRewrite({
  replacements,
}: TranscriptRewriteRequest): { entryId: string; message: Message }[] {
  return replacements.map(({ entryId, message }, index) => ({
    entryId,
    message: admitMessage({ ...message, id: entryId }, `replacements[${index}].message`),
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
