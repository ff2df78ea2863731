import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

let scratchRoot: string | undefined;

/** A new folder that goes when the process ends. */
export function scratchFolder(): string {
  if (!scratchRoot) {
    const root = (scratchRoot = mkdtempSync(join(tmpdir(), "ctxengine-openclaw-")));
    process.once("exit", () => rmSync(root, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratchRoot, "state-"));
}

/** Plugins read this variable as they start, and without it open the files of the user's real OpenClaw. */
export function withStateDir<Result>(stateDir: string, start: () => Result): Result {
  const before = process.env.OPENCLAW_STATE_DIR;
  process.env.OPENCLAW_STATE_DIR = stateDir;
  try {
    return start();
  } finally {
    if (before === undefined) delete process.env.OPENCLAW_STATE_DIR;
    else process.env.OPENCLAW_STATE_DIR = before;
  }
}
