import { spawn } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { fileStore } from "@ctxengine/core";
import { tempFolder } from "@ctxengine/test/files";
import { onTestFinished } from "vitest";

export * from "@ctxengine/conformance/store-suite/support";

export function scratchStore() {
  const dir = tempFolder();
  const damages = [];
  return {
    dir,
    damages,
    /** As a new process would. */
    open: (key = "s") => fileStore(dir).open(key, { onDamage: (damage) => damages.push(damage) }),
    /** In the only session's folder. */
    path: (name) => join(dir, "sessions", readdirSync(join(dir, "sessions"))[0], name),
  };
}

export const logName = (firstSeq) => `log-${String(firstSeq).padStart(12, "0")}.jsonl`;

export function edit(path, change) {
  writeFileSync(path, change(readFileSync(path, "latin1")), "latin1");
}

export function filesUnder(dir) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
}

/** Runs a script of `children/` on the built package, after the shell command `limit` and inside `wrapper`. */
export function runChild(script, args, limit = "true", wrapper = []) {
  const path = fileURLToPath(new URL(`children/${script}`, import.meta.url));
  const [command, ...rest] = [...wrapper, "sh", "-c", `${limit} && exec "$@"`, "sh", process.execPath, path];
  const child = spawn(command, [...rest, ...args], { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  child.stdout.on("data", (bytes) => (output += bytes));
  return { child, output: new Promise((resolve) => child.on("close", () => resolve(output))) };
}
