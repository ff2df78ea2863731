import { DEFAULT_CONTEXT_ENGINE_ID, problemWithOptions } from "@ctxengine/plugin-sdk/internal";
import { clearContextEngineRuntimeQuarantine } from "../engines/registry.js";
import { ContextError } from "../errors.js";
import { scopeName, scopeOfSession, sessionsOfScope } from "../store/scopes.js";
import { createEnvironment } from "./environment.js";
import { checkSessionId, createHandle } from "./handle.js";
import { SessionPool } from "./pool.js";
import { Standby } from "./standby.js";
import { Subagents } from "./subagents.js";
import type { ContextHost, HostOptions } from "./types.js";

function checkKeys(options: unknown, known: readonly string[], where: string): void {
  const problem = problemWithOptions(options, known);
  if (problem) throw new ContextError("CONFIG_INVALID", `${where}: ${problem}`);
}

/** A host: one engine and one store, for any number of sessions. */
export function createContextHost<EngineConfig = unknown>(
  options: HostOptions<EngineConfig> = {},
): ContextHost {
  const environment = createEnvironment(options);
  const { supervisor, emitter, store } = environment;
  const pool = new SessionPool(environment);
  const subagents = new Subagents(environment, pool);
  let standby: Standby | undefined;
  pool.standby = (...args) => (standby ??= new Standby(environment, subagents.spawn)).session(...args);
  let disposal: Promise<void> | undefined;

  async function adopt(id: string, scope: string): Promise<void> {
    if ((await scopeOfSession(store, id)) !== undefined) return;
    // Plugins' unscoped data would outlive `deleteScope`, so it goes now. They are delivered the history again.
    for (const listener of environment.deletions) await listener({ sessionKey: id });
    await pool
      .use(id, {}, ({ state }) => state.ownership.storeScope(scope))
      .catch((error: unknown) => {
        // Another call adopted it first. Opening the session then checks the scope.
        if (!ContextError.is(error, "SCOPE_MISMATCH")) throw error;
      });
    await pool.close(id);
  }

  async function dispose(): Promise<void> {
    await subagents.releaseAll();
    await Promise.all([pool.dispose(), standby?.pool.dispose()]);
    await supervisor.dispose();
    await store.close();
  }

  return {
    get rewritesMessages() {
      return supervisor.rewrite !== undefined;
    },

    async session(id, given = {}) {
      checkSessionId(id);
      checkKeys(given, ["scope", "llm", "adopt"], "session");
      const handleOptions = {
        scope: given.scope === undefined ? undefined : scopeName(given.scope),
        llm: given.llm,
      };
      if (given.adopt === true && handleOptions.scope !== undefined) await adopt(id, handleOptions.scope);
      await pool.use(id, handleOptions, async ({ state: { ownership } }) => {
        // Another host may have given the session a scope since this one read it.
        await ownership.refreshAndCheck();
        await ownership.storeScope();
      });
      return createHandle(id, handleOptions, pool, subagents.spawn);
    },

    standby(id, cause, { scope, llm } = {}) {
      pool.throwIfDisposed();
      return pool.standby!(id, cause, { scope: scope === undefined ? undefined : scopeName(scope), llm });
    },

    async listSessions(query) {
      pool.throwIfDisposed();
      checkKeys(query ?? {}, ["scope"], "listSessions");
      // A scope that is undefined by mistake must not list everyone's sessions.
      const isScoped = query && "scope" in query;
      const sessions = await (isScoped ? sessionsOfScope(store, scopeName(query.scope)) : store.list());
      return sessions.filter(({ entries }) => entries > 0).sort((a, b) => b.updatedAt - a.updatedAt);
    },

    async deleteScope(given) {
      pool.throwIfDisposed();
      const scope = scopeName(given);
      const deleted: string[] = [];
      // Twice, since a run may spawn a subagent before its own session is deleted.
      for (let pass = 0; pass < 2; pass++) {
        const sessions = await sessionsOfScope(store, scope);
        for (const { sessionKey, entries } of sessions) {
          await subagents.delete(sessionKey);
          if (entries > 0 && !deleted.includes(sessionKey)) deleted.push(sessionKey);
        }
      }
      for (const listener of environment.deletions) await listener({ scope });
      await store.deleteScope?.(scope);
      return deleted;
    },

    idle: () => pool.allIdle(),
    async deleteSession(id) {
      checkSessionId(id);
      pool.throwIfDisposed();
      return subagents.delete(id);
    },
    onDeleteSession(listener) {
      subagents.deleteListeners.add(listener);
      return () => void subagents.deleteListeners.delete(listener);
    },
    health() {
      const quarantine = supervisor.quarantine();
      const failures = [...emitter.failures.values()];
      return structuredClone({
        engine: quarantine ? DEFAULT_CONTEXT_ENGINE_ID : supervisor.engineId,
        quarantined: quarantine ? [quarantine] : [],
        ...(failures.length > 0 && { failures }),
      });
    },
    release(engineId = supervisor.engineId) {
      if (engineId !== supervisor.engineId) return clearContextEngineRuntimeQuarantine(engineId);
      emitter.failures.clear();
      supervisor.release();
    },
    on: (type, listener) => emitter.on(type, listener),
    dispose: () => (disposal ??= dispose()),
  };
}
