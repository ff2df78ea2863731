import type { EngineStorage, StorageChange } from "@ctxengine/plugin-sdk";
import { prefixed } from "@ctxengine/plugin-sdk/internal";
import type { EngineCall } from "../engines/call.js";
import type { StateReader, StateWriteOptions } from "../store/store.js";
import type { Needs } from "./state.js";

export type StorageNeeds = Needs<
  "key" | "journal" | "activity" | "damageOptions" | "scope" | "ownership",
  "store"
>;

type Write = (changes: StorageChange[], options: StateWriteOptions) => Promise<boolean>;

/** A plugin's part of the keys. No id's prefix begins with another's. */
export function keyPrefix(kind: "engine" | "memory", id: string): string {
  return `${kind}/${id.replaceAll("%", "%25").replaceAll("/", "%2F")}/`;
}

function under(
  prefix: string,
  state: StorageNeeds,
  call: EngineCall,
  reader: StateReader,
  write: Write,
): EngineStorage {
  return prefixed(
    {
      get: (key) => call.awaitStore(() => reader.get(key)),
      list: (query) => call.awaitStore(() => reader.list(query)),
      write(changes, options = {}) {
        const written = state.activity.track(async () => {
          call.throwIfEnded();
          return call.awaitStore(() => write(changes, options));
        });
        // A plugin that does not wait for its write must not take the process down.
        written.catch(() => {});
        return written;
      },
    },
    prefix,
  );
}

export function sessionStorage(prefix: string, state: StorageNeeds, call: EngineCall): EngineStorage {
  const { journal } = state;
  return under(prefix, state, call, journal.log.state, (changes, options) =>
    journal.writeState(changes, options, () => call.throwIfStopped()),
  );
}

export function scopeStorage(prefix: string, state: StorageNeeds, call: EngineCall): EngineStorage {
  if (state.scope === undefined) return sessionStorage(`unscoped/${prefix}`, state, call);
  const shared = state.environment.store.scopeState(state.scope, state.damageOptions);
  return under(prefix, state, call, shared, async (changes, options) => {
    // These rows need no lease, so nothing else would notice that another host has deleted the session.
    await state.ownership.claim();
    await state.ownership.recheck();
    return state.ownership.storedScope !== undefined && shared.write(state.key, changes, options);
  });
}
