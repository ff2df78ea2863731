import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { examplesOf, PAGES, PUBLISHED, read, ROOT, run } from "@ctxengine/test/workspace";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

const scratch = mkdtempSync(join(tmpdir(), "ctxengine-tarballs-"));
const tool = (name) => join(import.meta.dirname, "../../node_modules/.bin", name);

function tarballOf(name) {
  const { version } = PUBLISHED.find((each) => each.name === name).manifest;
  return join(scratch, `ctxengine-${name}-${version}.tgz`);
}

const specsOf = (names) =>
  Object.fromEntries(names.map((name) => [`@ctxengine/${name}`, `file:${tarballOf(name)}`]));

function project(name, fields = {}) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module", ...fields }));
  return folder;
}

/** Type-checks the folder's examples strictly, and writes each beside itself as JavaScript. */
function compile(folder) {
  const typeRoots = [join(ROOT, "node_modules/@types")];
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    skipLibCheck: true,
    types: ["node"],
    typeRoots,
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["*.ts"] }));
  return run(folder, join(ROOT, "node_modules/.bin/tsc"));
}

beforeAll(() => {
  const filters = PUBLISHED.flatMap(({ manifest }) => ["--filter", manifest.name]);
  return run(ROOT, "pnpm", "--recursive", ...filters, "pack", "--pack-destination", scratch);
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe.each(PUBLISHED)("the tarball of $name", ({ name, manifest }) => {
  it("has a README, the licence and a Node range", async () => {
    const files = (await run(scratch, "tar", "-tzf", tarballOf(name))).split("\n");
    expect(files).toEqual(expect.arrayContaining(["package/README.md", "package/LICENSE"]));
    expect(manifest).toMatchObject({ license: "MIT", engines: JSON.parse(read("package.json")).engines });
  });

  it("passes publint", async () => {
    expect(await run(scratch, tool("publint"), "--strict", "--level=warning", tarballOf(name))).toContain(
      "All good",
    );
  });

  it.runIf(name !== "cli")("passes arethetypeswrong", async () => {
    const report = await run(
      scratch,
      tool("attw"),
      "--profile=esm-only",
      "--no-definitely-typed",
      tarballOf(name),
    );
    expect(report).toContain("🟢 (ESM)");
  });
});

it.each(["npm", "pnpm"])(
  "a host on core and one engine runs that engine's example, with %s",
  async (manager) => {
    const overrides = specsOf(["plugin-sdk", "legacy-engine"]);
    const folder = project(manager, { dependencies: specsOf(["core", "engine-rag"]), overrides });
    writeFileSync(join(folder, "pnpm-workspace.yaml"), JSON.stringify({ overrides }));
    await run(folder, manager, "install");
    writeFileSync(join(folder, "example.ts"), examplesOf("engines/rag/README.md")[0]);
    await compile(folder);

    expect(await run(folder, process.execPath, "example.js")).toContain("blue flowerpot");
  },
);

describe("the docs' examples", () => {
  const examples = PAGES.flatMap((page) =>
    examplesOf(page).map((code, index) => ({ code, file: `${page.replace(/\W/g, "-")}-${index + 1}` })),
  );
  const folder = project("docs");

  beforeAll(async () => {
    await run(folder, "npm", "install", "zod@4", ...PUBLISHED.map(({ name }) => tarballOf(name)));
    for (const { code, file } of examples) writeFileSync(join(folder, `${file}.ts`), code);
    await compile(folder);
  });

  it.each(examples)("$file runs", async ({ file }) => {
    const empty = mkdtempSync(join(folder, "run-"));
    await expect(run(empty, process.execPath, join(folder, `${file}.js`))).resolves.toBeTypeOf("string");
  });

  it("come with a command that replays on every engine", async () => {
    await run(folder, "npx", "--no", "ctxengine", "replay", "--report", "report.html");
    expect(readFileSync(join(folder, "report.html"), "utf8")).toContain("rolling-window");
  });
});
