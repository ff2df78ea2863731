import pLimit from "p-limit";
import { leaseLost, sessionBusy } from "../rules.js";
import type { DamageOptions, Lease, SessionLog } from "../store.js";
import type { Turnstile } from "../turnstile.js";
import { damageSink } from "./damage.js";
import { diskOperation, type Fence } from "./disk.js";
import { IdIndex } from "./id-index.js";
import { FolderLock, type Claim } from "./lock.js";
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
  const onLog = <Result>(work: () => Promise<Result>): Promise<Result> =>
    logQueue(diskOperation<Result>, folder, () => log.refresh().then(work));
  const drained = (): Promise<unknown> => Promise.all([logQueue(() => {}), stateQueue(() => {})]);

  function grantLease(claim: Claim): Lease {
    let released: Promise<void> | undefined;
    const fence: Fence = async () => {
      if (!(await claim.holds())) throw leaseLost(sessionKey);
    };
    const lease: Lease = {
      async append(entries) {
        if (released) throw leaseLost(sessionKey);
        await onLog(async () => {
          await log.append(sessionKey, entries, fence);
          await ids.noteAppended(entries, fence);
        });
      },
      async writeState(changes, writeOptions) {
        if (released) throw leaseLost(sessionKey);
        const records = encodeChanges(changes);
        return onState(() => state.write({ sessionKey }, records, fence, writeOptions));
      },
      release: () =>
        (released ??= drained()
          .then(() => claim.release())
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
        const claim = await lock.acquire(deadline, signal);
        if (typeof claim === "string") throw sessionBusy(sessionKey, waitMs, claim);
        return grantLease(claim);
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
