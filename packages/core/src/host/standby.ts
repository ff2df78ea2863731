import { reasonOf } from "@ctxengine/plugin-sdk/internal";
import type { HandleOptions } from "../session/ownership.js";
import type { Environment } from "../session/state.js";
import { memoryStore } from "../store/memory.js";
import type { ContextStore } from "../store/store.js";
import { createHandle, type Spawn } from "./handle.js";
import { SessionPool } from "./pool.js";
import type { HostOptions, Session } from "./types.js";

const PREFIX = "standby/";
const MAX_SESSIONS = 64;

function subjectOf(key: string): { id: string; scope?: string } {
  return JSON.parse(key.slice(PREFIX.length)) as { id: string; scope?: string };
}

/**
 * Sessions in memory alone, which stand in for stored ones while the store fails. They serve callers that send the
 * whole conversation with each request, so nothing is lost: the stored session catches up from a later list.
 */
export class Standby {
  readonly pool: SessionPool;

  constructor(
    private readonly environment: Environment<HostOptions>,
    private readonly spawn: Spawn,
  ) {
    const { deletions, options } = environment;
    const plugins = [...deletions];
    const memory = memoryStore();
    const keys = new Set<string>();
    async function forget(sessionKey: string): Promise<void> {
      keys.delete(sessionKey);
      await memory.delete(sessionKey);
      // An engine may keep a copy of its own.
      for (const listener of plugins) await listener({ sessionKey, scope: subjectOf(sessionKey).scope });
    }
    const store: ContextStore = {
      ...memory,
      open(key) {
        keys.add(key);
        return { ...memory.open(key), close: () => forget(key) };
      },
    };
    this.pool = new SessionPool({
      ...environment,
      store,
      options: { ...options, maxOpenSessions: MAX_SESSIONS },
    });
    deletions.push(async ({ sessionKey, scope }) => {
      for (const key of keys) {
        const subject = subjectOf(key);
        if (sessionKey === undefined ? subject.scope === scope : subject.id === sessionKey)
          await this.pool.close(key, true);
      }
    });
  }

  session(id: string, cause: unknown, handleOptions: HandleOptions): Session {
    const reason = `A request is fitted in memory, and stored with a later one: ${reasonOf(cause)}`;
    this.environment.emitter.fail("store", reason, id);
    // The store cannot say whose session it is, so each scope has a stand-in of its own.
    return createHandle(
      PREFIX + JSON.stringify({ id, scope: handleOptions.scope }),
      handleOptions,
      this.pool,
      this.spawn,
    );
  }
}
