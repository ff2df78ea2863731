import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const PACKAGE = import.meta.resolve("@ctxengine/bench/package.json");

/** A path from this package's folder. */
export function benchFile(path: string): URL {
  return new URL(path, PACKAGE);
}

/** Runs one of this package's Python scripts, which read and print JSON. */
export function runPython(script: string, args: string[], input: unknown): unknown {
  const output = execFileSync(
    process.env.CTXENGINE_PYTHON ?? "python3",
    [fileURLToPath(benchFile(script)), ...args],
    {
      input: JSON.stringify(input),
      maxBuffer: Infinity,
      stdio: ["pipe", "pipe", "inherit"],
    },
  );
  return JSON.parse(String(output));
}
