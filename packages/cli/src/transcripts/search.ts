import { open, readdir, stat } from "node:fs/promises";
import { join } from "node:path";

export interface Search {
  /** Only the main sessions of this folder. Default: all, subagents' too. */
  folder?: string;
  /** Only those that have changed since then. */
  since?: number;
}

/** A session's log, which has been found but not yet read. */
export interface AgentLog {
  agent: string;
  path: string;
  /** When it last changed. */
  time: number;
  /** Its text, or undefined if it turns out to be another folder's or a subagent's. */
  read(): Promise<string | undefined>;
}

const HEAD_BYTES = 256 * 1024;

/** The paths under a folder whose names match. A folder that does not exist has none. */
export async function filesIn(folder: string, name: RegExp, recursive = false): Promise<string[]> {
  try {
    const entries = await readdir(folder, { recursive, withFileTypes: true });
    return entries
      .filter((entry) => name.test(entry.name))
      .map((entry) => join(entry.parentPath, entry.name));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw error;
  }
}

export async function modifiedAt(path: string): Promise<number> {
  return (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
}

export async function headOf(path: string): Promise<string> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES)).finally(() => file.close());
  return buffer.toString("utf8", 0, bytesRead);
}
