import { getHeapStatistics } from "node:v8";
import { LRUCache } from "lru-cache";
import { ContextError } from "../errors.js";
import { Generation } from "../session/generation.js";
import { type Caller, currentCallers, type HandleOptions, runAs } from "../session/ownership.js";
import { SessionRuntime } from "../session/runtime.js";
import type { Environment } from "../session/state.js";
import { Activity } from "../activity.js";
import type { HostOptions, Session } from "./types.js";

const DEFAULT_MAX_OPEN_SESSIONS = 1_000;
/** What engines derive from the messages takes several times as much. */
const DEFAULT_MAX_OPEN_BYTES = getHeapStatistics().heap_size_limit / 16;
const MAX_GENERATIONS = 10_000;

interface OpenSession {
  runtime: SessionRuntime;
  /** Unset once the session is open. */
  opening: Promise<void> | undefined;
  /** Operations in progress, the caller's own functions included. */
  users: number;
  closeWhenFree: boolean;
  /** Of its active history, when it was last used. */
  size: number;
}

/** The sessions in memory, least recently used first. One that has left is read again on its next use. */
export class SessionPool {
  readonly hostKey = Object.freeze({});
  /** Opens a stand-in for a session whose store fails. The stand-ins' own pool has none. */
  standby: ((id: string, cause: unknown, options: HandleOptions) => Session) | undefined;
  private readonly sessions = new Map<string, OpenSession>();
  /** Kept after a session has left memory, since one of its runs may still go on. */
  private readonly generations = new LRUCache<string, Generation>({ max: MAX_GENERATIONS });
  private readonly deletions = new Map<string, Promise<unknown>>();
  private readonly closings = new Activity();
  private size = 0;
  private disposed = false;

  constructor(readonly environment: Environment<HostOptions>) {}

  throwIfDisposed(): void {
    if (this.disposed) throw new ContextError("HOST_DISPOSED", "The host has been disposed. Create another.");
  }

  generationOf(key: string): Generation {
    const last = this.sessions.get(key)?.runtime.state.generation;
    let generation = last && !last.deletedBy ? last : this.generations.get(key);
    if (!generation || generation.deletedBy)
      generation = new Generation(key, this.environment.now, this.hostKey, generation);
    this.generations.set(key, generation);
    return generation;
  }

  /** Keeps the session in memory while `work` runs. Disposal does not wait for it. */
  async keepOpen<T>(
    key: string,
    options: HandleOptions,
    work: (runtime: SessionRuntime) => Promise<T>,
  ): Promise<T> {
    const enclosing = currentCallers().filter(({ isOver }) => !isOver);
    for (;;) {
      for (const { generation } of enclosing)
        if (generation.key === key && generation.hostKey === this.hostKey) generation.throwIfDeleted();
      while (this.deletions.has(key)) await this.deletions.get(key);
      this.throwIfDisposed();
      const caller: Caller = { ...options, generation: this.generationOf(key), enclosing };
      try {
        return await runAs(caller, () => this.runIn(caller.generation, work));
      } catch (error) {
        // Another host deleted the session before this operation began, so it starts again on the new generation.
        const isNewWork = caller.generation.deletedBy === "another host" && !caller.hasBegun;
        if (!isNewWork || !ContextError.is(error, "SESSION_DELETED")) throw error;
      }
    }
  }

  /** Ends the session's runs, and holds new work back until `remove` has taken it from the store. */
  delete(key: string, remove: () => Promise<boolean>): Promise<boolean> {
    const generation = this.generationOf(key);
    generation.deletedBy = "this host";
    const removed = Promise.resolve(this.deletions.get(key))
      .then(() => this.close(key, true))
      .then(remove);
    const over = Promise.allSettled([removed]).then(() => {
      if (this.deletions.get(key) === over) this.deletions.delete(key);
    });
    this.deletions.set(key, over);
    return removed;
  }

