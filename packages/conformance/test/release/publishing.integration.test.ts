import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PUBLISHED, ROOT, run } from "@ctxengine/test/workspace";
import { afterAll, beforeAll, expect, it } from "vitest";
import { emptyRegistry } from "./registry.js";

const scratch = mkdtempSync(join(tmpdir(), "ctxengine-publishing-"));
const checkout = join(scratch, "checkout");
const registry = await emptyRegistry();
const ENGINES = PUBLISHED.map(({ name }) => name).filter((name) => name.startsWith("engine-"));
const NPMRC = `@ctxengine:registry=${registry.url}/\n${registry.url.replace("http:", "")}/:_authToken=made-up\n`;

function latest() {
  return Object.fromEntries(
    [...registry.packages].map(([name, each]) => [name.replace("@ctxengine/", ""), each["dist-tags"].latest]),
  );
}

async function version(name, bump) {
  const changeset = `---\n"@ctxengine/${name}": ${bump}\n---\n\nA change.\n`;
  if (name) writeFileSync(join(checkout, ".changeset/change.md"), changeset);
  await run(checkout, join(ROOT, "node_modules/.bin/changeset"), "version");
}

/** Gives the packages that got a new version in the registry. */
async function release(name, bump) {
  const before = latest();
  await version(name, bump);
  await run(checkout, "pnpm", "--recursive", "publish", "--no-git-checks", `--registry=${registry.url}`);
  return Object.fromEntries(Object.entries(latest()).filter(([each, number]) => before[each] !== number));
}

const all = (names, number) => Object.fromEntries(names.map((name) => [name, number]));

beforeAll(async () => {
  const tracked = (await run(ROOT, "git", "ls-files", ":!:*/test/*", ":!:docs")).trim().split("\n");
  const built = PUBLISHED.flatMap(({ folder, manifest }) => manifest.files.map((file) => join(folder, file)));
  for (const path of [...tracked, "packages/test/package.json", ...built].filter((each) =>
    existsSync(join(ROOT, each)),
  ))
    cpSync(join(ROOT, path), join(checkout, path), { recursive: true });
  await run(checkout, "pnpm", "install", "--frozen-lockfile", "--prefer-offline");
  writeFileSync(join(checkout, ".npmrc"), NPMRC);
});
afterAll(() => {
  registry.close();
  rmSync(scratch, { recursive: true, force: true });
});

it("publishes every package as 0.1.0", async () => {
  expect(await release()).toEqual(all(["ctxengine", ...PUBLISHED.map(({ name }) => name)], "0.1.0"));
  const { dependencies, repository } = registry.packages.get("@ctxengine/core").versions["0.1.0"];
  expect([dependencies["@ctxengine/plugin-sdk"], repository.directory]).toEqual(["0.1.0", "packages/core"]);
});

it("releases each engine, and the bundled command, with a patch to the SDK that they inline", async () => {
  expect(await release("plugin-sdk", "patch")).toMatchObject(all([...ENGINES, "core", "ctxengine"], "0.1.1"));
});

it("runs a newer engine that was installed by name beside an older core", async () => {
  const app = join(scratch, "app");
  mkdirSync(app);
  writeFileSync(join(app, ".npmrc"), NPMRC);
  writeFileSync(join(app, "package.json"), "{}");
  await run(app, "npm", "install", "--no-audit", "@ctxengine/core@0.1.0", "@ctxengine/engine-working-set");
  writeFileSync(
    join(app, "main.mjs"),
    `import { createContextHost } from "@ctxengine/core";
     import engine from "@ctxengine/engine-working-set";
     const session = await createContextHost({ engine, tokenBudget: 2000, strict: true }).session("chat");
     for (let turn = 0; turn < 40; turn++)
       await session.append([{ role: "user", content: "Go on." }, { role: "assistant", content: "word ".repeat(200) }]);
     const prompt = await session.assemble();
     console.log(prompt.engine, prompt.tokens <= 2000);`,
  );
  expect(await run(app, process.execPath, "main.mjs")).toBe("working-set true\n");
  const changelog = (name) =>
    readFileSync(join(app, "node_modules/@ctxengine", name, "CHANGELOG.md"), "utf8");
  expect(changelog("engine-working-set")).toContain("## 0.1.1");
  expect(changelog("core")).not.toContain("## 0.1.1");
});

it("releases an engine with its own change, and with no change to the host", async () => {
  const numbers = () =>
    ENGINES.map((name) => {
      const { folder } = PUBLISHED.find((each) => each.name === name);
      return JSON.parse(readFileSync(join(checkout, folder, "package.json"), "utf8")).version;
    });
  await version("core", "minor");
  expect(numbers()).toEqual(["0.1.1", "0.1.1", "0.1.1", "0.1.1"]);
  await version(ENGINES[0], "minor");
  expect(numbers()).toEqual(["0.2.0", "0.1.1", "0.1.1", "0.1.1"]);
  await version("plugin-sdk", "minor");
  expect(numbers()).toEqual(["0.2.1", "0.1.2", "0.1.2", "0.1.2"]);
});
