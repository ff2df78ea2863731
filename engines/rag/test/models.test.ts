import { memoryStore } from "@ctxengine/core";
import { onVirtualClock } from "@ctxengine/test/virtual-time";
import { describe, expect, it, vi } from "vitest";
import { ask, bury, ragHost, recall, recalledIn, reply, user } from "./support.js";

const FACT = "My beagle is called Biscuit.";
const HISTORY = [user(FACT), reply("Sweet.")];

/** Stands for a remote model that knows that a beagle is a dog. */
function dogEmbedder(dimensions = 2) {
  return vi.fn(async (texts) =>
    texts.map((text) =>
      Array.from({ length: dimensions }, (_, axis) => Number(/beagle|dog/.test(text) === (axis === 0))),
    ),
  );
}

const passagesSentTo = (embedder) =>
  embedder.mock.calls.flatMap(([texts, { purpose }]) => (purpose === "passage" ? texts : []));

async function run(store, engineConfig, history = []) {
  const host = ragHost({ store, engineConfig });
  const session = await host.session("chat");
  if (history.length > 0) await bury(session, history);
  await session.idle();
  // A second question, since the first may be what shows that the model has changed.
  await ask(session, "Which dog?");
  const text = await recall(session, "Name my dog");
  await host.dispose();
  return text;
}

describe("an embedder", () => {
  it("finds a passage that shares no word with the question", async () => {
    expect(await run(memoryStore(), {}, HISTORY)).toBe("");
    expect(await run(memoryStore(), { embedder: dogEmbedder() }, HISTORY)).toContain(FACT);
  });

  it("embeds each passage once, across restarts and changes of model", async () => {
    const store = memoryStore();
    const [first, other, again] = [dogEmbedder(), dogEmbedder(), dogEmbedder()];
    await run(store, { embedder: first, embedderId: "one" }, HISTORY);
    expect(await run(store, { embedder: other, embedderId: "two" })).toContain(FACT);
    expect(await run(store, { embedder: again, embedderId: "one" })).toContain(FACT);

    expect(passagesSentTo(first)).toHaveLength(122);
    expect(new Set(passagesSentTo(first)).size).toBe(122);
    expect(passagesSentTo(other)).toEqual(passagesSentTo(first));
    expect(passagesSentTo(again)).toEqual([]);
  });

  it("starts over when a model of the same name has other dimensions", async () => {
    const store = memoryStore();
    await run(store, { embedder: dogEmbedder(2) }, HISTORY);
    expect(await run(store, { embedder: dogEmbedder(5) })).toContain(FACT);
  });
});

describe.each(["embedder", "reranker"])("a faulty %s", (role) => {
  it.each([
    ["throws", () => Promise.reject(new Error("quota spent")), /quota spent/],
    ["hangs for longer than the host waits", () => new Promise(() => {}), /no answer/],
    ["answers nonsense", async () => [[Number.NaN]], /must give/],
  ])(
    "that %s leaves lexical search, and says so",
    onVirtualClock(async (_, model, reason) => {
      const host = ragHost({
        engineConfig: { [role]: model },
        timeouts: { callMs: 1_500, compactMs: 1_500 },
      });
      const session = await host.session("chat");
      await bury(session, HISTORY);
      const prompt = await ask(session, "Who is Biscuit?");
      expect(recalledIn(prompt)).toContain(FACT);
      expect(prompt.report.degraded.join()).toMatch(reason);
      expect(host.health().quarantined).toEqual([]);
    }),
  );
});

describe("a reranker", () => {
  it("decides what gets the room", async () => {
    const notes = Array.from({ length: 12 }, (_, index) => [
      user(`The parcel for flat ${index} came.`),
      reply("Ok."),
    ]).flat();
    const recalledWith = async (reranker) => {
      const session = await ragHost({ engineConfig: { recallTokens: 70, reranker } }).session("chat");
      await bury(session, notes);
      return recall(session, "Which parcel?");
    };
    expect(await recalledWith(undefined)).not.toContain("flat 7 ");
    expect(
      await recalledWith(async (_, passages) => passages.map((text) => Number(text.includes("flat 7 ")))),
    ).toContain("flat 7 ");
  });
});
