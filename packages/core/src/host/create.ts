import { DEFAULT_CONTEXT_ENGINE_ID } from "@ctxengine/plugin-sdk/host";
import { clearContextEngineRuntimeQuarantine } from "../engines/registry.js";
import { ContextError } from "../errors.js";
import { settleScope } from "../session/scope.js";
import { createEnvironment } from "./environment.js";
import { checkSessionId, createHandle } from "./handle.js";
import { SessionPool } from "./pool.js";
import { Subagents } from "./subagents.js";
import type { ContextHost, HostOptions } from "./types.js";

/** A host: one engine and one store, for any number of sessions. */
export function createContextHost<EngineConfig = unknown>(
  options: HostOptions<EngineConfig> = {},
): ContextHost {
  const environment = createEnvironment(options);
  const { supervisor, emitter, store } = environment;
  const pool = new SessionPool(environment);
  const subagents = new Subagents(environment, pool);
  let disposal: Promise<void> | undefined;

  async function dispose(): Promise<void> {
    await subagents.releaseAll();
    await pool.dispose();
    await supervisor.dispose();
    await store.close();
  }

  return {
    async session(id, { scope, llm } = {}) {
      checkSessionId(id);
      if (scope !== undefined && typeof scope !== "string")
        throw new ContextError("CONFIG_INVALID", "scope: expected a string.");
      await pool.use(id, { scope, llm }, async ({ state }) => {
        if (scope !== undefined) await settleScope(state, scope);
      });
      return createHandle(id, { scope, llm }, pool, subagents.spawn);
    },
    async deleteSession(id) {
      checkSessionId(id);
      pool.throwIfDisposed();
      return subagents.delete(id);
    },
    health() {
      const quarantine = supervisor.quarantine();
      if (!quarantine) return { engine: supervisor.engineId, quarantined: [] };
      return { engine: DEFAULT_CONTEXT_ENGINE_ID, quarantined: [structuredClone(quarantine)] };
    },
    release(engineId = supervisor.engineId) {
      if (engineId === supervisor.engineId) supervisor.release();
      else clearContextEngineRuntimeQuarantine(engineId);
    },
    on: (type, listener) => emitter.on(type, listener),
    dispose: () => (disposal ??= dispose()),
  };
}
