import { describe, expect, it } from "vitest";
import { z } from "zod";
import { callContext } from "../../src/host.js";
import { defineEnginePlugin, DURABLE_TURNS, hostServices } from "../../src/index.js";
import { openClawManifest } from "../../src/manifest.js";
import { OPENCLAW_API, register, tempFolder, turn } from "./fixtures.js";

class Minimal {
  info = { id: "minimal", name: "Minimal" };
  tools = [
    {
      name: "count",
      description: "Counts the messages.",
      parameters: { type: "object" },
      execute: async () => `${hostServices().transcript.head} messages`,
    },
  ];
  #calls = 0;
  async ingest() {
    return { ingested: true };
  }
  async assemble({ messages }) {
    return { messages, estimatedTokens: ++this.#calls };
  }
  async compact() {
    return { ok: true, compacted: false };
  }
}

const plugin = defineEnginePlugin({
  id: "minimal",
  name: "Minimal",
  configSchema: z.strictObject({
    keep: z.int().min(1).default(4).describe("Turns."),
    embed: z.custom().optional(),
  }),
  createEngine: () => new Minimal(),
});

describe("in a host with services", () => {
  it("the engine keeps its set of methods, and calls pass straight through", async () => {
    const engine = register(plugin)();
    expect(Object.keys(engine).sort()).toEqual(["assemble", "compact", "info", "ingest", "tools"]);
    const messages = turn("a");
    const result = await callContext().run({ services: {} }, () => engine.assemble({ messages }));
    expect(result.messages).toBe(messages);
    expect(result.estimatedTokens).toBe(1);
  });
});

describe("in OpenClaw", () => {
  it("any engine has the durable turns without which it would be bypassed", async () => {
    const engine = register(plugin, OPENCLAW_API)();
    const commit = { sessionId: "s", advancementKey: "1", messages: turn("a") };
    expect(engine.info.transcriptSemantics).toEqual(DURABLE_TURNS);
    expect(await engine.commitTurn(commit)).toEqual({ status: "committed" });
    expect(await engine.commitTurn(commit)).toEqual({ status: "duplicate" });
  });

  it("tools are registered, and see the session that the turn's engine wrote", async () => {
    const agentDir = tempFolder();
    await register(plugin, OPENCLAW_API)({ agentDir }).assemble({ sessionId: "s", messages: turn("a") });
    let toolsFor;
    register(plugin, { registerTool: (factory) => (toolsFor = factory) });

    const [tool] = toolsFor({ agentDir, sessionId: "s" });
    expect((await tool.execute("call", {})).content).toEqual([{ type: "text", text: "2 messages" }]);
  });

  it("tools are left out when another engine is selected", () => {
    const registered = [];
    const config = { plugins: { slots: { contextEngine: "other" } } };
    register(plugin, { config, registerTool: (factory) => registered.push(factory) });
    expect(registered).toEqual([]);
  });
});

it("derives the manifest from the schema and the tools", async () => {
  expect(await openClawManifest(plugin)).toMatchObject({
    id: "minimal",
    kind: "context-engine",
    contracts: { tools: ["count"] },
    configSchema: {
      type: "object",
      additionalProperties: false,
      properties: { keep: { type: "integer", minimum: 1, default: 4, description: "Turns." }, embed: {} },
    },
  });
});
