import { ContextError, type ContextStore, type LogEntry, type SessionLog } from "@ctxengine/core";
import { Database } from "./database.js";
import { bound, idOf } from "./encoding.js";
import { Leases } from "./leases.js";
import { StateRows } from "./state.js";

export interface PostgresStoreOptions {
  connectionString: string;
  /** Holds the store's tables, and is made on first use. Default `ctxengine`. */
  schema?: string;
  /** Besides one for heartbeats. Default 10. */
  maxConnections?: number;
  /** A session is free this long after its holder's last heartbeat. Default 5,000. */
  leaseTtlMs?: number;
  /** How long to go on trying after a connection fails. Default 15,000. */
  retryMs?: number;
}

function withDefaults(options: PostgresStoreOptions): Required<PostgresStoreOptions> {
  const {
    connectionString,
    schema = "ctxengine",
    maxConnections = 10,
    leaseTtlMs = 5_000,
    retryMs = 15_000,
  } = options;
  const rules: [boolean, string][] = [
    [
      typeof connectionString === "string" && connectionString !== "",
      "connectionString must be a postgres:// URL",
    ],
    [/^[\w-]{1,63}$/.test(schema), "schema must be 1 to 63 letters, digits, hyphens or underscores"],
    [Number.isInteger(maxConnections) && maxConnections > 0, "maxConnections must be a positive integer"],
    [Number.isInteger(leaseTtlMs) && leaseTtlMs > 0, "leaseTtlMs must be a positive integer"],
    [retryMs >= 0, "retryMs must be 0 or more"],
  ];
  const broken = rules.find(([holds]) => !holds);
  if (broken) throw new ContextError("CONFIG_INVALID", `postgresStore: ${broken[1]}.`);
  return { connectionString, schema, maxConnections, leaseTtlMs, retryMs };
}

function openSession(database: Database, leases: Leases, sessionKey: string): SessionLog {
  const { schema } = database;
  const session = idOf("session", sessionKey);
  const select = async (condition: string, values: unknown[]): Promise<LogEntry[]> => {
    const rows = await database.query<{ entry: string }>(
      `SELECT entry FROM ${schema}.entries WHERE ${condition} ORDER BY seq`,
      values,
    );
    return rows.map(({ entry }) => JSON.parse(entry) as LogEntry);
  };
  const last = `least((SELECT head FROM ${schema}.sessions WHERE id = $1), $3::bigint - 1)`;
  return {
    // A log has no gaps here, so a limit is a range, which costs the same under any query plan.
    read: ({ after = 0, before, limit, fromEnd } = {}) =>
      select(
        fromEnd
          ? `session = $1 AND seq > greatest($2, ${last} - $4::bigint) AND seq <= ${last}`
          : `session = $1 AND seq > $2 AND seq <= least(${last}, $2::bigint + $4::bigint)`,
        [session, bound(after), bound(before), bound(limit)],
      ),
    get: (seqs) => select("session = $1 AND seq = ANY ($2)", [session, seqs.filter(Number.isSafeInteger)]),
    find: (ids) => select("id = ANY ($1)", [ids.map((id) => idOf("entry", sessionKey, id))]),
    state: new StateRows(database, "session", sessionKey),
    acquire: (options) => leases.acquire(sessionKey, options),
    async close() {},
  };
}

/** A store for hosts on several machines. It connects, and migrates its schema, on first use. */
export function postgresStore(options: PostgresStoreOptions): ContextStore {
  const settings = withDefaults(options);
  const database = new Database(settings);
  const heartbeats = new Database({ ...settings, maxConnections: 1, retryMs: 0 });
  const leases = new Leases(database, heartbeats, settings.leaseTtlMs);
  const { schema } = database;

  return {
    open: (sessionKey) => openSession(database, leases, sessionKey),
    scopeState(scope) {
      const rows = new StateRows(database, "scope", scope);
      return {
        get: rows.get,
        list: rows.list,
        write: async (sessionKey, changes, writeOptions) =>
          (await rows.prepare(changes, writeOptions)({ sessionKey })) === "written",
      };
    },
    async ownedScopeKeys(sessionKey) {
      const rows = await database.query<{ scope: string; key: string }>(
        `SELECT scope, key FROM ${schema}.state WHERE owner = $1 AND scope IS NOT NULL ORDER BY space, sort_key`,
        [idOf("session", sessionKey)],
      );
      return rows.map((row) => ({
        scope: JSON.parse(row.scope) as string,
        key: JSON.parse(row.key) as string,
      }));
    },
    async list({ after, limit, having } = {}) {
      const wanted = having
        ? `id IN (SELECT owner FROM ${schema}.state WHERE scope IS NULL AND key = $3 AND value = $4)`
        : "head > 0";
      const rows = await database.query<{ key: string; head: string; updated_at: number | null }>(
        `SELECT key, head, updated_at FROM ${schema}.sessions WHERE ${wanted} AND id > $1 ORDER BY id LIMIT $2`,
        [
          after === undefined ? Buffer.alloc(0) : idOf("session", after),
          bound(limit),
          ...(having ? [JSON.stringify(having.key), JSON.stringify(having.value)] : []),
        ],
      );
      return rows.map((row) => ({
        sessionKey: JSON.parse(row.key) as string,
        entries: Number(row.head),
        updatedAt: row.updated_at ?? 0,
      }));
    },
    async delete(sessionKey) {
      const session = [idOf("session", sessionKey)];
      // Asked apart, since a deletion that is repeated after a lost connection finds nothing.
      const found = await database.query(
        `SELECT FROM ${schema}.sessions WHERE id = $1 AND head > 0`,
        session,
      );
      await database.query(`SELECT ${schema}.delete_session($1)`, session);
      return found.length > 0;
    },
    async close() {
      await Promise.all([database.close(), heartbeats.close()]);
    },
  };
}
