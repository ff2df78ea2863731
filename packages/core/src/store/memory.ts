import type { StorageChange } from "@ctxengine/plugin-sdk";
import type { LogEntry } from "./entries.js";
import { compareKeys, KeyIndex } from "./key-index.js";
import { LocalLeases } from "./local-leases.js";
import { checkContinues, encodeValue, leaseLost } from "./rules.js";
import type { ContextStore, Lease, SessionLog, StateReader, StateWriteOptions } from "./store.js";

/** Values are kept as JSON text, so that neither writer nor reader can change them. */
type Rows = KeyIndex<{ json: string; owner: string }>;

interface Log {
  /** The entry with `seq` n is at n - 1. */
  entries: LogEntry[];
  /** Filled by `find`, so that a host that never asks does not pay. */
  byId: Map<string, LogEntry>;
  indexed: number;
}

function rowsOf(tables: Map<string, Rows>, name: string): Rows {
  if (!tables.has(name)) tables.set(name, new KeyIndex());
  return tables.get(name)!;
}

function readerOf(tables: Map<string, Rows>, name: string): StateReader {
  return {
    async get(key) {
      const row = tables.get(name)?.get(key);
      return row && (JSON.parse(row.json) as unknown);
    },
    async list(query) {
      const rows = tables.get(name)?.list(query) ?? [];
      return rows.map(([key, row]) => ({ key, value: JSON.parse(row.json) as unknown }));
    },
  };
}

function write(
  rows: Rows,
  owner: string,
  changes: readonly StorageChange[],
  { unlessExists }: StateWriteOptions = {},
): boolean {
  const encoded = changes.map(({ key, value }) => ({ key, json: encodeValue(key, value) }));
  if (unlessExists !== undefined && rows.get(unlessExists)) return false;
  for (const { key, json } of encoded) {
    if (json === undefined) rows.delete(key);
    else rows.set(key, { json, owner });
  }
  return true;
}

function inLogOrder(entries: (LogEntry | undefined)[]): LogEntry[] {
  return [...new Set(entries)].filter((entry) => entry !== undefined).sort((a, b) => a.seq - b.seq);
}

/** A store in this process's memory. It keeps entries as they are given, and its data outlives `close()`. */
export function memoryStore(): ContextStore {
  const logs = new KeyIndex<Log>();
  const states = new Map<string, Rows>();
  const scopes = new Map<string, Rows>();
  const leases = new LocalLeases();

  function grantLease(sessionKey: string): Lease {
    const lease: Lease = {
      async append(entries) {
        if (leases.get(sessionKey) !== lease) throw leaseLost(sessionKey);
        if (entries.length === 0) return;
        const log: Log = logs.get(sessionKey) ?? { entries: [], byId: new Map(), indexed: 0 };
        checkContinues(sessionKey, log.entries.length, entries);
        if (log.entries.length === 0) logs.set(sessionKey, log);
        for (const entry of entries) log.entries.push(entry);
      },
      async writeState(changes, options) {
        if (leases.get(sessionKey) !== lease) throw leaseLost(sessionKey);
        return write(rowsOf(states, sessionKey), sessionKey, changes, options);
      },
      async release() {
        if (leases.get(sessionKey) === lease) leases.release(sessionKey);
      },
    };
    return lease;
  }

  function open(sessionKey: string): SessionLog {
    return {
      async read({ after = 0, before = Infinity, limit = Infinity, fromEnd = false } = {}) {
        const entries = logs.get(sessionKey)?.entries ?? [];
        const start = Math.max(after, 0);
        const end = Math.max(Math.min(before - 1, entries.length), start);
        const count = Math.min(end - start, Math.max(limit, 0));
        return fromEnd ? entries.slice(end - count, end) : entries.slice(start, start + count);
      },
      async get(seqs) {
        const entries = logs.get(sessionKey)?.entries ?? [];
        return inLogOrder(seqs.map((seq) => entries[seq - 1]));
      },
      async find(ids) {
        const log = logs.get(sessionKey);
        if (!log) return [];
        for (const entry of log.entries.slice(log.indexed)) log.byId.set(entry.id, entry);
        log.indexed = log.entries.length;
        return inLogOrder(ids.map((id) => log.byId.get(id)));
      },
      state: readerOf(states, sessionKey),
      acquire: (options) => leases.acquire(sessionKey, options, async () => grantLease(sessionKey)),
      async close() {},
    };
  }

  return {
    open,
    scopeState: (scope) => ({
      ...readerOf(scopes, scope),
      write: async (owner, changes, options) => write(rowsOf(scopes, scope), owner, changes, options),
    }),
    async ownedScopeKeys(sessionKey) {
      return [...scopes].flatMap(([scope, rows]) =>
        rows.list().flatMap(([key, { owner }]) => (owner === sessionKey ? [{ scope, key }] : [])),
      );
    },
    async list({ after, limit, having } = {}) {
      const matches = (key: string): boolean =>
        states.get(key)?.get(having!.key)?.json === JSON.stringify(having!.value) &&
        (after === undefined || compareKeys(key, after) > 0);
      const keys = having
        ? [...states.keys()].filter(matches).sort(compareKeys).slice(0, limit)
        : logs.list({ after, limit }).map(([key]) => key);
      return keys.map((sessionKey) => {
        const entries = logs.get(sessionKey)?.entries ?? [];
        return { sessionKey, entries: entries.length, updatedAt: entries.at(-1)?.timestamp ?? 0 };
      });
    },
    async delete(sessionKey) {
      const existed = logs.get(sessionKey) !== undefined;
      logs.delete(sessionKey);
      states.delete(sessionKey);
      for (const [scope, rows] of scopes) {
        for (const [key, row] of rows.list()) if (row.owner === sessionKey) rows.delete(key);
        if (rows.size === 0) scopes.delete(scope);
      }
      await leases.get(sessionKey)?.release();
      return existed;
    },
    async close() {},
  };
}
