import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pg from "pg";
import { afterAll } from "vitest";

const script = fileURLToPath(new URL("server.sh", import.meta.url));

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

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
