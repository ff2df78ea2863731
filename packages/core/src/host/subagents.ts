import {
  type AgentMessage,
  chooseCut,
  clipText,
  type Message,
  type SubagentEndReason,
  type SubagentSpawnParams,
} from "@ctxengine/plugin-sdk";
import { startTimer } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../errors.js";
import type { Parts } from "../history/parts.js";
import { sourceOf } from "../history/view.js";
import type { HandleOptions } from "../session/ownership.js";
import type { SessionRuntime } from "../session/runtime.js";
import type { Environment } from "../session/state.js";
import { scopeOfSession } from "../store/scopes.js";
import { checkSessionId, createHandle, type Spawn } from "./handle.js";
import type { SessionPool } from "./pool.js";
import type { SpawnOptions, Subagent } from "./types.js";

const DEFAULT_FORK_SHARE = 0.5;
const FORK_SUMMARY_SHARE = 0.6;

/** Without the parent's engine state, in `details`, which points into the parent's log. */
function summaryFor(first: AgentMessage | undefined, maxTokens: number, { counter }: Parts): Message[] {
  if (first?.role !== "compactionSummary") return [];
  const { role, tokensBefore, timestamp } = first;
  const copy = (summary: string): Message => ({ role, summary, tokensBefore, timestamp });
  const summary = clipText(first.summary, maxTokens, (text) => counter.countMessage(copy(text)));
  return summary.trim() ? [copy(summary)] : [];
}

/** The parent's summary, which may hold the user's standing instructions, and its newest messages. */
function forkOf({ state }: SessionRuntime, forkTokens: number | undefined): Message[] {
  const { parts } = state.environment;
  const { countMessage } = parts;
  const messages = state.writer.active.messages();
  const keepTokens = forkTokens ?? state.lastLimits.modelBudget.countable * DEFAULT_FORK_SHARE;
  const copies = summaryFor(messages[0], keepTokens * FORK_SUMMARY_SHARE, parts);
  const { carried, tail } = chooseCut(messages, {
    keepTokens: keepTokens - (copies[0] ? countMessage(copies[0]) : 0),
    countMessage,
  });
  return [
    ...copies,
    ...[...carried, ...tail].map((view) => {
      const { message, original = message } = sourceOf(view)!;
      return { ...original, pinned: view.pinned || undefined };
    }),
  ];
}

/** Child sessions, from their spawn to their end. */
export class Subagents {
  readonly deleteListeners = new Set<(id: string) => unknown>();
  private readonly running = new Map<string, Subagent>();
  private readonly ttlTimers = new WeakMap<Subagent, NodeJS.Timeout>();

  constructor(
    private readonly environment: Environment,
    private readonly pool: SessionPool,
  ) {}

  readonly spawn: Spawn = async (parent, options, id, request) => {
    checkSessionId(id);
    const { mode = "isolated", ttlMs, start } = request;
    if (mode !== "isolated" && mode !== "fork")
      throw new ContextError("CONFIG_INVALID", 'mode: expected "isolated" or "fork".');
    await parent.runner.withEngine(async (instance) =>
      parent.runner.checkRequirements(instance, "subagent-spawn"),
    );
    const child = await this.reserve(id, parent.state.key, options);

    let rollback: (() => Promise<void>) | undefined;
    try {
      rollback = await this.prepare(parent, id, options, request);
      if (mode === "fork") {
        const copy = await parent.withLease(() =>
          parent.edit(async () => forkOf(parent, request.forkTokens)),
        );
        await child.append(copy, { imported: true });
      }
      await start?.(child);
    } catch (error) {
      this.running.delete(id);
      await rollback?.().catch((cause: unknown) => parent.state.fail("rollback", cause));
      await child.close();
      await this.remove(id).catch((cause: unknown) => parent.state.fail("rollback", cause));
      throw error;
    }
    parent.state.emit({ type: "subagent-spawn", childSessionKey: id, mode });
    if (ttlMs !== undefined && this.running.get(id) === child)
      this.ttlTimers.set(child, startTimer(() => void this.endInBackground(child, "swept"), ttlMs).unref());
    return child;
  };

  /** Deletes any session, and ends it first if it is a running child. */
  async delete(id: string): Promise<boolean> {
    const child = this.running.get(id);
    if (!child) return this.remove(id);
    await child.end("deleted");
    return true;
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.running.values()].map((child) => this.endInBackground(child, "released")));
  }

  /** Ends a child for which no caller waits. */
  private endInBackground(child: Subagent, reason: SubagentEndReason): Promise<void> {
    const { emitter } = this.environment;
    return child.end(reason).catch((error: unknown) => emitter.fail("onSubagentEnded", error, child.id));
  }

  private async reserve(id: string, parentId: string, options: HandleOptions): Promise<Subagent> {
    const log = this.environment.store.open(id);
    const entries = await log.read({ limit: 1 }).finally(() => log.close());
    if (entries.length > 0 || id === parentId || this.running.has(id)) {
      throw new ContextError("SESSION_EXISTS", `Session "${id}" exists already, so it cannot be spawned.`);
    }
    const child: Subagent = Object.assign(createHandle(id, options, this.pool, this.spawn), {
      end: (reason: SubagentEndReason = "completed") => this.end(child, options, reason),
    });
    this.running.set(id, child);
    return child;
  }

  /** Returns the engine's rollback, if it has one. */
  private async prepare(
    parent: SessionRuntime,
    id: string,
    options: HandleOptions,
    { mode = "isolated", ttlMs }: SpawnOptions,
  ): Promise<(() => Promise<void>) | undefined> {
    const { runner, state } = parent;
    const params: SubagentSpawnParams = await this.pool.use(id, options, async ({ state: { writer } }) => ({
      parentSessionKey: state.key,
      childSessionKey: id,
      contextMode: mode,
      parentSessionId: state.writer.sessionId,
      parentSessionFile: state.writer.sessionFile,
      childSessionId: writer.sessionId,
      childSessionFile: writer.sessionFile,
      ...(ttlMs !== undefined && { ttlMs }),
    }));
    return state.activity.track(() =>
      runner.withEngine(async (instance) => {
        if (!instance.has("prepareSubagentSpawn")) return undefined;
        const preparation = await runner.invoke(instance, "prepareSubagentSpawn", () => params);
        if (!preparation) return undefined;
        return () =>
          runner
            .run(instance, "rollback", () => preparation.rollback())
            .catch((error: unknown) => runner.handleEngineFailure(error));
      }),
    );
  }

  private async end(child: Subagent, options: HandleOptions, reason: SubagentEndReason): Promise<void> {
    const { id } = child;
    if (this.running.get(id) !== child) return;
    this.running.delete(id);
    clearTimeout(this.ttlTimers.get(child));
    try {
      await this.pool.use(id, options, async ({ runner, state }) => {
        state.emit({ type: "subagent-end", childSessionKey: id, reason });
        await runner.withEngine(async (instance) => {
          if (instance.has("onSubagentEnded"))
            await runner.invoke(instance, "onSubagentEnded", () => ({ childSessionKey: id, reason }));
        });
      });
    } finally {
      await child.close();
      if (reason === "deleted") await this.remove(id);
    }
  }

  private remove(id: string): Promise<boolean> {
    const { store, deletions } = this.environment;
    return this.pool.delete(id, async () => {
      // Plugins and listeners come first: if one fails, the session is still there to be deleted again.
      const scope = deletions.length > 0 ? await scopeOfSession(store, id) : undefined;
      for (const listener of deletions) await listener({ sessionKey: id, scope });
      for (const listener of this.deleteListeners) await listener(id);
      return store.delete(id);
    });
  }
}
