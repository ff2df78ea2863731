import { closeSync, openSync, readdirSync, unlinkSync } from "node:fs";
import { rmdir, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { diskOperation, ignoreMissing, makeFolder, PRIVATE_FILE, statsOf, unlessMissing } from "./disk.js";
import { isHolderName, livenessOf, newHolderName, pidOf } from "./holder.js";

const POLL_MS = 10;
const HEARTBEAT_MS = 2_000;
/** For a holder that cannot be looked up, as in another container. */
const EXPIRY_MS = 10_000;
/** Left by a waiter, so that a process which takes the lock again and again steps back. */
const WANTED = "wanted";

export interface HeldLock {
  holds(): boolean;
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

  isHeld(): boolean {
    return this.#names().some((name) => isHolderName(name) && this.#isLive(name));
  }

  /** Returns the holder's description if the lock is not free by `deadline`, in `performance.now()` time. */
  async acquire(deadline: number, signal?: AbortSignal): Promise<HeldLock | string> {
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

  async #attempt(stepBack: boolean): Promise<HeldLock | string> {
    const name = newHolderName();
    await this.#touch(name);
    let held: HeldLock | undefined;
    try {
      return (await this.#obstacleTo(name, stepBack)) ?? (held = this.#hold(name));
    } finally {
      if (!held) this.#remove(name);
    }
  }

  async #obstacleTo(own: string, stepBack: boolean): Promise<string | undefined> {
    const names = this.#names();
    if (!names.includes(own)) return "a deletion";
    for (const rival of names.filter((name) => name !== own && isHolderName(name))) {
      if (this.#isLive(rival)) {
        if (!names.includes(WANTED)) await this.#touch(WANTED);
        return `process ${pidOf(rival)}`;
      }
      this.#remove(rival);
    }
    if (!names.includes(WANTED)) return undefined;
    if (stepBack) return "a waiting process";
    this.#remove(WANTED);
    return undefined;
  }

  #hold(name: string): HeldLock {
    const path = join(this.#folder, name);
    const heartbeat = setInterval(() => {
      // A lock file that is gone shows at the next write.
      utimes(path, new Date(), new Date()).catch(() => {});
    }, HEARTBEAT_MS).unref();
    return {
      holds: () => statsOf(path) !== undefined,
      release: () => {
        clearInterval(heartbeat);
        return diskOperation(path, () => this.#remove(name));
      },
    };
  }

  #isLive(name: string): boolean {
    const liveness = livenessOf(name);
    if (liveness !== "unknown") return liveness === "alive";
    const stats = statsOf(join(this.#folder, name));
    return stats !== undefined && Date.now() - stats.mtimeMs < EXPIRY_MS;
  }

  #names(): string[] {
    return unlessMissing(() => readdirSync(this.#folder)) ?? [];
  }

  async #touch(name: string): Promise<void> {
    const create = (): number => openSync(join(this.#folder, name), "w", PRIVATE_FILE);
    // The folder may be new, or may just have been removed as empty.
    for (let tries = 0; tries < 3; tries++) {
      const fd = unlessMissing(create);
      if (fd !== undefined) return closeSync(fd);
      await makeFolder(this.#folder).catch(ignoreMissing);
    }
    closeSync(create());
  }

  #remove(name: string): void {
    unlessMissing(() => unlinkSync(join(this.#folder, name)));
  }
}
