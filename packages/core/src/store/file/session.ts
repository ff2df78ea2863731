import { Queue } from "@ctxengine/plugin-sdk/internal";
import type { LocalLeases } from "../local-leases.js";
import { leaseLost, sessionBusy } from "../rules.js";
import type { DamageOptions, Lease, SessionLog } from "../store.js";
import { damageSink } from "./damage.js";
import { diskOperation, type Fence } from "./disk.js";
import { IdIndex } from "./id-index.js";
import { FolderLock, type HeldLock } from "./lock.js";
import { LogFiles } from "./log.js";
import { encodeChanges, StateFile } from "./state.js";

export function openSession(
  folder: string,
  sessionKey: string,
  leases: LocalLeases,
  { onDamage }: DamageOptions = {},
): SessionLog {
  const lock = new FolderLock(folder);
  const options = { damage: damageSink(onDamage), mayBeWritten: () => lock.isHeld() };
  const log = new LogFiles(folder, options);
  let ids = new IdIndex(folder, log);
  let state = new StateFile(folder, options);
  /** One for all of the folder's files, since they share the draft by which a file is replaced. */
  const queue = new Queue();

  const inOrder = <Result>(work: () => Promise<Result>): Promise<Result> =>
    queue.run(() => diskOperation(folder, work));
  const withFreshLog = <Result>(work: () => Promise<Result>): Promise<Result> =>
    inOrder(async () => {
      await log.refresh();
      return work();
    });

  function grantLease(heldLock: HeldLock): Lease {
    let released: Promise<void> | undefined;
    const fence: Fence = () => {
      if (!heldLock.holds()) throw leaseLost(sessionKey);
    };
    const lease: Lease = {
      async append(entries) {
        if (released) throw leaseLost(sessionKey);
        await withFreshLog(async () => {
          await log.append(sessionKey, entries, fence);
          await ids.noteAppended(entries, fence);
        });
      },
      async writeState(changes, writeOptions) {
        if (released) throw leaseLost(sessionKey);
        const encoded = encodeChanges(changes);
        return inOrder(() => state.write({ sessionKey }, encoded, fence, writeOptions));
      },
      release: () =>
        (released ??= queue
          .run(() => heldLock.release())
          .then(() => (log.head === 0 ? lock.removeIfEmpty() : undefined))
          .finally(() => leases.release(sessionKey))),
    };
    return lease;
  }

  return {
    read: (query) => withFreshLog(() => log.read(query)),
    get: (seqs) => withFreshLog(() => log.get(seqs)),
    find: (wanted) => withFreshLog(() => ids.find(wanted)),
    state: {
      get: (key) => inOrder(() => state.get(key)),
      list: (query) => inOrder(() => state.list(query)),
    },
    acquire({ waitMs, signal }) {
      const deadline = performance.now() + waitMs;
      return leases.acquire(sessionKey, { waitMs, signal }, async () => {
        const heldLock = await lock.acquire(deadline, signal);
        if (typeof heldLock === "string") throw sessionBusy(sessionKey, waitMs, heldLock);
        return grantLease(heldLock);
      });
    },
    file: () => log.newestPath,
    close: () =>
      queue.run(async () => {
        ids = new IdIndex(folder, log);
        state = new StateFile(folder, options);
      }),
  };
}
