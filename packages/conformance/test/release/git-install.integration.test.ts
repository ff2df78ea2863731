import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, run } from "@ctxengine/test/workspace";
import { expect, it, onTestFinished } from "vitest";

const SOURCES = {
  git: async () => `git+${pathToFileURL(ROOT).href}`,
  async "its package"(folder) {
    await run(join(ROOT, "packages/ctxengine"), "pnpm", "pack", "--pack-destination", folder);
    return join(folder, readdirSync(folder)[0]);
  },
};

it.each(Object.keys(SOURCES))(
  "installs globally from %s, in under 30 MB, as a whole command",
  async (source) => {
    const folder = mkdtempSync(join(tmpdir(), "ctxengine-install-"));
    onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
    await run(folder, "npm", "install", "--global", "--prefix", folder, await SOURCES[source](folder));
    const command = join(folder, "bin/ctxengine");
    expect(Number.parseInt(await run(folder, "du", "-sm", "lib"))).toBeLessThan(30);

    for (const engine of ["legacy", "rolling-window", "summarizing", "rag", "working-set"]) {
      await run(folder, command, "replay", "--engine", engine, "--prompts", "out.jsonl");
      const lines = readFileSync(join(folder, "out.jsonl"), "utf8").trim().split("\n");
      expect(new Set(lines.map((line) => JSON.parse(line).engine))).toEqual(new Set([engine]));
    }
    const behindProxy = [
      "run",
      "--no-store",
      "--upstream",
      "http://127.0.0.1:1",
      command,
      "status",
      "--line",
    ];
    expect(await run(folder, command, ...behindProxy)).toMatch(/^ctxengine: (?!off)/);
  },
);
