import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import "./drivers/frameworks.js";
import { startProvider } from "./server/provider.js";

const root = fileURLToPath(new URL("../../../", import.meta.url));
// Inside this package, where the frameworks can be imported.
const folder = join(root, "packages/adapters/.examples");
const PAGES = [
  ...["ai-sdk", "langchain", "openai-agents", "openai", "anthropic"].map(
    (name) => `docs/adapters/${name}.md`,
  ),
  "packages/adapters/README.md",
];
const fileOf = (page) => join(folder, `${page.replace(/\W/g, "-")}.ts`);

beforeAll(() => {
  mkdirSync(folder, { recursive: true });
  for (const page of PAGES)
    writeFileSync(fileOf(page), /```ts\n(.*?)```/s.exec(readFileSync(join(root, page), "utf8"))[1]);
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ extends: join(root, "tsconfig.json"), include: ["*.ts"] }),
  );
});
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

it("has examples that type-check with no cast", () => {
  for (const page of PAGES) expect(readFileSync(fileOf(page), "utf8")).not.toMatch(/\bas \w|\bany\b|@ts-/);
  const { stdout, status } = spawnSync(join(root, "node_modules/.bin/tsc"), ["-p", folder], {
    encoding: "utf8",
  });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

it.each(PAGES)("runs the example of %s", async (page) => {
  const provider = await startProvider();
  const [before, scratch] = [process.cwd(), mkdtempSync(join(tmpdir(), "ctxengine-example-"))];
  process.chdir(scratch);
  onTestFinished(() => {
    provider.close();
    process.chdir(before);
    rmSync(scratch, { recursive: true });
  });
  const variables = {
    OPENAI_BASE_URL: provider.url,
    OPENAI_API_KEY: "none",
    ANTHROPIC_BASE_URL: provider.origin,
    ANTHROPIC_API_KEY: "none",
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const { fetch } = globalThis;
  vi.spyOn(globalThis, "fetch").mockImplementation((address, init) => {
    if (!String(address).startsWith(provider.origin))
      throw new Error(`The example left the test's server for ${address}`);
    return fetch(address, init);
  });
  const log = vi.spyOn(console, "log").mockImplementation(() => {});

  await import(fileOf(page));
  expect(log.mock.calls.join("\n")).toContain("Found: Order A17");
  expect(provider.refusals).toEqual([]);
});
