import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const BIN = fileURLToPath(new URL("../../dist/bin.js", import.meta.url));

/** Runs the built command. */
export function ctxengine(args, options = {}) {
  return spawnSync(process.execPath, [BIN, ...args], { encoding: "utf8", ...options });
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
