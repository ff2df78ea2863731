import { constants, existsSync } from "node:fs";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

type Row = Record<string, unknown>;
export type Query = (sql: string, parameter: string) => Row[];

interface NodeSqlite {
  DatabaseSync: new (
    path: string,
    options: { readOnly: true },
  ) => { prepare(sql: string): { all(parameter: string): Row[] }; close(): void };
}

/** Reads a database that another program may have open. */
export async function withDatabase<Result>(path: string, read: (query: Query) => Result): Promise<Result> {
  const builtIn = process.getBuiltinModule("node:sqlite") as NodeSqlite | undefined;
  if (!builtIn) return withCopy(path, read);
  const database = new builtIn.DatabaseSync(path, { readOnly: true });
  try {
    return read((sql, parameter) => database.prepare(sql).all(parameter));
  } finally {
    database.close();
  }
}

/** Node 20 has no SQLite, and the WebAssembly build reads a write-ahead log only if it has the files to itself. */
async function withCopy<Result>(path: string, read: (query: Query) => Result): Promise<Result> {
  const { default: sqlite } = await import("node-sqlite3-wasm");
  const folder = await mkdtemp(join(tmpdir(), "ctxengine-"));
  try {
    for (const end of ["", "-wal"])
      if (existsSync(path + end))
        await copyFile(path + end, join(folder, `copy${end}`), constants.COPYFILE_FICLONE);
    const database = new sqlite.Database(join(folder, "copy"));
    try {
      database.exec("pragma locking_mode = exclusive");
      return read((sql, parameter) => database.all(sql, parameter));
    } finally {
      database.close();
    }
  } finally {
    await rm(folder, { recursive: true });
  }
}
