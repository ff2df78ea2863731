import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** What a plugin takes for OpenClaw's own folders. */
export interface Folders {
  stateDir: string;
  agentDir: string;
  workspaceDir: string;
}

let scratchRoot: string | undefined;

/** A new folder that goes when the process ends. */
export function scratchFolder(): string {
  if (!scratchRoot) {
    const root = (scratchRoot = mkdtempSync(join(tmpdir(), "ctxengine-openclaw-")));
    process.once("exit", () => rmSync(root, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratchRoot, "state-"));
}

/** Never `root` itself: these are deleted whole, and the caller may keep other files there. */
export function foldersOf(root: string, pluginId: string, scope: string | undefined): Folders {
  const hash = (text: string): string =>
    createHash("sha256").update(text, "utf16le").digest("hex").slice(0, 32);
  const plugin = /^\w[\w-]*$/.test(pluginId) ? pluginId : hash(pluginId);
  const stateDir = join(root, plugin, scope === undefined ? "unscoped" : `scope-${hash(scope)}`);
  return {
    stateDir,
    agentDir: join(stateDir, "agents", "main", "agent"),
    workspaceDir: join(stateDir, "workspace"),
  };
}

export function makeFolders({ agentDir, workspaceDir }: Folders): void {
  for (const folder of [agentDir, workspaceDir]) mkdirSync(folder, { recursive: true, mode: 0o700 });
}
