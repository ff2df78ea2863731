import { randomUUID } from "node:crypto";
import type { StorageChange } from "@ctxengine/plugin-sdk";
import { endsTurn, mapPaced, Queue } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../errors.js";
import { sizeOf } from "../frozen.js";
import type { LogEntry } from "../store/entries.js";
import type { Lease, SessionLog, StateWriteOptions } from "../store/store.js";
import { ActiveHistory } from "./active.js";
import { LeaseKeeper } from "./lease-keeper.js";
import { loadActiveHistory } from "./load.js";
import type { Rewriter } from "./view.js";

type WithoutPosition<Entry> = Entry extends LogEntry
  ? Omit<Entry, "seq" | "id" | "parentId" | "timestamp">
  : never;
export type Draft = WithoutPosition<LogEntry>;

/** Between the steps of a turn the lease is kept, so that another host's turn does not come between them. */
const MID_TURN_LINGER_MS = 2_000;
const FINISHED_REPLY_LINGER_MS = 50;
/** Delivery reads back what was just written; this many entries spare it a trip to the store. */
const RECENT_ENTRIES = 128;
const RECENT_BYTES = 2 ** 20;
/** A write of more entries than this yields to the event loop. */
export const LONG_BATCH = 1_000;

interface LogWriterOptions {
  sessionKey: string;
  leaseMs: number;
  now(): number;
  rewriter?: Rewriter;
  onError(error: unknown): void;
  check(): void;
  /** False while state must not be stored. */
  mayStoreState(): boolean;
  /** With a new lease, if another host may have written meanwhile. A rejection refuses the lease. */
  onChanged(change: "appended" | "deleted"): Promise<void>;
}

/** A session's log with its active history kept in step: ordered writes under a lease. */
export class LogWriter {
  active: ActiveHistory;
  readonly rewriter: Rewriter | undefined;
  revision = 0;
  /** From an id in a caller's list to the message that is stored for it under another id. */
  readonly aliases = new Map<string, { id: string; seq: number }>();
  /** Runs after each reload, to put a caller's listed messages back in the place of the stored ones. */
  onLoad: ((active: ActiveHistory) => void) | undefined;
  private recent: LogEntry[] = [];
  private recentSize = 0;
  private stale = false;
  private readonly writes = new Queue();
  private readonly keeper: LeaseKeeper;
  private leaseMs: number;

  constructor(
    readonly log: SessionLog,
    private readonly options: LogWriterOptions,
  ) {
    this.rewriter = options.rewriter;
    this.active = new ActiveHistory(this.rewriter);
    this.leaseMs = options.leaseMs;
    this.keeper = new LeaseKeeper({
      acquire: () => this.acquire(),
      check: () => options.check(),
      lingerMs: () => this.lingerMs(),
      onError: (error) => options.onError(error),
    });
  }

  get sessionId(): string {
    return this.active.checkpoint?.sessionId ?? this.options.sessionKey;
  }

  get sessionFile(): string {
    return this.active.checkpoint?.sessionFile ?? this.log.file?.() ?? this.sessionId;
  }

  async load(): Promise<void> {
    this.stale = true;
    this.active = await loadActiveHistory(this.log, undefined, this.rewriter);
    this.stale = false;
    [this.recent, this.recentSize] = [[], 0];
    this.revision++;
    this.onLoad?.(this.active);
  }