  /** Like `keepOpen`, for work that closing and disposal wait for. */
  use<T>(key: string, options: HandleOptions, work: (runtime: SessionRuntime) => Promise<T>): Promise<T> {
    return this.keepOpen(key, options, (runtime) => runtime.state.activity.track(() => work(runtime)));
  }

  async allIdle(): Promise<void> {
    await Promise.all([...this.sessions.keys()].map((key) => this.idle(key)));
  }

  async idle(key: string): Promise<void> {
    const session = this.sessions.get(key);
    if (session) await this.whenIdle(session);
  }

  /** Frees the session once nobody uses it. With `force`, also while a caller's function is running. */
  async close(key: string, force = false): Promise<void> {
    const session = this.sessions.get(key);
    if (!session) return;
    await this.whenIdle(session);
    if (force || session.users === 0) await this.evict(key, session);
    else session.closeWhenFree = true;
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.all([...this.sessions.keys()].map((key) => this.close(key, true)));
    await this.closings.idle();
  }

  private async runIn<T>(generation: Generation, work: (runtime: SessionRuntime) => Promise<T>): Promise<T> {
    const { key } = generation;
    const found = this.sessions.get(key);
    if (found && found.runtime.state.generation !== generation) void this.evict(key, found);
    const session = this.sessions.get(key) ?? this.open(generation);
    const isOpener = session.users === 0;
    this.sessions.delete(key);
    this.sessions.set(key, session);
    session.users++;
    try {
      try {
        if (session.opening) await session.opening;
      } catch (error) {
        // The session may have been refused to the caller that opened it, so try with this one's scope.
        if (isOpener || !ContextError.is(error, "SCOPE_MISMATCH")) throw error;
        generation.throwIfDeleted();
        return await this.runIn(generation, work);
      }
      session.opening = undefined;
      const { scope, ownership } = session.runtime.state;
      if (scope !== ownership.storedScope) await ownership.refreshAndCheck();
      return await work(session.runtime);
    } finally {
      session.users--;
      this.afterUse(key, session);
    }
  }

  private open(generation: Generation): OpenSession {
    const { key } = generation;
    const runtime = new SessionRuntime(generation, this.environment);
    const session: OpenSession = { runtime, opening: undefined, users: 0, closeWhenFree: false, size: 0 };
    session.opening = runtime.open().catch(async (error: unknown) => {
      await this.evict(key, session);
      throw error;
    });
    return session;
  }

  private async whenIdle({ opening, runtime }: OpenSession): Promise<void> {
    // Whoever opened the session gets that error.
    await opening?.catch(() => {});
    await runtime.state.activity.idle();
    await runtime.state.calls?.flush();
  }

  private afterUse(key: string, session: OpenSession): void {
    if (session.closeWhenFree && session.users === 0) {
      session.closeWhenFree = false;
      void this.close(key);
    }
    if (this.sessions.get(key) === session) this.resize(session, session.runtime.state.writer.active.size);
    const { maxOpenSessions = DEFAULT_MAX_OPEN_SESSIONS, maxOpenBytes = DEFAULT_MAX_OPEN_BYTES } =
      this.environment.options;
    for (const [oldKey, old] of this.sessions) {
      // The session that was just used stays, however large, or each step of a turn would reload it.
      if (this.sessions.size <= maxOpenSessions && (this.size <= maxOpenBytes || old === session)) break;
      if (old.users === 0 && !old.runtime.state.activity.busy) void this.evict(oldKey, old);
    }
  }

  private resize(session: OpenSession, size: number): void {
    this.size += size - session.size;
    session.size = size;
  }

  private evict(key: string, session: OpenSession): Promise<void> {
    if (this.sessions.get(key) === session) this.sessions.delete(key);
    this.resize(session, 0);
    const { state } = session.runtime;
    return this.closings
      .track(async () => {
        await state.calls?.close(() => this.disposed);
        await state.writer.close();
      })
      .catch((error: unknown) => state.fail("close", error));
  }
}
