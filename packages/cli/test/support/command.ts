import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const BIN = fileURLToPath(new URL("../../dist/bin.js", import.meta.url));

/** Runs the built command. */
export function ctxengine(args, options = {}) {
  return spawnSync(process.execPath, [BIN, ...args], { encoding: "utf8", ...options });
}

/** A folder with these files in it, which goes when the test ends. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ctxengine-cli-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

export function readJsonLines(path) {
  return readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Every file under a folder, with its content. */
export function snapshot(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, "base64")]));
}

/** The source of a plugin whose engine throws once the history has `length` messages. */
export function brittlePlugin(length) {
  return `export default {
    id: "brittle",
    register(api) {
      api.registerContextEngine("brittle", () => ({
        info: { id: "brittle", name: "Brittle" },
        ingest: async () => ({ ingested: true }),
        compact: async () => ({ ok: true, compacted: false }),
        async assemble({ messages }) {
          if (messages.length >= ${length}) throw new Error("out of its depth");
          return { messages, estimatedTokens: 0 };
        },
      }));
    },
  };`;
}