  /** Runs `work` as the only writer, with everything that others wrote already read. */
  hold<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.keeper.hold(this.stale ? () => this.write(() => []).then(work) : work, signal);
  }

  /** Like `hold`, for work that is not part of a turn: a lease that was taken only for it does not linger. */
  async holdBriefly(work: () => Promise<void>): Promise<void> {
    const wasHeld = this.keeper.isHeld;
    await this.hold(work).finally(() => wasHeld || this.releaseIdleLease());
  }

  /** Like `hold`, but skips the work if another host is writing. */
  async holdIfFree(work: () => Promise<void>): Promise<void> {
    this.leaseMs = 0;
    try {
      await this.hold(work);
    } catch (error) {
      if (!ContextError.is(error, "SESSION_BUSY")) throw error;
    } finally {
      this.leaseMs = this.options.leaseMs;
    }
  }

  /** Appends what `draft` makes of the history as it is when the write leaves the queue. */
  write(draft: (active: ActiveHistory) => Draft[] | Promise<Draft[]>): Promise<LogEntry[]> {
    return this.writes.run(() =>
      this.keeper.hold(async (lease) => {
        if (this.stale) await this.load();
        const entries = this.toEntries(await draft(this.active));
        if (entries.length === 0) return entries;
        await this.append(lease, entries);

        // The entries are stored, so a failed reload is for the next operation to repeat.
        await this.applyEntries(entries).catch((error: unknown) => this.options.onError(error));
        return entries;
      }),
    );
  }

  /** `check` runs once the lease is there, and may refuse the write by throwing. */
  writeState(
    changes: readonly StorageChange[],
    options?: StateWriteOptions,
    check?: () => void,
  ): Promise<boolean> {
    if (!this.options.mayStoreState()) return Promise.resolve(false);
    return this.keeper.hold(async (lease) => {
      check?.();
      try {
        return await lease.writeState(changes, options);
      } catch (error) {
        if (!ContextError.is(error, "LEASE_LOST")) throw error;
        return this.withNewLease((fresh) => fresh.writeState(changes, options));
      }
    });
  }

  async readAfter(after: number, limit: number): Promise<LogEntry[]> {
    const start = after + 1 - (this.recent[0]?.seq ?? Infinity);
    return start >= 0 ? this.recent.slice(start, start + limit) : this.log.read({ after, limit });
  }

  /** Gives up the lease now if nothing uses it, even inside a turn. */
  releaseIdleLease(): Promise<void> {
    return this.keeper.releaseIfUnused();
  }

  async close(): Promise<void> {
    await this.keeper.release();
    await this.log.close();
  }

  private toEntries(drafts: Draft[]): LogEntry[] {
    const timestamp = this.options.now();
    let { seq, id: parentId } = this.active.head;
    return drafts.map((draft) => {
      const id = draft.type === "message" ? draft.message.id : randomUUID();
      const entry: LogEntry = Object.freeze({ seq: ++seq, id, parentId, timestamp, ...draft });
      parentId = id;
      return entry;
    });
  }

  private async append(lease: Lease, entries: LogEntry[]): Promise<void> {
    try {
      await lease.append(entries);
    } catch (error) {
      if (ContextError.is(error, "LEASE_LOST")) return this.withNewLease((fresh) => fresh.append(entries));
      // The write may have landed before it failed; saying so spares the caller a duplicate.
      const last = entries.at(-1)!;
      const [found] = await this.log.get([last.seq]).catch(() => []);
      if (found?.id === last.id) return;
      this.stale = true;
      throw error;
    }
  }

  /** A lost lease is harmless as long as nobody else has written since. */
  private async withNewLease<T>(write: (lease: Lease) => Promise<T>): Promise<T> {
    const { revision } = this;
    await this.keeper.release();
    return this.keeper.hold((lease) => {
      if (revision === this.revision) return write(lease);
      const { sessionKey } = this.options;
      const loss = new ContextError(
        "LEASE_LOST",
        `Another host took over session "${sessionKey}"; nothing was written.`,
      );
      this.keeper.failCurrentWork(loss);
      throw loss;
    });
  }

  private async acquire(): Promise<Lease> {
    const lease = await this.log.acquire({ waitMs: this.leaseMs });
    try {
      await this.catchUp();
      return lease;
    } catch (error) {
      await lease.release().catch((cause: unknown) => this.options.onError(cause));
      throw error;
    }
  }

  private async catchUp(): Promise<void> {
    const { seq, id } = this.active.head;
    const entries = await this.log.read({ after: Math.max(0, seq - 1), limit: RECENT_ENTRIES });
    // Our last entry is read again, in case the session was deleted or replaced.
    const continues = seq === 0 || entries[0]?.id === id;
    if (!continues || seq === 0 || entries.length > 1)
      await this.options.onChanged(continues ? "appended" : "deleted");
    if (this.stale || entries.length === RECENT_ENTRIES) return this.load();
    const newEntries = entries.filter((entry) => entry.seq > seq);
    if (newEntries.length === 0) return;
    this.revision++;
    await this.applyEntries(newEntries);
  }

  private async applyEntries(entries: LogEntry[]): Promise<void> {
    const needsReload = (entry: LogEntry): boolean =>
      (entry.type === "branch" && !(entries.length === 1 && this.active.onlyGrewSince(entry.toSeq))) ||
      entry.type === "undo" ||
      (entry.type === "pin" && entry.pinned && !this.active.find(entry.targetId));
    if (entries.some(needsReload) || entries.at(-1)!.seq !== this.active.head.seq + entries.length)
      return this.load();
    if (entries[0]!.type === "branch") this.revision++;
    this.remember(entries);
    await mapPaced(entries, (entry) => this.active.apply(entry));
  }

  private remember(entries: readonly LogEntry[]): void {
    for (const entry of entries.slice(-RECENT_ENTRIES)) {
      this.recentSize += sizeOf(entry);
      this.recent.push(entry);
    }
    // Bounded by size too, or it would keep alive what a compaction has freed.
    while (this.recent.length > RECENT_ENTRIES || (this.recentSize > RECENT_BYTES && this.recent.length > 4))
      this.recentSize -= sizeOf(this.recent.shift()!);
  }

  private lingerMs(): number {
    if (this.active.turnFirstSeq === undefined) return 0;
    return endsTurn(this.active.items.at(-1)?.message) ? FINISHED_REPLY_LINGER_MS : MID_TURN_LINGER_MS;
  }
}
