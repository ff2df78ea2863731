import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { ownTarballs } from "../src/init/own-tarballs.js";
import { scaffold } from "../src/init/scaffold.js";

let root;
beforeEach(() => void (root = mkdtempSync(join(tmpdir(), "ctxengine-init-"))));
afterEach(() => rmSync(root, { recursive: true, force: true }));

const packageOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

it("writes a package that needs none of ours at run time", async () => {
  const { name, dependencies, devDependencies } = packageOf(await scaffold(join(root, "my-engine")));
  expect(name).toBe("my-engine");
  expect(Object.keys(dependencies)).toEqual(["zod"]);
  expect(devDependencies["@ctxengine/plugin-sdk"]).toMatch(/^\^\d/);
});

it("takes the newest tarball of each package, and names one that is missing", async () => {
  for (const file of ["conformance-1.0.0", "core-0.9.0", "core-0.10.0", "plugin-sdk-1.0.0"]) {
    writeFileSync(join(root, `ctxengine-${file}.tgz`), "");
  }
  const target = join(root, "engine");
  await expect(scaffold(target, { packages: root })).rejects.toThrow(
    "no tarball of @ctxengine/legacy-engine",
  );
  expect(existsSync(target)).toBe(false);

  writeFileSync(join(root, "ctxengine-legacy-engine-1.0.0.tgz"), "");
  const { devDependencies } = packageOf(await scaffold(target, { packages: root }));
  expect(devDependencies["@ctxengine/core"]).toBe(`file:${join(root, "ctxengine-core-0.10.0.tgz")}`);
});

it.each([
  [{ "@ctxengine/cli": "file:packed/ctxengine-cli-0.1.0.tgz" }, () => join(root, "packed")],
  [{ ctxengine: "git+file:///src/my%20checkout#main" }, () => "/src/my checkout/tarballs"],
  [{ "@ctxengine/cli": "^0.1.0" }, () => undefined],
])("takes our packages from where the command came from: %j", (devDependencies, expected) => {
  writeFileSync(join(root, "package.json"), `\ufeff${JSON.stringify({ devDependencies })}`);
  expect(ownTarballs(join(root, "node_modules/@ctxengine/cli/dist/bin.js"))).toBe(expected());
});

it.each(["My Engine", 'a";b', "legacy"])("refuses the name %s", async (name) => {
  await expect(scaffold(join(root, name))).rejects.toThrow(name);
});

it("never writes into a folder that holds files", async () => {
  mkdirSync(join(root, "taken"));
  writeFileSync(join(root, "taken", "package.json"), "mine");
  await expect(scaffold(join(root, "taken"))).rejects.toThrow("is not empty");
  expect(readFileSync(join(root, "taken", "package.json"), "utf8")).toBe("mine");
});
