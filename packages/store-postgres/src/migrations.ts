import { ContextError } from "@ctxengine/core";
import pg from "pg";
import { idOf, INDEXED_BYTES } from "./encoding.js";

/**
 * Version n is at n - 1. A released migration never changes.
 *
 * Each write is one call of a function, so a client that stalls holds no row lock.
 */
const MIGRATIONS: ((schema: string) => string)[] = [
  (schema) => `
    CREATE TABLE ${schema}.sessions (
      id bytea PRIMARY KEY,
      key text NOT NULL,
      head bigint NOT NULL DEFAULT 0,
      updated_at double precision,
      lease uuid,
      lease_expires timestamptz,
      lease_writes bigint NOT NULL DEFAULT 0,
      waiter uuid,
      waiter_expires timestamptz
    ) WITH (fillfactor = 70);

    CREATE TABLE ${schema}.entries (
      session bytea NOT NULL,
      seq bigint NOT NULL,
      id bytea NOT NULL,
      entry text NOT NULL,
      PRIMARY KEY (session, seq)
    );
    CREATE INDEX ON ${schema}.entries (id);

    CREATE TABLE ${schema}.state (
      id bytea PRIMARY KEY,
      space bytea NOT NULL,
      scope text,
      key text NOT NULL,
      sort_key bytea NOT NULL,
      value text NOT NULL,
      owner bytea NOT NULL,
      write_id uuid NOT NULL
    );
    CREATE INDEX ON ${schema}.state (space, substr(sort_key, 1, ${INDEXED_BYTES}));
    CREATE INDEX ON ${schema}.state (owner);

    CREATE FUNCTION ${schema}.acquire(_session bytea, _key text, _lease uuid, _ttl interval, _waits boolean)
    RETURNS boolean LANGUAGE plpgsql AS $body$
    BEGIN
      -- A grant that a crash forgets only makes its first write fail.
      SET LOCAL synchronous_commit = off;
      INSERT INTO ${schema}.sessions AS s (id, key, lease, lease_expires)
      VALUES (_session, _key, _lease, clock_timestamp() + _ttl)
      ON CONFLICT (id) DO UPDATE
      SET lease = _lease, lease_expires = clock_timestamp() + _ttl, lease_writes = 0, waiter = NULL
      WHERE s.lease = _lease OR (
        -- After a restart, holders get time to connect again.
        (s.lease IS NULL OR greatest(s.lease_expires, pg_postmaster_start_time() + _ttl) < clock_timestamp())
        AND (NOT _waits OR s.waiter IS NULL OR s.waiter = _lease OR s.waiter_expires < clock_timestamp())
      );
      IF FOUND THEN RETURN true; END IF;
      UPDATE ${schema}.sessions SET waiter = _lease, waiter_expires = clock_timestamp() + interval '250 ms'
      WHERE _waits AND id = _session
        AND (waiter IS NULL OR waiter = _lease OR waiter_expires < clock_timestamp());
      RETURN false;
    END $body$;

    CREATE FUNCTION ${schema}.append(
      _session bytea, _lease uuid, _ttl interval, _is_retry boolean,
      _first bigint, _ids bytea[], _entries text[], _updated_at double precision
    ) RETURNS text LANGUAGE plpgsql AS $body$
    DECLARE
      held ${schema}.sessions;
      total integer := cardinality(_entries);
    BEGIN
      SELECT * INTO held FROM ${schema}.sessions WHERE id = _session FOR UPDATE;
      IF _is_retry AND total > 0 AND EXISTS (
        SELECT FROM ${schema}.entries
        WHERE session = _session AND seq = _first + total - 1 AND entry = _entries[total]
      ) THEN RETURN 'written'; END IF;
      IF held.lease IS DISTINCT FROM _lease THEN RETURN 'lost'; END IF;
      IF total = 0 THEN RETURN 'written'; END IF;
      IF held.head + 1 <> _first THEN RETURN 'refused'; END IF;
      INSERT INTO ${schema}.entries (session, seq, id, entry)
      SELECT _session, _first + n - 1, id, entry FROM unnest(_ids, _entries) WITH ORDINALITY AS e (id, entry, n);
      UPDATE ${schema}.sessions
      SET head = head + total, updated_at = _updated_at, lease_expires = clock_timestamp() + _ttl
      WHERE id = _session;
      RETURN 'written';
    END $body$;

    CREATE FUNCTION ${schema}.write_state(
      _owner bytea, _lease uuid, _lease_write bigint, _space bytea, _scope text, _write_id uuid, _unless bytea,
      _ids bytea[], _keys text[], _sort_keys bytea[], _values text[]
    ) RETURNS text LANGUAGE plpgsql AS $body$
    DECLARE
      held ${schema}.sessions;
      earlier uuid;
    BEGIN
      IF _scope IS NULL THEN
        SELECT * INTO held FROM ${schema}.sessions WHERE id = _owner FOR UPDATE;
        IF held.lease IS DISTINCT FROM _lease THEN RETURN 'lost'; END IF;
        IF held.lease_writes >= _lease_write THEN RETURN 'written'; END IF;
      ELSE
        PERFORM pg_advisory_xact_lock(hashtextextended(encode(_space, 'hex'), 0));
      END IF;
      SELECT write_id INTO earlier FROM ${schema}.state WHERE id = _unless;
      IF FOUND THEN RETURN CASE earlier WHEN _write_id THEN 'written' ELSE 'refused' END; END IF;
      DELETE FROM ${schema}.state
      WHERE id = ANY (ARRAY(SELECT id FROM unnest(_ids, _values) AS c (id, value) WHERE value IS NULL));
      INSERT INTO ${schema}.state (id, space, scope, key, sort_key, value, owner, write_id)
      SELECT id, _space, _scope, key, sort_key, value, _owner, _write_id
      FROM unnest(_ids, _keys, _sort_keys, _values) AS c (id, key, sort_key, value) WHERE value IS NOT NULL
      ON CONFLICT (id) DO UPDATE SET value = excluded.value, owner = _owner, write_id = _write_id;
      UPDATE ${schema}.sessions SET lease_writes = _lease_write WHERE _scope IS NULL AND id = _owner;
      RETURN 'written';
    END $body$;

    CREATE FUNCTION ${schema}.delete_session(_session bytea) RETURNS void LANGUAGE plpgsql AS $body$
    BEGIN
      -- First, so that it waits for a write in progress and the next statements see that write.
      DELETE FROM ${schema}.sessions WHERE id = _session;
      DELETE FROM ${schema}.entries WHERE session = _session;
      DELETE FROM ${schema}.state WHERE owner = _session;
    END $body$;
  `,
];

