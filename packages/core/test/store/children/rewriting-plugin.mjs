import { commitOnce, delegateCompactionToRuntime, DURABLE_TURNS, hostServices } from "@ctxengine/plugin-sdk";

/** Counts its turns durably, overwrites a large value in each, and stubs each turn's tool output. */
function createEngine() {
  let results = [];
  return {
    info: { id: "rewriting", name: "Rewriting", transcriptSemantics: DURABLE_TURNS },
    ingest: async () => ({ ingested: false }),
    assemble: async ({ messages }) => ({ messages, estimatedTokens: 0 }),
    compact: delegateCompactionToRuntime,
    async commitTurn({ advancementKey, messages }) {
      const { storage } = hostServices();
      results = messages.filter(({ role }) => role === "toolResult");
      return commitOnce(storage, advancementKey, [
        { key: "turns", value: ((await storage.get("turns")) ?? 0) + 1 },
        { key: "ballast", value: "x".repeat(100_000) },
      ]);
    },
    maintain: ({ runtimeContext }) =>
      runtimeContext.rewriteTranscriptEntries({
        replacements: results
          .splice(0)
          .map((message) => ({ entryId: message.id, message: { ...message, content: "[stub]" } })),
      }),
  };
}

export const rewritingPlugin = {
  id: "rewriting",
  register: (api) => api.registerContextEngine("rewriting", createEngine),
};
