import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { benchFile } from "../paths.js";

const SERVER_SCRIPT = fileURLToPath(benchFile("../test/postgres.sh"));

export function hasPostgres(): boolean {
  return spawnSync("initdb", ["--version"]).status === 0;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Runs `use` with a throwaway server on the loopback interface, with PostgreSQL's default durability. */
export async function withPostgres<Result>(
  use: (connectionString: string) => Promise<Result>,
): Promise<Result> {
  const port = String(await freePort());
  const dir = mkdtempSync(join(tmpdir(), "ctxengine-bench-postgres-"));
  const stop = (): void => void execFileSync(SERVER_SCRIPT, ["stop", dir, port]);
  execFileSync(SERVER_SCRIPT, ["start", dir, port]);
  process.once("exit", stop);
  try {
    return await use(`postgres://postgres@127.0.0.1:${port}/postgres`);
  } finally {
    process.off("exit", stop);
    stop();
  }
}
