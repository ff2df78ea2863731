import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@ctxengine/test/files";
import { describe, expect, it } from "vitest";
import { examineConfig } from "../src/doctor/config.js";
import { examineStore } from "../src/doctor/store.js";
import { brittlePlugin, ctxengine, snapshot } from "./support/command.js";
import { storeSample } from "./support/sessions.js";

const asLine = ({ status, subject, message }) => `${status} ${subject}: ${message}`;

async function examine(config) {
  const folder = tempFolder({
    "config.json5": config,
    "sound.mjs": brittlePlugin(Infinity),
    "brittle.mjs": brittlePlugin(9),
  });
  const lines = [];
  for await (const finding of examineConfig(join(folder, "config.json5"), undefined))
    lines.push(asLine(finding));
  return lines;
}

const withPlugin = (path) =>
  `{ plugins: { load: { paths: ["${path}"] }, slots: { contextEngine: "brittle" } } }`;

describe("a config", () => {
  it.each([
    ["a built-in engine", '{ plugins: { slots: { contextEngine: "rolling-window" } } }'],
    ["a plugin beside it", withPlugin("./sound.mjs")],
  ])("passes with %s", async (_, config) => {
    expect(await examine(config)).toEqual([
      expect.stringMatching(/^ok config/),
      expect.stringMatching(/^ok plugin/),
      expect.stringMatching(/^ok engine: .* served a trial/),
    ]);
  });

  it.each([
    ["{ plugins: ", /^problem config/],
    ["{ plugins: { slots: { contextEngine: 7 } } }", /^problem config: .*plugins\.slots\.contextEngine/],
    [withPlugin("./absent.mjs"), /^problem plugin: .*absent\.mjs/],
    [withPlugin("./brittle.mjs"), /^problem engine: .*assemble.*out of its depth/],
    ['{ plugins: { slots: { contextEngine: "rolling" } } }', /^problem engine: .*rolling/],
    [
      '{ plugins: { slots: { contextEngine: "rag" }, entries: { rag: { config: { typo: 1 } } } } }',
      /^problem engine: .*typo/,
    ],
    ["{ plugins: { entries: { rga: {} } } }", /^warning plugin: plugins\.entries\.rga/],
  ])("is told what is wrong with %s", async (config, finding) => {
    expect(await examine(config)).toContainEqual(expect.stringMatching(finding));
  });
});

describe("a store", () => {
  it("passes whole, and fails the command once a line in the middle is damaged", async () => {
    const store = tempFolder();
    await storeSample(store, "legacy", 100_000);
    expect((await examineStore(store)).map(asLine)).toEqual([
      expect.stringMatching(/^ok store: .*sessions: 1/),
    ]);

    const log = Object.keys(snapshot(store)).find((path) => /log-\d+\.jsonl$/.test(path));
    writeFileSync(log, readFileSync(log, "utf8").split("\n").with(5, "garbled").join("\n"));
    const { status, stdout } = ctxengine(["doctor", "--store", store]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^problem +store .*log-\d+\.jsonl/m);
  });

  it("is a problem if it is not there", async () => {
    expect(await examineStore(join(tempFolder(), "absent"))).toMatchObject([{ status: "problem" }]);
  });
});
