import { isDeepStrictEqual } from "node:util";
import { standardWorkload } from "@ctxengine/bench";
import { createContextHost, createO200kCounter, memoryStore } from "@ctxengine/core";
import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import workingSet from "@ctxengine/engine-working-set";
import { beforeAll, describe, expect, it } from "vitest";

const TURNS = 200;
const ENGINES = {
  legacy: "legacy",
  "rolling-window": rollingWindow,
  summarizing,
  rag,
  "working-set": workingSet,
};

/** A memory store that tells `onRead` how many entries each read of a log returned. */
function watchedStore(onRead) {
  const store = memoryStore();
  const open = store.open.bind(store);
  store.open = (key) => {
    const log = open(key);
    for (const name of ["read", "get", "find"]) {
      const method = log[name].bind(log);
      log[name] = async (query) => {
        const entries = await method(query);
        onRead(entries.length);
        return entries;
      };
    }
    return log;
  };
  return store;
}

/** Gives every prompt, and for each turn the entries that were read and the characters that were counted. */
async function play(engine) {
  const prompts = [];
  const costs = [{ entries: 0, characters: 0 }];
  const { countText } = createO200kCounter();
  let cuts = 0;
  const host = createContextHost({
    engine,
    strict: true,
    tokenBudget: 8_000,
    store: watchedStore((entries) => (costs.at(-1).entries += entries)),
    countTokens: (text) => ((costs.at(-1).characters += text.length), countText(text)),
    onEvent: ({ type, status }) => void (cuts += Number(type === "compaction" && status === "applied")),
  });
  const session = await host.session("chat");
  const workload = standardWorkload();
  for (let turn = 0; turn < TURNS; turn++) {
    costs.push({ entries: 0, characters: 0 });
    for (const message of workload.turn()) {
      if (message.role === "assistant") prompts.push({ ...(await session.assemble()), cuts });
      await session.append(message);
    }
    await session.endTurn();
    await session.idle();
  }
  await host.dispose();
  return { prompts, costs };
}

describe.each(Object.entries(ENGINES))("over a long session, %s", (_name, engine) => {
  let prompts, costs;
  beforeAll(async () => void ({ prompts, costs } = await play(engine)));

  it("extends the prompt before, up to any recalled text, unless it compacted or dropped", () => {
    const extended = prompts.slice(1).flatMap(({ messages, cuts, report }, index) => {
      const before = prompts[index];
      if (cuts > before.cuts || report.dropped.messages + before.report.dropped.messages > 0) return [];
      const recalled = before.messages.findIndex(({ synthetic }) => synthetic?.kind === "recall");
      const stable = before.messages.slice(0, recalled < 0 ? undefined : recalled);
      return [stable.every(({ content }, at) => isDeepStrictEqual(content, messages[at]?.content))];
    });
    expect(extended.length).toBeGreaterThan(prompts.length * 0.8);
    expect(extended).not.toContain(false);
  });

  // The guarantee leaves out RAG's search, which finds more as the history grows.
  it.skipIf(engine === rag).each(["entries", "characters"])(
    "takes no more %s for a late turn than for an early one",
    (cost) => {
      const total = (from) => costs.slice(from, from + 50).reduce((sum, each) => sum + each[cost], 0);
      // A cost that grew with the history would be three times as high.
      expect(total(TURNS - 50)).toBeLessThanOrEqual(1.5 * total(30));
    },
  );
});
