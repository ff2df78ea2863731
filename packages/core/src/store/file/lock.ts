import { closeSync, openSync, readdirSync, unlinkSync } from "node:fs";
import { rmdir, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { diskOperation, makeFolder, PRIVATE_FILE, statsOf, unlessMissing } from "./disk.js";
import { isHolderName, livenessOf, newHolderName, pidOf } from "./holder.js";

const POLL_MS = 10;
const HEARTBEAT_MS = 2_000;
/** For a holder that cannot be looked up, as in another container. */
const EXPIRY_MS = 10_000;
/** Left by a waiter, so that a process which takes the lock again and again steps back. */
const WANTED = "wanted";

/** A lock's files are empty and never flushed, so a call takes a seventh of the time of a trip to Node's thread pool. */
const atOnce = async <Result>(call: () => Result): Promise<Result> => call();

export interface Claim {
  holds(): Promise<boolean>;
  release(): Promise<void>;
}

/**
 * A lock among processes. Each contender adds a file of its own name to a folder and then lists it; one
 * that finds no live rival holds the lock. As no name is used twice, removing a dead holder's file cannot
 * harm a live one.
 */
export class FolderLock {
  readonly #folder: string;

  constructor(parent: string) {
    this.#folder = join(parent, "lock");
  }

  async isHeld(): Promise<boolean> {
    const names = await this.#names();
    for (const name of names.filter(isHolderName)) if (await this.#isLive(name)) return true;
    return false;
  }

  /** Answers with the holder's description if the lock is not free by `deadline`, in `performance.now()` time. */
  async acquire(deadline: number, signal?: AbortSignal): Promise<Claim | string> {
    for (let first = true; ; first = false) {
      const mayWait = performance.now() < deadline;
      const outcome = await diskOperation(this.#folder, () => this.#attempt(first && mayWait));
      if (typeof outcome !== "string" || !mayWait) return outcome;
      await sleep(POLL_MS * (first ? 1.5 : 0.5 + Math.random()));
      signal?.throwIfAborted();
    }
  }

  /** Removes the lock's folder and its parent if nothing is in them, since the parent's name may tell whose it was. */
  async removeIfEmpty(): Promise<void> {
    for (const folder of [this.#folder, dirname(this.#folder)]) await rmdir(folder).catch(() => {});
  }

  async #attempt(stepBack: boolean): Promise<Claim | string> {
    const name = await newHolderName();
    await this.#touch(name);
    let obstacle: string | undefined;
    try {
      obstacle = await this.#obstacleTo(name, stepBack);
    } catch (error) {
      await this.#remove(name);
      throw error;
    }
    if (obstacle === undefined) return this.#hold(name);
    await this.#remove(name);
    return obstacle;
  }

  async #obstacleTo(claim: string, stepBack: boolean): Promise<string | undefined> {
    const names = await this.#names();
    if (!names.includes(claim)) return "a deletion";
    for (const rival of names.filter((name) => name !== claim && isHolderName(name))) {
      if (await this.#isLive(rival)) {
        if (!names.includes(WANTED)) await this.#touch(WANTED);
        return `process ${pidOf(rival)}`;
      }
      await this.#remove(rival);
    }
    if (!names.includes(WANTED)) return undefined;
    if (stepBack) return "a waiting process";
    await this.#remove(WANTED);
    return undefined;
  }

  #hold(name: string): Claim {
    const path = join(this.#folder, name);
    const heartbeat = setInterval(() => {
      // A claim that is gone shows at the next write.
      utimes(path, new Date(), new Date()).catch(() => {});
    }, HEARTBEAT_MS).unref();
    return {
      holds: async () => statsOf(path) !== undefined,
      release: () => {
        clearInterval(heartbeat);
        return diskOperation(path, () => this.#remove(name));
      },
    };
  }

  async #isLive(name: string): Promise<boolean> {
    const liveness = await livenessOf(name);
    if (liveness !== "unknown") return liveness === "alive";
    const stats = statsOf(join(this.#folder, name));
    return stats !== undefined && Date.now() - stats.mtimeMs < EXPIRY_MS;
  }

  async #names(): Promise<string[]> {
    return (await unlessMissing(atOnce(() => readdirSync(this.#folder)))) ?? [];
  }

  async #touch(name: string): Promise<void> {
    // The folder may be new, or may just have been removed as empty.
    const create = (): Promise<void> =>
      atOnce(() => closeSync(openSync(join(this.#folder, name), "w", PRIVATE_FILE)));
    for (let tries = 0; tries < 3; tries++) {
      if (await unlessMissing(create().then(() => true))) return;
      await unlessMissing(makeFolder(this.#folder));
    }
    await create();
  }

  async #remove(name: string): Promise<void> {
    await unlessMissing(atOnce(() => unlinkSync(join(this.#folder, name))));
  }
}
