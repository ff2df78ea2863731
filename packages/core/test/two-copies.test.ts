import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@ctxengine/test/files";
import { expect, it } from "vitest";

const packages = join(import.meta.dirname, "../..");

/** Real copies of our built packages, as two dependents with different versions would have them. */
function install(folder) {
  for (const name of ["plugin-sdk", "legacy-engine", "core"]) {
    for (const part of ["package.json", "dist"]) {
      cpSync(join(packages, name, part), join(folder, "node_modules/@ctxengine", name, part), {
        recursive: true,
      });
    }
  }
  const libraries = join(packages, "core/node_modules");
  for (const name of readdirSync(libraries).filter((entry) => !/^(\.|@ctxengine)/.test(entry))) {
    symlinkSync(realpathSync(join(libraries, name)), join(folder, "node_modules", name));
  }
  writeFileSync(
    join(folder, "index.mjs"),
    'export * from "@ctxengine/core"; export * as sdk from "@ctxengine/plugin-sdk";',
  );
}

const PROGRAM = `
  import * as one from "./one/index.mjs";
  import * as two from "./two/index.mjs";
  one.sdk.registerContextEngine("shared", () => ({
    info: { id: "shared", name: "Shared" },
    ingest: async () => ({ ingested: false }),
    assemble: async ({ messages }) => ({ messages, estimatedTokens: 0 }),
    compact: (params) => one.sdk.delegateCompactionToRuntime(params),
  }));
  const session = await two.createContextHost({ engine: "shared" }).session("s");
  for (let i = 0; i < 40; i++) await session.append({ role: i % 2 ? "assistant" : "user", content: "This is message number " + i + " of many." });
  console.log(JSON.stringify({
    distinct: one.createContextHost !== two.createContextHost && one.sdk.hostServices !== two.sdk.hostServices,
    engine: (await session.assemble()).engine,
    compacted: (await session.compact()).compacted,
    again: two.sdk.registerContextEngine("shared", () => {}),
    knowsError: one.ContextError.is(new two.ContextError("SESSION_BUSY", "busy"), "SESSION_BUSY"),
  }));`;

it("two installed copies share the registry, native compaction and errors", () => {
  const root = tempFolder();
  install(join(root, "one"));
  install(join(root, "two"));
  writeFileSync(join(root, "main.mjs"), PROGRAM);

  expect(JSON.parse(execFileSync(process.execPath, ["main.mjs"], { cwd: root, encoding: "utf8" }))).toEqual({
    distinct: true,
    engine: "shared",
    compacted: true,
    again: { ok: false, existingOwner: "public-sdk" },
    knowsError: true,
  });
});
