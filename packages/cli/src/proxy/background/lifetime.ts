import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { type ClaudeHandover, readSettings } from "../clients/client.js";
import type { RunRequest } from "./channel.js";

/** As long as Claude Code keeps its sessions by default. */
const RESUMABLE_MS = 30 * 86_400_000;

const readOrEmpty = (path: string): Promise<string> => readFile(path, "latin1").catch(() => "");

/** Whether the command line or the environment of one of this user's processes holds any of these words. */
async function anyProcessHolds(words: string[]): Promise<boolean> {
  const holds = (text: string): boolean => words.some((word) => text.includes(word));
  if (process.platform === "win32") return false;
  if (process.platform !== "linux")
    return holds((await promisify(execFile)("/bin/ps", ["xeww"], { maxBuffer: Infinity })).stdout);
  for (const pid of (await readdir("/proc")).filter((name) => /^\d+$/.test(name))) {
    // Only the user's own processes have an environment that can be read.
    const environment = await readOrEmpty(`/proc/${pid}/environ`);
    if (environment && holds(environment + (await readOrEmpty(`/proc/${pid}/cmdline`)))) return true;
  }
  return false;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Claude Code's background sessions get their arguments over a socket, so only its roster shows them. */
function hasClaudeWorker({ configDir }: ClaudeHandover, runId: string): boolean {
  type Roster = { workers: Record<string, { pid: number }> };
  const { workers = {} } = readSettings<Roster>(join(configDir, "daemon", "roster.json"));
  return Object.values(workers).some(
    (worker) => JSON.stringify(worker).includes(runId) && isAlive(worker.pid),
  );
}

/**
 * While any process has a run's address, its port must stay open: another program that took it would be sent the API
 * key.
 */
export async function isStillUsed({ id, token, claude }: RunRequest): Promise<boolean> {
  return (claude && hasClaudeWorker(claude, id)) || anyProcessHolds([id, token]);
}

/**
 * Claude Code names our file in its resume command, and keeps it for background sessions that it may restart.
 * So the file stays, but must no longer lead to our port.
 */
export async function retireSettings({ claude }: RunRequest): Promise<void> {
  if (!claude || !existsSync(claude.settingsFile)) return;
  await writeFile(claude.settingsFile, JSON.stringify(claude.ownSettings));
  const folder = dirname(claude.settingsFile);
  for (const name of await readdir(folder)) {
    const written = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (written < Date.now() - RESUMABLE_MS) await rm(join(folder, name), { force: true });
  }
}
