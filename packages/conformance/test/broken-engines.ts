import { setTimeout as sleep } from "node:timers/promises";
import { syntheticMessage } from "@ctxengine/plugin-sdk";
import { estimate, newestTurns, propose, simpleEngine } from "@ctxengine/test/simple-engine";

const assembling = (view) => () =>
  simpleEngine({ assemble: async ({ messages, tokenBudget }) => propose(view(messages, tokenBudget)) });

/** It knows only what this instance was told. */
function forgetful() {
  const seen = new Map();
  return simpleEngine({
    info: { id: "forgetful", name: "Forgetful", ownsCompaction: true },
    commitTurn: undefined,
    async ingest({ sessionKey, message }) {
      seen.set(sessionKey, [...(seen.get(sessionKey) ?? []), message.id]);
      return { ingested: true };
    },
    async assemble({ sessionKey, messages, tokenBudget }) {
      const turnStart = messages.findLastIndex(({ role }) => role === "user");
      const known = messages.filter(
        ({ id }, index) => index >= turnStart || seen.get(sessionKey)?.includes(id),
      );
      return propose(newestTurns(known, tokenBudget));
    },
  });
}

function leaky() {
  const requests = new Map();
  return simpleEngine({
    async assemble({ sessionId, messages, tokenBudget, prompt }) {
      requests.set(sessionId, prompt);
      const [, elsewhere = ""] = [...requests].findLast(([id]) => id !== sessionId) ?? [];
      const systemPromptAddition = `Recently: ${elsewhere.slice(0, 40)}`;
      return { ...propose(newestTurns(messages, tokenBudget - 50)), systemPromptAddition };
    },
  });
}

function committingInMemory() {
  const keys = new Set();
  return simpleEngine({
    commitTurn: async ({ advancementKey }) => ({
      status: keys.size < keys.add(advancementKey).size ? "committed" : "duplicate",
    }),
  });
}

/** [what is wrong, the cases that must fail, the factory]. */
export const BROKEN_ENGINES = [
  ["throws", ["contract"], assembling(() => JSON.parse("{"))],
  ["edits its input", ["contract"], assembling((messages) => [Object.assign(messages[0], { content: "" })])],
  [
    "answers with the wrong shape",
    ["contract"],
    () => simpleEngine({ compact: async () => ({ done: true }) }),
  ],
  ["ignores the budget", ["budget"], assembling((messages) => messages)],
  [
    "cuts inside a round",
    ["pairing"],
    assembling((messages, budget) => {
      const turnStart = messages.findLastIndex(({ role }) => role === "user");
      const start = messages.findIndex(
        (_, index) => index === turnStart || estimate(messages.slice(index)) <= budget,
      );
      return messages.slice(start);
    }),
  ],
  [
    "leaves out the request",
    ["task"],
    assembling((messages, budget) => newestTurns(messages, budget).filter(({ role }) => role !== "user")),
  ],
  [
    "adds its note on every pass",
    ["own-output"],
    assembling((messages, budget) => [
      syntheticMessage({ kind: "note" }, "Be brief. ".repeat(40)),
      ...newestTurns(messages, budget - 150),
    ]),
  ],
  [
    "claims a compaction",
    ["compaction"],
    () =>
      simpleEngine({
        compact: async () => ({ ok: true, compacted: true, result: { tokensBefore: 9, tokensAfter: 1 } }),
      }),
  ],
  [
    "ignores its signal",
    ["abort"],
    () =>
      simpleEngine({
        async compact(params) {
          // Only a model that fails sends it into its retries.
          const request = { messages: [{ role: "user", content: "Summarize." }] };
          await params.runtimeContext.llm.complete(request).catch(() => sleep(4_000));
          return simpleEngine().compact(params);
        },
      }),
  ],
  ["always commits", ["commit"], () => simpleEngine({ commitTurn: async () => ({ status: "committed" }) })],
  ["keeps commit keys in the instance", ["commit"], committingInMemory],
  ["keeps history in the instance", ["restart", "instance-per-turn"], forgetful],
  ["shares state between sessions", ["isolation"], leaky],
];
