import type { Session } from "@ctxengine/core";
import { LRUCache } from "lru-cache";
import type { KnownBranch } from "./ledger.js";
import { ListReader } from "./list-reader.js";

/** What spares a call from reading the whole history. It can be lost at any time. */
export interface Memory {
  branch: KnownBranch;
  lists: ListReader;
  /** The framework stores a run's last reply itself, once its own checks have passed. */
  leavesLastReply?: boolean;
}

interface HostState {
  recent: LRUCache<string, Memory>;
  /** The end of each busy session's queue. */
  queues: Map<string, Promise<unknown>>;
}

/** Besides those whose handle the caller still holds. A server opens a new handle for each request. */
const RECENT_SESSIONS = 100;

const hosts = new WeakMap<object, HostState>();
const held = new WeakMap<Session, Memory>();

function hostOf({ hostKey }: Session): HostState {
  if (!hosts.has(hostKey))
    hosts.set(hostKey, { recent: new LRUCache({ max: RECENT_SESSIONS }), queues: new Map() });
  return hosts.get(hostKey)!;
}

export function memoryOf(session: Session): Memory {
  const { recent } = hostOf(session);
  const memory = recent.get(session.id) ??
    held.get(session) ?? { branch: { entries: [], byId: new Map() }, lists: new ListReader() };
  recent.set(session.id, memory);
  held.set(session, memory);
  return memory;
}

/** Runs one piece of work at a time for a session, whichever handle it comes by. An abort ends the wait. */
export function inOrder<Result>(
  session: Session,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const { queues } = hostOf(session);
  return new Promise((resolve, reject) => {
    const leave = (): void => reject(signal?.reason);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", leave, { once: true });
    const end: Promise<unknown> = Promise.resolve(queues.get(session.id))
      .then(() => {
        signal?.removeEventListener("abort", leave);
        signal?.throwIfAborted();
        return work();
      })
      .then(resolve, reject)
      .finally(() => queues.get(session.id) === end && queues.delete(session.id));
    queues.set(session.id, end);
  });
}
