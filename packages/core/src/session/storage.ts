import type { EngineStorage, StorageChange } from "@ctxengine/plugin-sdk";
import type { EngineCall } from "../engines/call.js";
import type { StateReader, StateWriteOptions } from "../store/store.js";
import type { SessionState } from "./state.js";

type Write = (changes: StorageChange[], options: StateWriteOptions) => Promise<boolean>;

/** A plugin's part of the keys. No id's prefix begins with another's. */
export function keyPrefix(kind: "engine" | "memory", id: string): string {
  return `${kind}/${id.replaceAll("%", "%25").replaceAll("/", "%2F")}/`;
}

function under(
  prefix: string,
  state: SessionState,
  call: EngineCall,
  reader: StateReader,
  write: Write,
): EngineStorage {
  return {
    get: (key) => call.awaitStore(() => reader.get(prefix + key)),
    async list({ prefix: inner = "", after, limit } = {}) {
      const query = {
        prefix: prefix + inner,
        after: after === undefined ? undefined : prefix + after,
        limit,
      };
      const rows = await call.awaitStore(() => reader.list(query));
      return rows.map(({ key, value }) => ({ key: key.slice(prefix.length), value }));
    },
    write(changes, { unlessExists } = {}) {
      const written = state.activity.track(async () => {
        call.throwIfEnded();
        const own = changes.map(({ key, value }) => ({ key: prefix + key, value }));
        const options = unlessExists === undefined ? {} : { unlessExists: prefix + unlessExists };
        return call.awaitStore(() => write(own, options));
      });
      // A plugin that does not wait for its write must not take the process down.
      written.catch(() => {});
      return written;
    },
  };
}

export function sessionStorage(prefix: string, state: SessionState, call: EngineCall): EngineStorage {
  const { journal } = state;
  return under(prefix, state, call, journal.log.state, (changes, options) =>
    journal.writeState(changes, options, () => call.throwIfStopped()),
  );
}

export function scopeStorage(prefix: string, state: SessionState, call: EngineCall): EngineStorage {
  if (state.scope === undefined) return sessionStorage(`unscoped/${prefix}`, state, call);
  const shared = state.environment.store.scopeState(state.scope, state.damageOptions);
  return under(prefix, state, call, shared, (changes, options) => shared.write(state.key, changes, options));
}
