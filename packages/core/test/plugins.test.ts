import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  createContextHost,
  hostConfigJsonSchema,
  loadHostConfig,
  loadPlugins,
  removePlugin,
} from "@ctxengine/core";
import { defineEnginePlugin, hostServices } from "@ctxengine/plugin-sdk";
import { tempFolder } from "@ctxengine/test/files";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { exchange, fail, makeHost, open, spy, texts } from "./support.js";

function folderWith(files) {
  const folder = tempFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const slots = (chosen, rest = {}) => ({ plugins: { slots: chosen, ...rest } });

describe("a config file", () => {
  it("names plugins by file, folder and package", async () => {
    const source = (id) => `export default { id: "${id}", register() {} };`;
    const from = folderWith({
      "config.json5":
        '\ufeff{ plugins: { load: { paths: ["./a.mjs", "./b", "c"], }, }, // a comment\r\n other: 1 }',
      "a.mjs": source("a"),
      "b/package.json": '{ "name": "b", "type": "module", "exports": { "import": "./x.js" } }',
      "b/x.js": source("b"),
      "node_modules/c/package.json": '{ "name": "c", "type": "module", "exports": { "import": "./x.js" } }',
      "node_modules/c/x.js": source("c"),
    });
    const plugins = await loadPlugins(await loadHostConfig(join(from, "config.json5")), { from });
    expect(plugins.map(({ id }) => id)).toEqual(["a", "b", "c"]);
  });

  it.each([
    ['{ "plugins": { "slots": { "contextEnigne": "x" } } }', /config\.json: plugins\.slots.*contextEnigne/],
    ['{ "plugins": { "entries": { "x": { "enabled": "yes" } } } }', /plugins\.entries\.x\.enabled/],
    ['{\n "plugins": ]', /config\.json.*2:13/],
  ])("that is wrong names the place (%#)", async (text, message) => {
    await expect(loadHostConfig(join(folderWith({ "config.json": text }), "config.json"))).rejects.toThrow(
      message,
    );
  });

  it("has a JSON Schema", () => {
    expect(hostConfigJsonSchema().properties.plugins.properties.slots.properties.contextEngine.type).toBe(
      "string",
    );
  });
});

describe("plugins", () => {
  const configured = [];
  const sized = defineEnginePlugin({
    id: "sized",
    name: "Sized",
    configSchema: z.strictObject({ size: z.number().default(1) }),
    createEngine: ({ size }) => (configured.push(size), spy().engine),
  });

  it("all register, and only the slot's engine is made", async () => {
    const { plugin, names } = spy();
    const config = slots({ contextEngine: "sized" }, { entries: { sized: { config: { size: 5 } } } });
    const { session } = await open({ plugins: [plugin, sized], config });
    expect([(await exchange(session)).engine, configured, names()]).toEqual(["sized", [5], []]);
  });

  it("have their config checked when the host is made", () => {
    expect(() => createContextHost({ engine: sized, engineConfig: { size: "big" } })).toThrow(
      /engineConfig\.size/,
    );
  });

  it.each([
    { deny: ["spy"] },
    { allow: ["other"] },
    { enabled: false },
    { entries: { spy: { enabled: false } } },
  ])("that are off leave the slot to legacy, with no quarantine: %j", (off) => {
    const { host } = makeHost({ plugins: [spy().plugin], config: slots({ contextEngine: "spy" }, off) });
    expect(host.health()).toEqual({ engine: "legacy", quarantined: [] });
  });

  it("may name their engine otherwise", async () => {
    const { session } = await open({ engine: { ...spy().plugin, id: "bundle" } });
    expect((await exchange(session)).engine).toBe("spy");
  });

  it("that fail to register harm no other", async () => {
    const broken = { id: "broken", register: fail("no licence") };
    expect((await exchange((await open({ engine: spy().plugin, plugins: [broken] })).session)).engine).toBe(
      "spy",
    );
    expect((await open({ engine: broken })).host.health().quarantined).toMatchObject([
      { engineId: "broken", reason: "no licence" },
    ]);
  });

  it("give their slots back when removed", () => {
    const config = slots({ contextEngine: "a", memory: "b" }, { entries: { a: {}, b: {} } });
    expect(removePlugin(config, "a")).toEqual(
      slots({ contextEngine: "legacy", memory: "b" }, { entries: { b: {} } }),
    );
    expect(removePlugin(config, "b").plugins.slots).toEqual({ contextEngine: "a", memory: "none" });
  });
});

describe("the memory slot", () => {
  const remembering = () =>
    spy({
      assemble: async ({ messages, prompt }) => {
        const hits = await hostServices().searchMemory(prompt);
        return { messages, estimatedTokens: 0, systemPromptAddition: hits.map(({ text }) => text).join() };
      },
      compact: async () => (
        await hostServices().writeMemory([{ text: "likes tea" }]),
        { ok: true, compacted: false }
      ),
    }).plugin;
  const withMemory = (provider, engine = remembering()) => ({
    engine,
    plugins: [{ id: "notes", register: (api) => api.registerMemory(provider) }],
    config: slots({ memory: "notes" }),
  });
  const notes = {
    write: ({ notes: [value] }) => hostServices().scopeStorage.write([{ key: "note", value }]),
    search: async () => (await hostServices().scopeStorage.list()).map(({ value }) => value),
  };

  it("is written at compaction and searched in assembly, within one scope", async () => {
    const { host } = makeHost(withMemory(notes));
    await (await host.session("first", { scope: "ann" })).compact();
    const recalled = async (scope) =>
      (await exchange(await host.session(`of ${scope}`, { scope }))).systemPrompt;
    expect([await recalled("ann"), await recalled("bob"), await recalled(undefined)]).toEqual([
      "likes tea",
      "",
      "",
    ]);
  });

  it("is out of reach at other times", async () => {
    const { host, session } = await open(
      withMemory(notes, spy({ afterTurn: () => hostServices().searchMemory("x") }).plugin),
    );
    await exchange(session);
    expect(host.health().quarantined).toMatchObject([{ reason: "searchMemory works only during assemble." }]);
  });

  it("fails without harm to the engine", async () => {
    const { session } = await open(withMemory({ search: fail("down") }));
    expect(await exchange(session)).toMatchObject({
      engine: "spy",
      report: { degraded: [expect.stringContaining("down")] },
    });
  });
});

describe("an engine's tools", () => {
  const definition = { name: "echo", description: "Echoes.", parameters: { type: "object" } };
  const tools = [
    { ...definition, execute: async ({ text }) => `${hostServices().sessionKey}: ${text.trim()}` },
  ];

  it("are listed and run, and a throw is an error result", async () => {
    const { host, session } = await open({ engine: spy({ tools }).plugin });
    expect(await session.tools()).toEqual([definition]);
    expect(
      texts({ messages: [await session.runTool({ id: "1", name: "echo", arguments: { text: "hi" } })] }),
    ).toEqual(["chat: hi"]);
    expect(await session.runTool({ id: "2", name: "echo" })).toMatchObject({
      role: "toolResult",
      toolCallId: "2",
      isError: true,
    });
    await expect(session.runTool({ id: "3", name: "other" })).rejects.toMatchObject({
      code: "TOOL_NOT_FOUND",
    });
    expect(host.health().quarantined).toEqual([]);
  });

  it("answer with an error result once the engine is quarantined", async () => {
    const { session } = await open({ engine: spy({ tools, assemble: fail() }).plugin });
    await exchange(session);
    expect(await session.tools()).toEqual([]);
    expect(await session.runTool({ id: "1", name: "echo", arguments: { text: "hi" } })).toMatchObject({
      isError: true,
    });
  });
});
