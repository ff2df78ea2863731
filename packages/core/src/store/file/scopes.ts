import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { ContextError } from "../../errors.js";
import type { DamageOptions, ScopeState } from "../store.js";
import { Turnstile } from "../turnstile.js";
import { damageSink, warnOfDamage } from "./damage.js";
import {
  diskOperation,
  type Fence,
  folderName,
  ignoreMissing,
  makeFolder,
  PRIVATE_FILE,
  statsOf,
  syncFolder,
} from "./disk.js";
import { FolderLock } from "./lock.js";
import { encodeChanges, StateFile } from "./state.js";

const WAIT_MS = 30_000;

interface OpenScope extends DamageOptions {
  lock: FolderLock;
  use<Result>(work: (state: StateFile) => Promise<Result>): Promise<Result>;
}

/** The state that scopes share. A session's folder notes each scope that it wrote to, for when it is deleted. */
export class ScopeFiles {
  readonly #root: string;
  readonly #sessionFolder: (sessionKey: string) => string;
  readonly #open = new LRUCache<string, OpenScope>({ max: 256 });
  readonly #turnstile = new Turnstile();

  constructor(root: string, sessionFolder: (sessionKey: string) => string) {
    this.#root = root;
    this.#sessionFolder = sessionFolder;
  }

  state(scope: string, options?: DamageOptions): ScopeState {
    const name = folderName(scope);
    return {
      get: (key) => this.#scope(name, options).use((state) => state.get(key)),
      list: (query) => this.#scope(name, options).use((state) => state.list(query)),
      write: async (owner, changes, writeOptions) => {
        const encoded = encodeChanges(changes, owner);
        return this.#locked(name, options, async (state, fence) => {
          await this.#noteWriter(owner, name);
          return state.write({ scope }, encoded, fence, writeOptions);
        });
      },
    };
  }

  async ownedKeys(owner: string): Promise<{ scope: string; key: string }[]> {
    const rows: { scope: string; key: string }[] = [];
    for (const name of await this.#writtenBy(owner)) {
      const file = this.#scope(name);
      const keys = await file.use((state) => state.ownedBy(owner));
      const scope = (await file.use((state) => state.header()))?.scope;
      for (const key of keys) {
        if (typeof scope === "string") rows.push({ scope, key });
        else throw new ContextError("STORE_FAILED", `The header in ${join(this.#root, name)} is damaged.`);
      }
    }
    return rows;
  }

  async deleteOwned(owner: string): Promise<void> {
    for (const name of await this.#writtenBy(owner)) {
      await this.#locked(name, undefined, (state, fence) => state.deleteOwned(owner, fence));
    }
  }

  async delete(scope: string): Promise<void> {
    const folder = join(this.#root, folderName(scope));
    this.#open.delete(folderName(scope));
    await diskOperation(folder, () => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  }

  clear(): void {
    this.#open.clear();
  }

  /** Damage goes to the listener that last used the scope. */
  #scope(name: string, options?: DamageOptions): OpenScope {
    const scope = this.#open.get(name) ?? openScope(join(this.#root, name));
    scope.onDamage = options?.onDamage;
    this.#open.set(name, scope);
    return scope;
  }

  async #locked<Result>(
    name: string,
    options: DamageOptions | undefined,
    work: (state: StateFile, fence: Fence) => Promise<Result>,
  ): Promise<Result> {
    const failure = (what: string): ContextError =>
      new ContextError("STORE_FAILED", `The lock on ${join(this.#root, name)} ${what}.`);
    await this.#turnstile.enter(name, { waitMs: Infinity });
    try {
      const scope = this.#scope(name, options);
      const heldLock = await scope.lock.acquire(performance.now() + WAIT_MS);
      if (typeof heldLock === "string")
        throw failure(`is held by ${heldLock}, and was not freed within ${WAIT_MS} ms`);
      const fence: Fence = () => {
        if (!heldLock.holds()) throw failure("was taken over");
      };
      return await scope.use((state) => work(state, fence)).finally(() => heldLock.release());
    } finally {
      this.#turnstile.leave(name);
    }
  }

  async #noteWriter(owner: string, name: string): Promise<void> {
    const folder = join(this.#sessionFolder(owner), "scopes");
    if (statsOf(join(folder, name))) return;
    await makeFolder(folder);
    await writeFile(join(folder, name), "", { mode: PRIVATE_FILE });
    await syncFolder(folder);
  }

  async #writtenBy(owner: string): Promise<string[]> {
    const folder = join(this.#sessionFolder(owner), "scopes");
    return (await diskOperation(folder, () => readdir(folder).catch(ignoreMissing))) ?? [];
  }
}

function openScope(folder: string): OpenScope {
  const lock = new FolderLock(folder);
  const damage = damageSink((found) => (scope.onDamage ?? warnOfDamage)(found));
  const state = new StateFile(folder, { damage, mayBeWritten: () => lock.isHeld() });
  const queue = pLimit(1);
  const scope: OpenScope = { lock, use: (work) => queue(() => diskOperation(folder, () => work(state))) };
  return scope;
}
