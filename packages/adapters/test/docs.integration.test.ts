import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startProvider } from "@ctxengine/test/provider";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";

const run = promisify(execFile);
const root = fileURLToPath(new URL("../../../", import.meta.url));
// Inside this package, where the frameworks and the built packages can be imported.
const folder = join(root, "packages/adapters/.examples");
const PAGES = [
  ...["ai-sdk", "langchain", "openai-agents", "openai", "anthropic"].map(
    (name) => `docs/adapters/${name}.md`,
  ),
  "packages/adapters/README.md",
  "README.md",
];
const fileOf = (page) => join(folder, `${page.replace(/\W/g, "-")}.ts`);

const LOOPBACK_ONLY = `
const { fetch } = globalThis;
globalThis.fetch = async (address, init) => {
  if (String(address).startsWith(process.env.ANTHROPIC_BASE_URL + "/")) return fetch(address, init);
  throw new Error("The example left the test's server for " + address);
};`;

beforeAll(() => {
  mkdirSync(folder, { recursive: true });
  for (const page of PAGES)
    writeFileSync(fileOf(page), /```ts\n(.*?)```/s.exec(readFileSync(join(root, page), "utf8"))[1]);
  writeFileSync(join(folder, "loopback.mjs"), LOOPBACK_ONLY);
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    noEmit: true,
    skipLibCheck: true,
    types: ["node"],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["*.ts"] }));
});
afterAll(() => rmSync(folder, { recursive: true }));

it("has examples that type-check against the built packages with no cast", async () => {
  for (const page of PAGES) expect(readFileSync(fileOf(page), "utf8")).not.toMatch(/\bas \w|\bany\b|@ts-/);
  const { stdout, code } = await run(join(root, "node_modules/.bin/tsc"), ["-p", folder]).catch(
    (error) => error,
  );
  expect({ stdout, code }).toEqual({ stdout: "", code: undefined });
});

it.each(PAGES)("runs the example of %s", async (page) => {
  const provider = await startProvider();
  onTestFinished(() => provider.close());
  const { stdout } = await run(process.execPath, ["--import", join(folder, "loopback.mjs"), fileOf(page)], {
    cwd: mkdtempSync(join(folder, "run-")),
    env: {
      OPENAI_BASE_URL: provider.url,
      OPENAI_API_KEY: "none",
      OPENAI_AGENTS_DISABLE_TRACING: "1",
      ANTHROPIC_BASE_URL: provider.origin,
      ANTHROPIC_API_KEY: "none",
    },
  });
  expect(stdout).toContain(page === "README.md" ? "hello" : "Found: Order A17");
  expect(provider.refusals).toEqual([]);
});
