import type { LoggedMessage, Message, TranscriptPage } from "@ctxengine/plugin-sdk";
import { deepFreeze } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../errors.js";
import type { LogEntry, MessageEntry, SeqRange, TurnEntry } from "../store/entries.js";
import type { LogQuery, SessionLog } from "../store/store.js";
import { type ActiveHistory, isInRanges } from "./active.js";
import type { LogWriter } from "./log-writer.js";
import { rewritten, viewOf } from "./view.js";

const FIRST_PAGE = 64;
const MAX_PAGE = 2_048;

export interface HistoryQuery {
  /** A message's id. */
  after?: string;
  limit?: number;
  /** Take the last `limit` messages, not the first. */
  fromEnd?: boolean;
  /** `current` leaves out what `rewind` left behind. Default `all`. */
  branch?: "all" | "current";
}

export type StoredMessage = Message & { id: string };

/** A range of the log in pages that grow from `firstPage`. With `fromEnd`, the newest entry comes first. */
export async function* readEntries(
  log: SessionLog,
  { after, before, fromEnd }: Omit<LogQuery, "limit">,
  firstPage = MAX_PAGE,
): AsyncGenerator<LogEntry> {
  for (let wanted = firstPage; ; wanted *= 8) {
    const limit = Math.min(wanted, MAX_PAGE);
    const page = await log.read({ after, before, limit, fromEnd });
    for (const entry of fromEnd ? page.toReversed() : page) yield entry;
    if (page.length < limit) return;
    if (fromEnd) before = page[0]!.seq;
    else after = page.at(-1)!.seq;
  }
}

export async function findMessage(log: SessionLog, id: string): Promise<MessageEntry> {
  const [entry] = typeof id === "string" ? await log.find([id]) : [];
  if (entry?.type === "message") return entry;
  throw new ContextError("MESSAGE_NOT_FOUND", `The session has no message "${id}".`);
}

/** The entries of the current branch after a `seq`, up to the head as it is now. */
export async function* readBranch(writer: LogWriter, after: number): AsyncGenerator<LogEntry> {
  const { active } = writer;
  const head = active.head.seq;
  for (let limit = FIRST_PAGE; after < head; limit = Math.min(limit * 2, MAX_PAGE)) {
    after = active.abandoned.findLast(([from, to]) => from <= after + 1 && after < to)?.[1] ?? after;
    const page = await writer.readAfter(after, limit);
    if (page.length === 0) return;
    for (const entry of page) if (entry.seq <= head && !active.isAbandoned(entry.seq)) yield entry;
    after = page.at(-1)!.seq;
  }
}

/** A logged message as engines get it; the active history's own object where it has that one. */
export function loggedMessage(writer: LogWriter, entry: MessageEntry): LoggedMessage {
  const item = writer.active.find(entry.id);
  const { seq, timestamp } = entry;
  const view =
    item && item.rewriteSeq === undefined && !item.differs
      ? item.view
      : viewOf(rewritten({ message: deepFreeze(entry.message), seq }, timestamp, writer.rewriter), timestamp);
  return { seq, message: view as LoggedMessage["message"] };
}

/** A page of the messages before `beforeSeq`, each with the outcome of its turn. */
export async function readTranscript(
  writer: LogWriter,
  after: number,
  limit: number,
  beforeSeq: number,
): Promise<TranscriptPage> {
  const entries: TranscriptPage["entries"] = [];
  const { turnFirstSeq = Infinity, head } = writer.active;
  let settled = 0;
  let hasMore = false;
  for await (const entry of readBranch(writer, after)) {
    if (entry.type === "turn") {
      for (; settled < entries.length; settled++) entries[settled]!.turn = entry.status;
    } else if (entry.type === "message") {
      if (entries.length < limit && entry.seq < beforeSeq) {
        entries.push({ ...loggedMessage(writer, entry), turn: "open" });
        continue;
      }
      hasMore ||= entry.seq < beforeSeq;
      // A page that ends inside a turn reads on to learn how that turn ended.
      if (settled === entries.length || entry.seq >= turnFirstSeq) break;
    }
  }
  const cursor = hasMore ? entries.at(-1)!.seq : Math.max(after, Math.min(beforeSeq - 1, head.seq));
  return { entries, cursor, hasMore };
}

/** Reads from the store alone, so it needs no lease and sees other hosts' writes. */
export async function readHistory(
  log: SessionLog,
  { after: afterId, limit = Infinity, fromEnd = false }: HistoryQuery,
  skipped: readonly SeqRange[],
): Promise<StoredMessage[]> {
  if (!(limit >= 0)) throw new ContextError("CONFIG_INVALID", "history: limit must be zero or more.");
  const after = afterId === undefined ? 0 : (await findMessage(log, afterId)).seq;
  const messages: StoredMessage[] = [];
  for await (const entry of readEntries(log, { after, fromEnd }, Math.ceil(limit) + FIRST_PAGE)) {
    if (messages.length >= limit) break;
    if (entry.type === "message" && !isInRanges(skipped, entry.seq)) messages.push(deepFreeze(entry.message));
  }
  return fromEnd ? messages.reverse() : messages;
}

/** The ranges that the session has left behind by now, or `before` a `seq`. What was `known` as of some entry spares reading up to it. */
export async function readAbandoned(
  log: SessionLog,
  known?: Pick<ActiveHistory, "head" | "abandoned">,
  before?: number,
): Promise<readonly SeqRange[]> {
  for await (const entry of readEntries(log, { before, fromEnd: true }, 1)) {
    if (entry.type === "branch" || entry.type === "compaction") return entry.abandoned;
    if (entry.id === known?.head.id && entry.seq === known.head.seq) return known.abandoned;
  }
  return [];
}

export async function messagesOfTurn(writer: LogWriter, turn: TurnEntry): Promise<MessageEntry[]> {
  const messages: MessageEntry[] = [];
  for await (const entry of readBranch(writer, turn.firstSeq - 1)) {
    if (entry.seq >= turn.seq) break;
    if (entry.type === "message") messages.push(entry);
  }
  return messages;
}
