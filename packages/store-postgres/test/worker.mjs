// A host in a process of its own, which serves the turns that its parent sends.
import { once } from "node:events";
import { createContextHost } from "@ctxengine/core";
import { commitOnce, delegateCompactionToRuntime, DURABLE_TURNS, hostServices } from "@ctxengine/plugin-sdk";
import { postgresStore } from "@ctxengine/store-postgres";

/** Keeps the id of every message that is committed to it. */
const tally = {
  info: { id: "tally", name: "Tally", transcriptSemantics: DURABLE_TURNS },
  ingest: async () => ({ ingested: false }),
  assemble: async ({ messages }) => ({ messages, estimatedTokens: 0 }),
  compact: delegateCompactionToRuntime,
  async commitTurn({ advancementKey, messages }) {
    const { storage } = hostServices();
    const value = [...((await storage.get("tally")) ?? []), ...messages.map(({ id }) => id)];
    return commitOnce(storage, advancementKey, [{ key: "tally", value }]);
  },
};

const host = createContextHost({
  engine: { id: "tally", register: (api) => api.registerContextEngine("tally", () => tally) },
  strict: true,
  tokenBudget: 600,
  store: postgresStore(JSON.parse(process.argv[2])),
  logger: { info() {}, warn() {}, error() {} },
});

/** Answers with the ids in its prompt. Its ids are the job's, so a job can be sent again. */
async function serve({ sessionId, turn, long, pause }) {
  const session = await host.session(sessionId);
  const content = `Question ${turn} of ${sessionId}. ${"Be thorough. ".repeat(long ? 150 : 5)}`;
  return session.turn({ id: `ask${turn}`, role: "user", content }, async () => {
    const { messages } = await session.assemble();
    if (pause) {
      const resumed = once(process, "SIGCONT");
      process.send({ paused: true });
      await resumed;
    }
    await session.append({
      id: `reply${turn}`,
      role: "assistant",
      content: `Answer ${turn} of ${sessionId}.`,
    });
    return messages.map(({ id }) => id);
  });
}

process.on("message", (job) => {
  serve(job).then(
    (promptIds) => process.send({ ticket: job.ticket, promptIds }),
    ({ code, message }) => process.send({ ticket: job.ticket, error: { code, message } }),
  );
});
process.on("disconnect", () => process.exit());
process.send({ ready: true });
