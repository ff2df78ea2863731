import type { Message } from "@ctxengine/plugin-sdk";

/** An inclusive range of `seq`. */
export type SeqRange = readonly [number, number];

interface EntryBase {
  /** 1 for a session's first entry, then one more each. */
  seq: number;
  /** Unique in the session. A message's entry has the message's id. */
  id: string;
  /** The entry before it on its branch. */
  parentId: string | null;
  /** Epoch milliseconds. */
  timestamp: number;
}

export interface MessageEntry extends EntryBase {
  type: "message";
  message: Message & { id: string };
  /** For a reply with signed thinking: a hash of the prompt that it answered. */
  promptHash?: string;
}

/** Ends a turn. The committed turns past an engine's delivery cursor are that engine's outbox. */
export interface TurnEntry extends EntryBase {
  type: "turn";
  status: "committed" | "failed";
  firstSeq: number;
  isHeartbeat?: boolean;
}

/** Also a checkpoint: with it, a session opens without reading anything before `firstKeptSeq` but `carriedSeqs`. */
export interface CompactionEntry extends EntryBase {
  type: "compaction";
  engine: string;
  summary?: string;
  details?: unknown;
  firstKeptEntryId: string;
  firstKeptSeq: number;
  tokensBefore: number;
  tokensAfter: number;
  /** The budget that called for it. A much larger one takes it back. Absent if the user asked for it. */
  madeFor?: { model?: string; tokens: number; configured: number };
  /** The session's id from here on. */
  sessionId: string;
  /** Set where the engine named a successor file of its own. */
  sessionFile?: string;
  /** Set when `sessionId` is new: a store with files starts the successor file with this entry. */
  rotates?: boolean;
  /** Older entries that stay in the view: pinned messages, the latest request, and their rewrites. */
  carriedSeqs: number[];
  /** For each pinned message, its id and the `seq` of each message that must stay with it. */
  pins: [string, number[]][];
  /** Where the turn that was open began. */
  turnFirstSeq?: number;
  abandoned: SeqRange[];
}

export interface PinEntry extends EntryBase {
  type: "pin";
  targetId: string;
  pinned: boolean;
  /** The message, and the call and results that belong with it. */
  seqs: number[];
}

export interface RewriteEntry extends EntryBase {
  type: "rewrite";
  replacements: { entryId: string; message: Message }[];
}

/** The conversation goes on from `toSeq`; 0 is its start. */
export interface BranchEntry extends EntryBase {
  type: "branch";
  toSeq: number;
  /** Every range left behind so far, this one included. */
  abandoned: SeqRange[];
  /** The pins that hold from here on, as in a compaction. */
  pins: [string, number[]][];
  /** The branch goes on where it stood, less older messages that have left a caller's sliding window. */
  drops?: true;
}

/** Takes back the compaction at `targetSeq`. */
export interface UndoEntry extends EntryBase {
  type: "undo";
  targetSeq: number;
}

export type LogEntry =
  MessageEntry | TurnEntry | CompactionEntry | PinEntry | RewriteEntry | BranchEntry | UndoEntry;
