import { commitOnce, DURABLE_TURNS, hostServices } from "@ctxengine/plugin-sdk";

export const estimate = (messages) =>
  Math.ceil(JSON.stringify(messages.map(({ content }) => content)).length / 4);

/** The newest whole turns that fit, and always the current one. */
export function newestTurns(messages, budget) {
  const starts = [...messages.keys()].filter((index) => messages[index].role === "user");
  return messages.slice(starts.find((index) => estimate(messages.slice(index)) <= budget) ?? starts.at(-1));
}

export const propose = (messages) => ({ messages, estimatedTokens: estimate(messages) });

/** What a third party might write in an hour. */
export function simpleEngine(changes = {}) {
  return {
    info: { id: "simple", name: "Simple", ownsCompaction: true, transcriptSemantics: DURABLE_TURNS },
    ingest: async () => ({ ingested: false }),
    assemble: async ({ messages, tokenBudget }) => propose(newestTurns(messages, tokenBudget)),
    async compact({ messages, tokenBudget }) {
      const kept = newestTurns(messages, tokenBudget / 2);
      if (kept.length === messages.length) return { ok: true, compacted: false, reason: "nothing to drop" };
      return {
        ok: true,
        compacted: true,
        result: { tokensBefore: estimate(messages), firstKeptEntryId: kept[0].id },
      };
    },
    commitTurn: ({ advancementKey }) => commitOnce(hostServices().storage, advancementKey),
    ...changes,
  };
}
