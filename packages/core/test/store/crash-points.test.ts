import { cpSync, fdatasync, fsync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileStore } from "@ctxengine/core";
import { expect, it, vi } from "vitest";
import { converse, hostOn } from "./children/conversation.mjs";
import { scratchStore } from "./support.js";
import { expectSurvival } from "./survival.js";

vi.mock("node:fs", async (actual) => (await import("./spied-fs.js")).withSpies(await actual()));

// A flush follows each change to the files, so the copies are all the states that a kill between two calls leaves.
it("survives a crash at every step of appends, rotations, rewrites and the state file's own rewrite", async () => {
  const [{ dir }, { dir: copies }] = [scratchStore(), scratchStore()];
  const [acknowledged, crashes] = [[], []];
  const spies = [fdatasync, fsync].map((spy) => {
    const flush = spy.getMockImplementation();
    return spy.mockImplementation((...args) => {
      const copy = join(copies, String(crashes.length));
      // A lock of this process would count as a live one's.
      cpSync(dir, copy, { recursive: true, filter: (path) => basename(path) !== "lock" });
      crashes.push({ copy, acknowledged: [...acknowledged] });
      return flush(...args);
    });
  });
  const host = hostOn(fileStore(dir));
  const session = await host.session("s");
  for (let turn = 0; turn < 7; turn++) await converse(session, `${turn}`, (ids) => acknowledged.push(...ids));
  await host.dispose();
  for (const spy of spies) spy.mockReset();

  const hasDraft = ({ copy }) =>
    readdirSync(copy, { recursive: true }).some((name) => name.endsWith("draft.tmp"));
  const drafts = crashes.filter(hasDraft).length;
  for (const crash of crashes) await expectSurvival(crash.copy, crash.acknowledged);
  const logs = readdirSync(dir, { recursive: true }).filter((name) =>
    basename(name).startsWith("log-"),
  ).length;
  expect(logs).toBeGreaterThan(1);
  // One draft makes each log file, one the state file, and any more rewrite it.
  expect(drafts).toBeGreaterThan(logs + 1);
});
