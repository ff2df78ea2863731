import { randomUUID } from "node:crypto";
import { readdir, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { LocalLeases } from "../local-leases.js";
import type { ContextStore, SessionQuery, StoredSession } from "../store.js";
import { damageSink } from "./damage.js";
import { diskOperation, folderName, ignoreMissing, syncFolder } from "./disk.js";
import { LogFiles } from "./log.js";
import { ScopeFiles } from "./scopes.js";
import { openSession } from "./session.js";
import { StateFile } from "./state.js";

const FOLDER_NAME = /_[\da-f]{32}$/;
/** No wider than what the store makes itself, since the folder may hold the user's own files too. */
const DELETED_NAME = /^deleted-[\da-f-]{36}\.tmp$/;

async function describe(
  folder: string,
  { having, onDamage }: SessionQuery,
): Promise<StoredSession | undefined> {
  const damage = damageSink(onDamage);
  const options = { damage, mayBeWritten: () => true };
  let empty: StoredSession | undefined;
  if (having) {
    const state = new StateFile(folder, options);
    if ((await state.getUnindexed(having.key)) !== having.value) return undefined;
    const sessionKey = (await state.header())?.sessionKey;
    if (typeof sessionKey === "string") empty = { sessionKey, entries: 0, updatedAt: 0 };
  }
  const log = new LogFiles(folder, options);
  await log.refresh();
  const [last] = await log.read({ fromEnd: true, limit: 1 });
  if (!last) return empty;
  const sessionKey = await log.sessionKey();
  if (sessionKey !== undefined) return { sessionKey, entries: last.seq, updatedAt: last.timestamp };
  damage.report({
    place: folder,
    reason: "no header names this session, so it opens by its id but is not listed",
  });
  return empty;
}

/** A store of append-only JSONL files under `dir`, for the processes of one machine. A write is on disk when it returns. */
export function fileStore(dir: string): ContextStore {
  const root = resolve(dir);
  const sessions = join(root, "sessions");
  const folderOf = (sessionKey: string): string => join(sessions, folderName(sessionKey));
  const scopes = new ScopeFiles(join(root, "scopes"), folderOf);
  const leases = new LocalLeases();

  /** One rename, which needs no free space, removes the session and its lock. What a crash leaves goes the next time. */
  async function remove(folder: string): Promise<boolean> {
    const names = await readdir(folder).catch(ignoreMissing);
    if (!names) return false;
    const deleted = join(root, `deleted-${randomUUID()}.tmp`);
    const moved = await rename(folder, deleted).then(() => true, ignoreMissing);
    await syncFolder(sessions);
    for (const name of (await readdir(root)).filter((each) => DELETED_NAME.test(each))) {
      await rm(join(root, name), { recursive: true, force: true, maxRetries: 3 });
    }
    return moved === true && names.some((name) => name.startsWith("log-"));
  }

  return {
    open: (sessionKey, options) => openSession(folderOf(sessionKey), sessionKey, leases, options),
    scopeState: (scope, options) => scopes.state(scope, options),
    ownedScopeKeys: (sessionKey) => scopes.ownedKeys(sessionKey),
    async list({ after, limit = Infinity, ...query } = {}) {
      const names = (await diskOperation(sessions, () => readdir(sessions).catch(ignoreMissing))) ?? [];
      const start = after === undefined ? "" : folderName(after);
      const found: StoredSession[] = [];
      for (const name of names.filter((each) => each > start && FOLDER_NAME.test(each)).sort()) {
        if (found.length >= limit) break;
        const folder = join(sessions, name);
        const session = await diskOperation(folder, () => describe(folder, query));
        if (session) found.push(session);
      }
      return found;
    },
    async delete(sessionKey) {
      const folder = folderOf(sessionKey);
      const lease = leases.get(sessionKey);
      await scopes.deleteOwned(sessionKey);
      const existed = await diskOperation(folder, () => remove(folder));
      await lease?.release();
      return existed;
    },
    deleteScope: (scope) => scopes.delete(scope),
    async close() {
      scopes.clear();
    },
  };
}
