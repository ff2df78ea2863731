import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { commitOnce, defineEnginePlugin, DURABLE_TURNS, hostServices, textOf } from "../../src/index.js";

let clock = 1_800_000_000_000;

export const user = (content, timestamp = ++clock) => ({ role: "user", content, timestamp });
export const reply = (text, timestamp = ++clock) => ({
  role: "assistant",
  content: [{ type: "text", text }],
  stopReason: "stop",
  timestamp,
});
export const toolRound = (id, text) => [
  {
    role: "assistant",
    content: [{ type: "toolCall", id, name: "read", arguments: { path: id } }],
    stopReason: "toolUse",
    timestamp: ++clock,
  },
  {
    role: "toolResult",
    toolCallId: id,
    toolName: "read",
    content: [{ type: "text", text }],
    timestamp: ++clock,
  },
];
export const turn = (name) => [user(`ask ${name}`), reply(`answer ${name}`)];
export const texts = (messages) => messages.map(textOf);

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "ctxengine-standalone-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A durable engine that notes what it is given, and whose compaction keeps the last turn. */
export function notingPlugin(overrides = {}) {
  const noted = { assembled: [], committed: [], compacted: [] };
  const plugin = defineEnginePlugin({
    id: "noting",
    name: "Noting",
    configSchema: z.object({}),
    createEngine: () => ({
      info: { id: "noting", name: "Noting", ownsCompaction: true, transcriptSemantics: DURABLE_TURNS },
      ingest: async () => ({ ingested: false }),
      async commitTurn({ advancementKey, messages }) {
        const result = await commitOnce(hostServices().storage, advancementKey);
        if (result.status === "committed") noted.committed.push(messages);
        return result;
      },
      async assemble(params) {
        noted.assembled.push(params);
        return { messages: params.messages, estimatedTokens: 0 };
      },
      async compact(params) {
        noted.compacted.push(params);
        const kept = params.messages.findLast(({ role }) => role === "user");
        const result = { tokensBefore: 9, summary: "SUMMARY", details: { n: 1 }, firstKeptEntryId: kept.id };
        return { ok: true, compacted: true, result: { ...result, sessionId: "successor" } };
      },
      ...overrides,
    }),
  });
  return { plugin, noted };
}

/** Registers the plugin as a new process would, and returns its factory. */
export function register(plugin, api = {}) {
  let factory;
  const logger = { info() {}, warn() {}, error() {} };
  plugin.register({
    id: plugin.id,
    config: {},
    logger,
    registerContextEngine: (_, made) => (factory = made),
    ...api,
  });
  return (context = {}) => factory(context);
}

export const OPENCLAW_API = { registerTool() {} };

/** OpenClaw 2026.9 names its reserve only in the first `assemble` of an attempt. */
export const openClawCall = (tokenBudget, maxOutputTokens = null) => ({
  tokenBudget,
  runtimeSettings: { limits: { promptTokenBudget: tokenBudget, maxOutputTokens } },
});
