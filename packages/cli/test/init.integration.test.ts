import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LONG } from "@ctxengine/test/long";
import { longMessage, QUESTION } from "@ctxengine/test/openclaw/conversation";
import { OVERFLOW } from "@ctxengine/test/openclaw/mock";
import { NEWER, startOpenClaw } from "@ctxengine/test/openclaw/openclaw";
import { run } from "@ctxengine/test/workspace";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";

const PACKAGES = join(import.meta.dirname, "../..");
const root = mkdtempSync(join(tmpdir(), "ctxengine-init-"));

beforeAll(async () => {
  for (const name of ["plugin-sdk", "legacy-engine", "core", "conformance"]) {
    await run(join(PACKAGES, name), "pnpm", "pack", "--pack-destination", join(root, "tarballs"));
  }
});
afterAll(() => rmSync(root, { recursive: true, force: true }));

it.each(LONG ? ["npm", "pnpm"] : ["npm"])(
  "the package from init installs, builds and passes the kit with %s",
  async (manager) => {
    await run(
      root,
      process.execPath,
      join(PACKAGES, "cli/dist/bin.js"),
      "init",
      `@me/by-${manager}`,
      "--packages",
      "tarballs",
    );
    const folder = join(root, `by-${manager}`);
    await run(folder, manager, "install");
    await run(folder, manager, "run", "build");

    expect(await run(folder, manager, "test")).toMatch(/Tests +\d+ passed \(/);
    expect(readFileSync(join(folder, "dist/index.js"), "utf8")).not.toMatch(/(from|import\() ?"@ctxengine/);
  },
);

it.runIf(LONG)("its README's command installs it in OpenClaw, and it serves an overflow there", async () => {
  const openClaw = await startOpenClaw(NEWER);
  onTestFinished(() => openClaw.close());
  const folder = join(root, "by-npm");
  await run(folder, "npm", "pack");
  const [, command] = /^openclaw (.*)/m.exec(readFileSync(join(folder, "README.md"), "utf8"));
  openClaw.serveDependenciesOf(folder);
  await openClaw.run(...command.replace("./*", join(folder, "me-by-npm-0.1.0")).split(" "));
  await openClaw.say(longMessage("first"));

  const [refused, retry] = await openClaw.say(QUESTION, OVERFLOW);
  expect(refused.text).toContain("(first)");
  expect(retry.text).not.toContain("(first)");
  expect(openClaw.model.summaryRequests).toEqual([]);
});
