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

const OPENED = new Set([
  "runtimeContext",
  "runtimeSettings",
  "sessionTarget",
  "admission",
  "terminal",
  "model",
  "limits",
  "activeModel",
]);

/** Each field that has a value, by its path. Of an object or a long text only the type is kept. */
function fieldsOf(holder, prefix = "") {
  return Object.entries(holder).flatMap(([key, value]) => {
    if (value == null) return [];
    if (typeof value === "object" && OPENED.has(key)) return fieldsOf(value, `${prefix}${key}.`);
    const isPlain = typeof value !== "object" && typeof value !== "function" && String(value).length < 100;
    return [[prefix + key, isPlain ? value : `<${typeof value}>`]];
  });
}

export default function register(api) {
  const { file, without, info } = api.pluginConfig;

  function note(call, params = {}) {
    const roles = (params.messages ?? (params.message && [params.message]))?.map(({ role }) => role);
    const fields = Object.fromEntries(fieldsOf(params));
    appendFileSync(file, `${JSON.stringify({ call, fields, roles, from: params.prePromptMessageCount })}\n`);
  }

  api.registerTool((context) => ({
    name: "delegate",
    description: "Asks a subagent.",
    parameters: { type: "object", properties: {} },
    async execute() {
      const { subagent } = api.runtime;
      const sessionKey = "agent:main:subagent:probe";
      note("api", { ...api, ...Object.fromEntries(fieldsOf(api.runtime, "runtime.")) });
      note("tool", context);
      const started = await subagent.run({ sessionKey, message: "Say something.", deliver: false });
      note("subagent.run", started);
      note("subagent.waitForRun", await subagent.waitForRun({ runId: started.runId, timeoutMs: 200_000 }));
      const said = await subagent.getSessionMessages({ sessionKey });
      note("subagent.getSessionMessages", said);
      await subagent.deleteSession({ sessionKey });
      return { content: [{ type: "text", text: JSON.stringify(said.messages.at(-1).content) }] };
    },
  }));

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
      engine.info.transcriptSemantics ??= {
        currentTurnFence: "before-current-turn-entry-v1",
        turnAdvancementIdempotency: "atomic-idempotent-v1",
      };
    }
    return engine;
  });
}
