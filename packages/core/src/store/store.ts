import type { StorageChange, StorageQuery } from "@ctxengine/plugin-sdk";
import type { LogEntry } from "./entries.js";

export interface LogQuery {
  /** Only entries with a greater `seq`. */
  after?: number;
  /** Only entries with a smaller `seq`. */
  before?: number;
  limit?: number;
  /** Take the last `limit` entries of the range, not the first. */
  fromEnd?: boolean;
}

export interface StateWriteOptions {
  /** Write nothing, and return false, if this key is there. */
  unlessExists?: string;
}

/** Keys and JSON values. A key is any string; keys are in code point order. */
export interface StateReader {
  get(key: string): Promise<unknown>;
  list(query?: StorageQuery): Promise<{ key: string; value: unknown }[]>;
}

/** The sole right to write to a session. Once it is lost or released, writes fail with `LEASE_LOST`. */
export interface Lease {
  /**
   * Appends all of the entries or none, durably. The first must have the `seq` after the log's last,
   * else it fails with `STORE_CONFLICT`.
   */
  append(entries: readonly LogEntry[]): Promise<void>;
  /** Applies all of the changes or none, durably. */
  writeState(changes: readonly StorageChange[], options?: StateWriteOptions): Promise<boolean>;
  release(): Promise<void>;
}

/** Stored data that could not be read and was set aside. */
export interface Damage {
  place: string;
  reason: string;
  setAsideAt?: string;
}

export interface DamageOptions {
  /** Default: a process warning. */
  onDamage?: (damage: Damage) => void;
}

/** One session. Reads need no lease and see every write that was acknowledged, by any process. */
export interface SessionLog {
  /** In ascending `seq`. It costs by what it returns, not by the length of the log. */
  read(query?: LogQuery): Promise<LogEntry[]>;
  /** The entries with these `seq`s, in ascending order. */
  get(seqs: readonly number[]): Promise<LogEntry[]>;
  /** The entries with these ids, in ascending `seq`. */
  find(ids: readonly string[]): Promise<LogEntry[]>;
  /** Engines' storage and delivery cursors. */
  readonly state: StateReader;
  /** Waits for the holder up to `waitMs`, then fails with `SESSION_BUSY`. The store keeps the lease alive. */
  acquire(options: { waitMs: number; signal?: AbortSignal }): Promise<Lease>;
  /** The file that the next entry goes to, as of the last read or write, where the store has files. */
  file?(): string;
  /** Frees what the handle holds in memory. */
  close(): Promise<void>;
}

/** State that the sessions of one scope share. */
export interface ScopeState extends StateReader {
  /** Each row is deleted with `owner`, the session that last wrote it. */
  write(owner: string, changes: readonly StorageChange[], options?: StateWriteOptions): Promise<boolean>;
}

export interface StoredSession {
  sessionKey: string;
  /** The last `seq`. */
  entries: number;
  /** The `timestamp` of the last entry. */
  updatedAt: number;
}

export interface SessionQuery extends DamageOptions {
  after?: string;
  limit?: number;
  /** Only the sessions whose state has this value, and of those also the ones with no entry. */
  having?: { key: string; value: string };
}

export interface ContextStore {
  /** Creates nothing: a session exists from its first entry. Any string is a valid key. */
  open(sessionKey: string, options?: DamageOptions): SessionLog;
  scopeState(scope: string, options?: DamageOptions): ScopeState;
  /** The scope rows that the session wrote last. */
  ownedScopeKeys(sessionKey: string): Promise<{ scope: string; key: string }[]>;
  /** The sessions that have an entry, in a stable order; `after` is the last key of the page before. */
  list(query?: SessionQuery): Promise<StoredSession[]>;
  /**
   * Deletes the log, the state and the scope rows that the session owns, and ends any lease on it.
   * False if there was no session.
   */
  delete(sessionKey: string): Promise<boolean>;
  /** Removes whatever names a scope once its sessions are deleted, such as a folder. */
  deleteScope?(scope: string): Promise<void>;
  /** Lets go of connections and files. A host calls it on disposal; a later use opens them again. */
  close(): Promise<void>;
}
