import type { AgentMessage, Message } from "./messages.js";
import type { Llm } from "./runtime.js";

export interface Logger {
  debug?(message: string): void;
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

export interface TokenCounter {
  countText: (text: string) => number;
  /** What the message costs in a prompt. Remembered for a frozen message. */
  countMessage: (message: Message) => number;
}

/** Sets `key` to a JSON value; an `undefined` value deletes it. */
export interface StorageChange {
  key: string;
  value: unknown;
}

export interface StorageQuery {
  prefix?: string;
  after?: string;
  limit?: number;
}

/** An engine's own keys and JSON values. Treat what it returns as read-only. */
export interface EngineStorage {
  get(key: string): Promise<unknown>;
  /** In code point order of the keys. */
  list(query?: StorageQuery): Promise<{ key: string; value: unknown }[]>;
  /** All or nothing. Returns false, and writes nothing, if the key `unlessExists` is there. */
  write(changes: StorageChange[], options?: { unlessExists?: string }): Promise<boolean>;
}

export interface LoggedMessage {
  /** Its sequence number in the log. These only grow, and have gaps. */
  seq: number;
  message: AgentMessage & { id: string };
}

export interface TranscriptPage {
  entries: (LoggedMessage & { turn: "committed" | "failed" | "open" })[];
  /** Pass it as `after` to go on, also later. */
  cursor: number;
  hasMore: boolean;
}

/** The session's original messages, compacted ones included. */
export interface TranscriptReader {
  /** The highest `seq` in use. */
  readonly head: number;
  /** Inclusive ranges of `seq`s that were left behind when the conversation branched. */
  readonly abandoned: readonly (readonly [number, number])[];
  /** A page of the current branch. It stops before the current turn unless `includeCurrentTurn` is set. */
  read(query?: { after?: number; limit?: number; includeCurrentTurn?: boolean }): Promise<TranscriptPage>;
  /** The messages with these `seq`s, in log order. */
  get(seqs: readonly number[]): Promise<LoggedMessage[]>;
  /** The `seq` of a message of the active history. A summary or a pending message has none. */
  seqOf(message: Message): number | undefined;
}

export interface MemoryNote {
  text: string;
  source?: string;
  timestamp?: number;
  /** The `seq` of the message that it quotes, in the session that `source` names. */
  seq?: number;
}

/** Give a note's `source` and `seq` back with it: by them the host leaves out what a user has rewound. */
export interface MemoryHit extends MemoryNote {
  score?: number;
}

export interface CompactionRequest {
  /** During `assemble`: compact now and assemble again, because this prompt cannot wait. */
  urgent?: boolean;
  force?: boolean;
  compactionTarget?: "budget" | "threshold";
  customInstructions?: string;
}

/** What the host does for an engine, bound to the session of the current call. */
export interface HostServices extends TokenCounter {
  readonly sessionKey: string;
  /** The user or tenant, where the host named one. */
  readonly scope: string | undefined;
  /** An `error` also shows in the host's health and in the next report. */
  readonly logger: Logger;
  /** The host's model, if it has one, in any call and in tools. A prompt waits for what `assemble` asks of it. */
  readonly llm?: Llm;
  /** This engine's state for this session. */
  readonly storage: EngineStorage;
  /**
   * This engine's state for every session of the scope; a row goes when the session that wrote it is
   * deleted. A session with no scope shares with no other.
   */
  readonly scopeStorage: EngineStorage;
  readonly transcript: TranscriptReader;
  /** Changes when the log moved without this process's turns: another process, a branch, an undo. */
  readonly revision: number;
  /** How long this call may still take. Infinity where it has no deadline. */
  timeLeftMs(): number;
  /** A value kept in memory while the session is open, and freed with it. */
  sessionCache<T>(name: string, create: () => T): T;
  /** Queues a `compact` that the host runs, bounds and reports. Requests that meet are merged. */
  requestCompaction(request?: CompactionRequest): void;
  /** Says that the engine did less than it should. It becomes an event and a line of the next report. */
  reportDegraded(reason: string): void;
  /** Only during `assemble`. Empty where the memory slot is. */
  searchMemory(query: string, options?: { limit?: number }): Promise<MemoryHit[]>;
  /** Only during `compact`. */
  writeMemory(notes: MemoryNote[]): Promise<void>;
}