async function versionOf(pool: pg.Pool, schemaName: string): Promise<number> {
  const { rowCount } = await pool.query(
    "SELECT FROM pg_catalog.pg_tables WHERE schemaname = $1 AND tablename = 'migrations'",
    [schemaName],
  );
  if (rowCount === 0) return 0;
  const { rows } = await pool.query<{ version: number }>(
    `SELECT coalesce(max(version), 0) AS version FROM ${pg.escapeIdentifier(schemaName)}.migrations`,
  );
  return rows[0]!.version;
}

/** One transaction, under a lock, that applies whatever another process has not applied meanwhile. */
function migrationScript(schemaName: string): string {
  const schema = pg.escapeIdentifier(schemaName);
  const steps = MIGRATIONS.map(
    (migration, index) => `
      IF NOT EXISTS (SELECT FROM ${schema}.migrations WHERE version = ${index + 1}) THEN
        ${migration(schema)}
        INSERT INTO ${schema}.migrations (version) VALUES (${index + 1});
      END IF;`,
  );
  return `
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SELECT pg_advisory_xact_lock(${idOf("migrations", schemaName).readInt32BE()});
    DO $migrate$ BEGIN
      -- IF NOT EXISTS would need the right to create schemas even where this one is there.
      IF NOT EXISTS (SELECT FROM pg_catalog.pg_namespace WHERE nspname = ${pg.escapeLiteral(schemaName)}) THEN
        CREATE SCHEMA ${schema};
      END IF;
      CREATE TABLE IF NOT EXISTS ${schema}.migrations (
        version integer PRIMARY KEY,
        applied_at timestamptz NOT NULL DEFAULT now()
      );
      ${steps.join("")}
    END $migrate$`;
}

/** Changes nothing, and so needs no right to, where the schema is up to date. */
export async function migrate(pool: pg.Pool, schemaName: string): Promise<void> {
  const version = await versionOf(pool, schemaName);
  if (version > MIGRATIONS.length) {
    throw new ContextError(
      "STORE_VERSION_UNSUPPORTED",
      `Schema "${schemaName}" has version ${version}, and this release knows up to ${MIGRATIONS.length}. Upgrade @ctxengine/store-postgres.`,
    );
  }
  if (version < MIGRATIONS.length) await pool.query(migrationScript(schemaName));
}
