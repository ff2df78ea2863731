import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pg from "pg";
import { afterAll } from "vitest";
import { freePort } from "./free-port.js";

const script = fileURLToPath(new URL("postgres.sh", import.meta.url));

/** A server for this test file alone. It needs `initdb` and `pg_ctl` on the PATH. */
export async function ownServer() {
  const place = [await mkdtemp(join(tmpdir(), "ctxengine-pg-")), String(await freePort())];
  const control = (action) => promisify(execFile)(script, [action, ...place]);
  await control("start");
  afterAll(() => control("stop"));
  return { url: `postgres://postgres@127.0.0.1:${place[1]}/postgres`, control };
}

export async function serverUrl() {
  return process.env.CTXENGINE_POSTGRES_URL ?? (await ownServer()).url;
}

export async function sql(connectionString, text) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  return client.query(text).finally(() => client.end());
}

export const newSchema = () => `test_${randomUUID().replaceAll("-", "")}`;
