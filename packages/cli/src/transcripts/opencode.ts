import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { errorAt } from "../output/errors.js";
import { filesIn, type AgentLog, type Search } from "./search.js";
import { withDatabase, type Query } from "./sqlite.js";

interface StoredRecord {
  id: string;
  directory?: string;
  parentID?: string;
  time?: { updated?: number };
}

/**
 * opencode keeps its sessions in SQLite, and before version 1.2 in a file for each part. Both are converted to the
 * JSON of `opencode export`.
 */
export async function opencodeSessions(home: string, search: Search): Promise<AgentLog[]> {
  const path = join(home, "opencode.db");
  if (!existsSync(path)) return inStorage(join(home, "storage"), search);
  try {
    return await withDatabase(path, (query) => inDatabase(path, search, query));
  } catch (cause) {
    throw errorAt(path, cause);
  }
}

function inDatabase(path: string, { folder, since = 0 }: Search, query: Query): AgentLog[] {
  const used = "select * from session where exists (select 1 from message where session_id = session.id)";
  const sessions = folder
    ? query(`${used} and directory = ? and parent_id is null order by time_updated desc limit 1`, folder)
    : query(`${used} and time_updated >= cast(? as integer)`, String(since));
  return sessions.map((session) => asExport(path, session, query));
}

function asExport(path: string, session: Record<string, unknown>, query: Query): AgentLog {
  const id = String(session.id);
  const parsed = (json: unknown): object => JSON.parse(typeof json === "string" ? json : "{}") as object;
  const messages = query(
    "select id, data from message where session_id = ? order by time_created, id",
    id,
  ).map((message) => ({
    info: { ...parsed(message.data), id: message.id },
    parts: query("select data from part where message_id = ? order by id", String(message.id)).map(
      ({ data }) => parsed(data),
    ),
  }));
  const text = JSON.stringify({ info: { revert: parsed(session.revert) }, messages });
  return { agent: "opencode", path, time: Number(session.time_updated), read: async () => text };
}

async function readAll(folder: string, recursive = false): Promise<(StoredRecord & { path: string })[]> {
  const records = [];
  for (const path of (await filesIn(folder, /\.json$/, recursive)).sort())
    records.push({ ...(JSON.parse(await readFile(path, "utf8")) as StoredRecord), path });
  return records;
}

async function inStorage(storage: string, { folder }: Search): Promise<AgentLog[]> {
  const sessions = await readAll(join(storage, "session"), true);
  return sessions
    .filter(({ directory, parentID }) => !folder || (directory === folder && !parentID))
    .map((info) => ({
      agent: "opencode",
      path: info.path,
      time: info.time?.updated ?? 0,
      async read() {
        const messages = [];
        for (const message of await readAll(join(storage, "message", info.id)))
          messages.push({ info: message, parts: await readAll(join(storage, "part", message.id)) });
        return JSON.stringify({ info, messages });
      },
    }));
}
