import type { ContextStore, Lease, StateReader } from "@ctxengine/core";
import { sleep } from "../virtual-time.js";
import { TIMEOUTS, type Process, type World } from "./world.js";

export const STORE_ERROR = "The disk is on fire.";
const never = (): Promise<never> => new Promise(() => {});

/** The world's store as one process sees it. After a crash it never answers, and its leases are free. */
export function faultyStore(world: World, process: Process): { store: ContextStore; freeLeases: () => void } {
  const { dice, settings } = world;
  const held = new Set<Lease>();

  async function attempt<Result>(method: string, work: () => Promise<Result>): Promise<Result> {
    if (process.state === "crashed") return never();
    const fault = world.strikes(settings.storeFaults)
      ? dice.weighted({ throw: 4, "lost-answer": 4, stall: 1, "crash-before": 1, "crash-after": 1 })
      : undefined;
    if (fault) world.note(`fault store.${method} ${fault}`, process.name);
    if (fault === "throw" || (fault === "lost-answer" && method === "acquire")) throw new Error(STORE_ERROR);
    if (fault === "crash-before") process.crash();
    if (fault === "stall") await sleep(TIMEOUTS.callMs * 2);
    else if (settings.overlap > 0 && dice.chance(0.1)) await sleep(dice.between(0, 3));
    if (isCrashed()) return never();

    const result = await work();
    if (fault === "crash-after") process.crash();
    if (fault === "lost-answer") throw new Error(STORE_ERROR);
    return isCrashed() ? never() : result;
  }

  function isCrashed(): boolean {
    return process.state === "crashed";
  }

  const reader = (state: StateReader): StateReader => ({
    get: (key) => attempt("readState", () => state.get(key)),
    list: (query) => attempt("readState", () => state.list(query)),
  });

  function hold(lease: Lease): Lease {
    if (isCrashed()) void lease.release();
    held.add(lease);
    return {
      append: (entries) => attempt("append", () => lease.append(entries)),
      writeState: (changes, options) => attempt("writeState", () => lease.writeState(changes, options)),
      release: () => lease.release(),
    };
  }

  const store: ContextStore = {
    ...world.store,
    open(sessionKey) {
      const log = world.store.open(sessionKey);
      return {
        ...log,
        read: (query) => attempt("read", () => log.read(query)),
        get: (seqs) => attempt("read", () => log.get(seqs)),
        find: (ids) => attempt("read", () => log.find(ids)),
        state: reader(log.state),
        acquire: (options) => attempt("acquire", () => log.acquire(options).then(hold)),
      };
    },
    scopeState(scope) {
      const state = world.store.scopeState(scope);
      return { ...reader(state), write: (...given) => attempt("writeState", () => state.write(...given)) };
    },
  };
  return { store, freeLeases: () => held.forEach((lease) => void lease.release()) };
}
