import pLimit from "p-limit";
import { leaseLost, sessionBusy } from "../rules.js";
import type { DamageOptions, Lease, SessionLog } from "../store.js";
import type { Turnstile } from "../turnstile.js";
import { damageSink } from "./damage.js";
import { diskOperation, type Fence } from "./disk.js";
import { IdIndex } from "./id-index.js";
import { FolderLock, type HeldLock } from "./lock.js";
import { LogFiles } from "./log.js";
import { encodeChanges, StateFile } from "./state.js";

/** The leases that one store object has given out. */
export interface LocalLeases {
  turnstile: Turnstile;
  held: Map<string, Lease>;
}

export function openSession(
  folder: string,
  sessionKey: string,
  { turnstile, held }: LocalLeases,
  { onDamage }: DamageOptions = {},
): SessionLog {
  const lock = new FolderLock(folder);
  const options = { damage: damageSink(onDamage), mayBeWritten: () => lock.isHeld() };
  const log = new LogFiles(folder, options);
  let ids = new IdIndex(folder, log);
  let state = new StateFile(folder, options);
  const [logQueue, stateQueue] = [pLimit(1), pLimit(1)];

  const onState = <Result>(work: () => Promise<Result>): Promise<Result> =>
    stateQueue(diskOperation<Result>, folder, work);
  /** The lease that was already held when the log was last refreshed. Nobody else has written since. */
  let refreshedUnder: Lease | undefined;
  const onLog = <Result>(work: () => Promise<Result>): Promise<Result> =>
    logQueue(diskOperation<Result>, folder, async () => {
      const lease = held.get(sessionKey);
      await log.refresh();
      refreshedUnder = lease;
      return work();
    });
  const drained = (): Promise<unknown> => Promise.all([logQueue(() => {}), stateQueue(() => {})]);

  function grantLease(heldLock: HeldLock): Lease {
    let released: Promise<void> | undefined;
    const fence: Fence = () => {
      if (!heldLock.holds()) throw leaseLost(sessionKey);
    };
    const lease: Lease = {
      async append(entries) {
        if (released) throw leaseLost(sessionKey);
        await logQueue(diskOperation, folder, async () => {
          if (refreshedUnder !== lease) await log.refresh();
          // A write that fails may have changed the files.
          refreshedUnder = undefined;
          await log.append(sessionKey, entries, fence);
          refreshedUnder = lease;
          await ids.noteAppended(entries, fence);
        });
      },
      async writeState(changes, writeOptions) {
        if (released) throw leaseLost(sessionKey);
        const encoded = encodeChanges(changes);
        return onState(() => state.write({ sessionKey }, encoded, fence, writeOptions));
      },
      release: () =>
        (released ??= drained()
          .then(() => heldLock.release())
          .then(() => (log.head === 0 ? lock.removeIfEmpty() : undefined))
          .finally(() => {
            held.delete(sessionKey);
            turnstile.leave(sessionKey);
          })),
    };
    held.set(sessionKey, lease);
    return lease;
  }

  return {
    read: (query) => onLog(() => log.read(query)),
    get: (seqs) => onLog(() => log.get(seqs)),
    find: (wanted) => onLog(() => ids.find(wanted)),
    state: {
      get: (key) => onState(() => state.get(key)),
      list: (query) => onState(() => state.list(query)),
    },
    async acquire({ waitMs, signal }) {
      const deadline = performance.now() + waitMs;
      await turnstile.enter(sessionKey, { waitMs, signal });
      try {
        const heldLock = await lock.acquire(deadline, signal);
        if (typeof heldLock === "string") throw sessionBusy(sessionKey, waitMs, heldLock);
        return grantLease(heldLock);
      } catch (error) {
        turnstile.leave(sessionKey);
        throw error;
      }
    },
    file: () => log.newestPath,
    async close() {
      await drained();
      ids = new IdIndex(folder, log);
      state = new StateFile(folder, options);
    },
  };
}
