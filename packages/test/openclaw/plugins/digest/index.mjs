// An engine with no settings. It takes its model and budget from its calls, and has a subagent write its summary.
import { randomUUID } from "node:crypto";

export default function register(api) {
  const sessions = new Map();
  const sessionOf = (id) => sessions.get(id) ?? sessions.set(id, { messages: [] }).get(id);
  const sizeOf = (messages) => JSON.stringify(messages).length / 4;

  async function summarize(sessionId, { provider, model, config, llm }) {
    if (!provider || !model || !config?.agents?.defaults?.model) throw new Error("No model is named.");
    const { subagent } = api.runtime;
    const sessionKey = `agent:main:subagent:${randomUUID()}`;
    const { runId } = await subagent.run({
      sessionKey,
      provider,
      model,
      message: `Count the session ${sessionId}.`,
    });
    const { status, error } = await subagent.waitForRun({ runId });
    const { messages } = await subagent.getSessionMessages({ sessionKey, limit: 1 });
    await subagent.deleteSession({ sessionKey });
    if (status !== "ok") throw new Error(error);
    const content = `Summarize: ${messages[0].content[0].text}`;
    return (await llm.complete({ model: `${provider}/${model}`, messages: [{ role: "user", content }] }))
      .text;
  }

  api.registerTool({
    name: "digest_count",
    execute: (_, { id }) => `${sessionOf(id).messages.length} messages`,
  });
  api.registerContextEngine("digest", () => ({
    info: {
      id: "digest",
      name: "Digest",
      ownsCompaction: true,
      transcriptSemantics: {
        currentTurnFence: "before-current-turn-entry-v1",
        turnAdvancementIdempotency: "atomic-idempotent-v1",
      },
    },
    ingest: () => ({ ingested: false }),
    commitTurn({ sessionId, messages }) {
      sessionOf(sessionId).messages.push(...messages);
      return { status: "committed" };
    },
    async maintain({ sessionId, runtimeContext }) {
      const session = sessionOf(sessionId);
      if (sizeOf(session.messages) < runtimeContext.tokenBudget / 2) return;
      try {
        session.summary = await summarize(sessionId, runtimeContext);
      } catch (error) {
        api.logger.error(`Truncating: ${error.message}`);
      }
      session.messages = [];
    },
    assemble({ sessionId, tokenBudget }) {
      const { summary, messages } = sessionOf(sessionId);
      const view = [...(summary ? [{ role: "user", content: summary }] : []), ...messages];
      return { messages: sizeOf(view) <= tokenBudget ? view : [], estimatedTokens: 0 };
    },
    compact: () => ({ ok: false, compacted: false, reason: "It only works between turns." }),
  }));
}
