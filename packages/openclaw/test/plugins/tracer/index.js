// An engine written for OpenClaw alone. It notes each call in a file, and leaves compaction to the host.
import { appendFileSync } from "node:fs";

const ANSWERS = {
  bootstrap: () => ({ bootstrapped: true }),
  maintain: () => ({ changed: false, bytesFreed: 0, rewrittenEntries: 0 }),
  ingest: () => ({ ingested: true }),
  ingestBatch: ({ messages }) => ({ ingestedCount: messages.length }),
  afterTurn() {},
  commitTurn: () => ({ status: "committed" }),
  assemble: ({ messages }) => ({ messages, estimatedTokens: 1, systemPromptAddition: "TRACED" }),
  compact: async (params) => (await import("openclaw/plugin-sdk/core")).delegateCompactionToRuntime(params),
  dispose() {},
};

export default function register(api) {
  const { file, without, info } = api.pluginConfig;

  function note(call, params = {}) {
    const keys = Object.keys(params).filter((key) => params[key] !== undefined);
    const roles = (params.messages ?? (params.message && [params.message]))?.map(({ role }) => role);
    appendFileSync(file, `${JSON.stringify({ call, keys, roles, from: params.prePromptMessageCount })}\n`);
  }

  api.registerContextEngine("tracer", (context) => {
    note("factory", context);
    const engine = { info: { id: "tracer", name: "Tracer", ownsCompaction: true, ...info } };
    for (const [call, answer] of Object.entries(ANSWERS)) {
      if (without.includes(call)) continue;
      engine[call] = async (params) => {
        note(call, params);
        return answer(params);
      };
    }
    if (engine.commitTurn) {
      engine.info.transcriptSemantics = {
        currentTurnFence: "before-current-turn-entry-v1",
        turnAdvancementIdempotency: "atomic-idempotent-v1",
      };
    }
    return engine;
  });
}
