import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Queue } from "@ctxengine/plugin-sdk/internal";
import { LRUCache } from "lru-cache";
import { ContextError } from "../../errors.js";
import type { DamageOptions, ScopeState } from "../store.js";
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

/** One scope's state file, with its lock. */
class OpenScope {
  /** The listener that last used the scope. */
  onDamage: DamageOptions["onDamage"];
  readonly #folder: string;
  readonly #lock: FolderLock;
  readonly #state: StateFile;
  readonly #operations = new Queue();
  /** Apart from the operations, so that reads go on while a writer waits for another process. */
  readonly #writers = new Queue();

  constructor(folder: string) {
    this.#folder = folder;
    this.#lock = new FolderLock(folder);
    const damage = damageSink((found) => (this.onDamage ?? warnOfDamage)(found));
    this.#state = new StateFile(folder, { damage, mayBeWritten: () => this.#lock.isHeld() });
  }

  use<Result>(work: (state: StateFile) => Promise<Result>): Promise<Result> {
    return this.#operations.run(() => diskOperation(this.#folder, () => work(this.#state)));
  }

  locked<Result>(work: (state: StateFile, fence: Fence) => Promise<Result>): Promise<Result> {
    const failure = (what: string): ContextError =>
      new ContextError("STORE_FAILED", `The lock on ${this.#folder} ${what}.`);
    return this.#writers.run(async () => {
      const heldLock = await this.#lock.acquire(performance.now() + WAIT_MS);
      if (typeof heldLock === "string")
        throw failure(`is held by ${heldLock}, and was not freed within ${WAIT_MS} ms`);
      const fence: Fence = () => {
        if (!heldLock.holds()) throw failure("was taken over");
      };
      return this.use((state) => work(state, fence)).finally(() => heldLock.release());
    });
  }
}

/** The state that scopes share. A session's folder notes each scope that it wrote to, for when it is deleted. */
export class ScopeFiles {
  readonly #root: string;
  readonly #sessionFolder: (sessionKey: string) => string;
  readonly #open = new LRUCache<string, OpenScope>({ max: 256 });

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
        return this.#scope(name, options).locked(async (state, fence) => {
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
      // In one operation, so that a delete cannot come between the two.
      const { scope, keys } = await file.use(async (state) => ({
        scope: (await state.header())?.scope,
        keys: await state.ownedBy(owner),
      }));
      for (const key of keys) {
        if (typeof scope === "string") rows.push({ scope, key });
        else throw new ContextError("STORE_FAILED", `The header in ${join(this.#root, name)} is damaged.`);
      }
    }
    return rows;
  }

  async deleteOwned(owner: string): Promise<void> {
    for (const name of await this.#writtenBy(owner)) {
      await this.#scope(name).locked((state, fence) => state.deleteOwned(owner, fence));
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

  #scope(name: string, options?: DamageOptions): OpenScope {
    const scope = this.#open.get(name) ?? new OpenScope(join(this.#root, name));
    scope.onDamage = options?.onDamage;
    this.#open.set(name, scope);
    return scope;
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
