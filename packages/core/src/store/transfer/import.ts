import type { StorageChange } from "@ctxengine/plugin-sdk";
import { ContextError } from "../../errors.js";
import type { LogEntry } from "../entries.js";
import { sessionName } from "../rules.js";
import type { ContextStore, Lease, SessionLog, StoredSession } from "../store.js";
import { type ExportLines, type ExportSource, parseLines, readHeader, readRecords } from "./read.js";

/** Characters of the export that go into one write. */
const BATCH_LENGTH = 1024 * 1024;

export interface ImportOptions {
  /** Default: the key that the session was exported under. */
  sessionKey?: string;
  /** How long to wait if another writer holds that key. Default 30,000. */
  waitMs?: number;
}

async function copy(
  lines: ExportLines,
  store: ContextStore,
  sessionKey: string,
  lease: Lease,
): Promise<LogEntry> {
  const state: StorageChange[] = [];
  const entries: LogEntry[] = [];
  const scopeRows = new Map<string, StorageChange[]>();
  let batched = 0;
  let last: LogEntry | undefined;

  async function flush(): Promise<void> {
    if (state.length > 0) await lease.writeState(state.splice(0));
    if (entries.length > 0) await lease.append(entries.splice(0));
    for (const [scope, rows] of scopeRows) await store.scopeState(scope).write(sessionKey, rows);
    scopeRows.clear();
    batched = 0;
  }

  for await (const { record, length } of readRecords(lines)) {
    if (record.kind === "entry") {
      last = record.entry as LogEntry;
      if (last.type === "compaction" && last.rotates) await flush();
      entries.push(last);
    } else if (record.kind === "state") {
      state.push(record);
    } else if ((await store.scopeState(record.scope).get(record.key)) === undefined) {
      // A row that is there belongs to another session, and stays as it is.
      if (!scopeRows.has(record.scope)) scopeRows.set(record.scope, []);
      scopeRows.get(record.scope)!.push(record);
    }
    batched += length;
    if (batched >= BATCH_LENGTH) await flush();
  }
  await flush();
  return last!;
}

async function ensureUnused(log: SessionLog, lease: Lease, sessionKey: string): Promise<void> {
  if ((await log.read({ fromEnd: true, limit: 1 })).length > 0) {
    throw new ContextError(
      "SESSION_EXISTS",
      `${sessionName(sessionKey)} is already in this store. Delete it first, or import under another id.`,
    );
  }
  // State with no log is left by a session that was opened and never written to.
  await lease.writeState((await log.state.list()).map(({ key }) => ({ key, value: undefined })));
}

/** Makes a new session from what `exportSession` gave. If that fails, what was written is deleted again. */
export async function importSession(
  store: ContextStore,
  source: ExportSource,
  options: ImportOptions = {},
): Promise<StoredSession> {
  const lines = parseLines(source);
  let log: SessionLog | undefined;
  let lease: Lease | undefined;
  try {
    const exportedKey = await readHeader(lines);
    const { sessionKey = exportedKey, waitMs = 30_000 } = options;
    log = store.open(sessionKey);
    lease = await log.acquire({ waitMs });
    await ensureUnused(log, lease, sessionKey);
    const last = await copy(lines, store, sessionKey, lease).catch(async (error: unknown) => {
      // With the lease lost, the session is another writer's.
      if (!ContextError.is(error, "LEASE_LOST")) await store.delete(sessionKey);
      throw error;
    });
    return { sessionKey, entries: last.seq, updatedAt: last.timestamp };
  } finally {
    await lines.return();
    await lease?.release();
    await log?.close();
  }
}
