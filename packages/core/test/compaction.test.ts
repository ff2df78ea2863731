import { createO200kCounter, fileStore, memoryStore } from "@ctxengine/core";
import { delegateCompactionToRuntime } from "@ctxengine/plugin-sdk";
import { tempFolder } from "@ctxengine/test/files";
import { onVirtualClock } from "@ctxengine/test/virtual-time";
import { describe, expect, it, onTestFinished } from "vitest";
import { calls, chat, fail, gate, never, open, reply, result, spy, texts, user, words } from "./support.js";

const { countText } = createO200kCounter();
const statuses = ({ report }) => report.compactions.map(({ trigger, status }) => `${trigger} ${status}`);

function model(answer = () => ({ text: "The model's summary." })) {
  const requests = [];
  return { requests, complete: async (request) => (requests.push(request), answer(request)) };
}

describe("native compaction", () => {
  it("runs before a prompt nears the budget, and keeps the pinned and the recent word for word", async () => {
    const { session } = await open({ tokenBudget: 2_000 });
    const [rule] = await session.append([user("Always answer in French."), reply("Oui.")]);
    await session.pin(rule);
    const messages = [...chat(17), user("Now")];
    await session.append(messages);
    const prompt = await session.assemble();

    expect(statuses(prompt)).toEqual(["auto applied"]);
    expect(prompt.report.dropped.messages).toBe(0);
    expect(texts(prompt).slice(0, 2)).toEqual([
      expect.stringContaining("<conversation_summary>"),
      "Always answer in French.",
    ]);
    expect(texts(prompt).slice(-5)).toEqual(texts({ messages }).slice(-5));
    expect(statuses(await session.assemble())).toEqual([]);
  });

  it("can be switched off, and the prompt still fits", async () => {
    const { session } = await open({
      tokenBudget: 1_000,
      config: { agents: { defaults: { compaction: { enabled: false } } } },
    });
    await session.append(chat(30));
    const prompt = await session.assemble();
    expect([statuses(prompt), prompt.tokens <= 1_000]).toEqual([[], true]);
  });

  it("keeps the request through a long tool loop", async () => {
    const { session, eventsOf } = await open({ tokenBudget: 1_000 });
    await session.append(user("Fix the build"));
    for (let round = 0; round < 30; round++) {
      await session.append([calls(`c${round}`), result(`c${round}`, words(100))]);
      const prompt = await session.assemble();
      expect(texts(prompt)).toContain("Fix the build");
      expect(prompt.messages.at(-1).toolCallId).toBe(`c${round}`);
    }
    expect(eventsOf("compaction").length).toBeGreaterThan(3);
  });

  it("rotates to a successor file, and reopens under the same id to the same prompt", async () => {
    const folder = tempFolder();
    const { host, session } = await open({ store: fileStore(folder), tokenBudget: 2_000 });
    await session.append(chat(10));
    const first = await session.compact();
    await session.append(chat(10, 10));
    const second = await session.compact();
    expect(second).toMatchObject({
      ok: true,
      compacted: true,
      result: { summary: expect.stringContaining("item-") },
    });
    expect(second.result.tokensAfter).toBeLessThan(second.result.tokensBefore);
    expect(new Set(["chat", first.result.sessionId, second.result.sessionId]).size).toBe(3);
    expect(second.result.sessionFile).not.toBe(first.result.sessionFile);

    const { messages } = await session.assemble();
    await host.dispose();
    const reopened = await open({ store: fileStore(folder), tokenBudget: 2_000 });
    expect((await reopened.session.assemble()).messages).toEqual(messages);
    expect(await reopened.session.history()).toHaveLength(40);
    await reopened.host.dispose();
  });

  it("skips, and does not fail, where there is nothing to compact", async () => {
    const { session } = await open();
    expect(await session.compact()).toMatchObject({ ok: true, compacted: false });
    await session.append(user("Hello"));
    expect(await session.compact()).toMatchObject({ ok: true, compacted: false, reason: expect.any(String) });
  });

  it("does not try again on every call when the tail alone is over the trigger", async () => {
    const { session, eventsOf } = await open({ tokenBudget: 1_000 });
    await session.append(user(words(900)));
    for (let call = 0; call < 5; call++) await session.assemble();
    expect(eventsOf("compaction")).toHaveLength(1);
  });

  it("is undone, and brings back a message that is pinned later", async () => {
    const { session } = await open();
    const ids = await session.append(chat(10));
    const before = (await session.assemble()).messages;
    await session.compact();
    await session.pin(ids[0]);
    expect((await session.assemble()).messages[1].id).toBe(ids[0]);
    expect([await session.undoCompaction(), await session.undoCompaction()]).toEqual([true, false]);
    expect((await session.assemble()).messages).toEqual(before);
  });

  it("lets the event loop turn while it plans for a long transcript", async () => {
    let counted = 0;
    let most = 0;
    const countTokens = (text) => ((most = Math.max(most, ++counted)), Math.ceil(text.length / 4));
    const { session } = await open({ tokenBudget: 4_000, countTokens });
    await session.append(chat(2_600));
    let tick = setImmediate(function reset() {
      counted = 0;
      tick = setImmediate(reset);
    });
    onTestFinished(() => clearImmediate(tick));
    const prompt = await session.assemble();
    expect([statuses(prompt), prompt.report.degraded]).toEqual([["auto applied"], []]);
    expect(most).toBeLessThan(1_000);
  });
});

describe("with a model", () => {
  it("sends all of the old text in slices that fit, a few at a time, and merges them", async () => {
    let [running, most] = [0, 0];
    const llm = model(async () => {
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve, 2));
      running--;
      return { text: `The model's summary. ${words(100)}` };
    });
    const { session } = await open({
      llm,
      tokenBudget: 4_000,
      compaction: { summarizerWindow: 1_500, concurrency: 3, model: "small" },
    });
    const log = Array.from({ length: 1_000 }, (_, line) => `line${line}x`).join("\n");
    await session.append([user("Read"), calls("x"), result("x", log), ...chat(100)]);
    const {
      result: { summary },
    } = await session.compact({ customInstructions: "Keep the colours." });

    expect(summary).toMatch(/^The model's summary/);
    expect(most).toBe(3);
    const sent = llm.requests.map(({ messages }) => messages[0].content);
    for (const [index, { systemPrompt, maxTokens, model: name }] of llm.requests.entries()) {
      expect(countText(systemPrompt) + countText(sent[index]) + maxTokens).toBeLessThanOrEqual(1_500);
      expect([name, sent[index].includes("Keep the colours.")]).toEqual(["small", true]);
    }
    expect(new Set(sent.join().match(/item-\d+/g)).size).toBeGreaterThan(80);
    expect(new Set(sent.join().match(/line\d+x/g)).size).toBe(1_000);
    expect(sent.at(-1)).toMatch(/^<summaries>/);
  });

  it.each([
    ["fails", fail("SECRET_ERROR")],
    ["hangs", never],
    ["says nothing", () => ({ text: " " })],
    ["says too much", () => ({ text: words(9_000) })],
    ["is cut off", () => ({ text: "The user ask", stopReason: "length" })],
  ])(
    "uses an extract when the model %s, and says so",
    onVirtualClock(async (_, answer) => {
      const { host, session } = await open({
        llm: model(answer),
        tokenBudget: 2_000,
        timeouts: { compactMs: 2_000 },
      });
      await session.append(chat(30));
      const prompt = await session.assemble();
      expect(texts(prompt)[0]).toContain("item-");
      expect(texts(prompt)[0]).not.toContain("SECRET_ERROR");
      expect(prompt.report.degraded[0]).toMatch(/extractive/);
      expect(host.health().quarantined).toEqual([]);
    }),
  );

  it("reads only the head and the tail of a huge tool result", async () => {
    const asked = [];
    const llm = { complete: async ({ messages }) => (asked.push(messages[0].content), { text: "Summary." }) };
    const { session } = await open({ tokenBudget: 2_000, llm });
    await session.append([user("Read"), calls("c"), result("c", `FIRST ${words(100_000)} LAST`), ...chat(8)]);
    expect(await session.compact()).toMatchObject({ compacted: true });
    expect(asked.join()).toMatch(/FIRST[^]*LAST/);
    expect(asked.length).toBeLessThan(12);
  });

  it("keeps a message that comes meanwhile, and the request before it", async () => {
    const [asked, answer] = [gate(), gate()];
    const { session } = await open({ llm: model(() => (asked.open(), answer.opened)), tokenBudget: 2_000 });
    await session.append([
      user("Old task"),
      ...Array.from({ length: 12 }, (_, i) => [calls(`c${i}`), result(`c${i}`, words(100))]).flat(),
    ]);
    const compacting = session.compact();
    await asked.opened;
    await session.append(user("Meanwhile"));
    answer.open({ text: "A summary." });
    expect((await compacting).compacted).toBe(true);
    expect(texts(await session.assemble())).toEqual(expect.arrayContaining(["Old task", "Meanwhile"]));
  });

  it("stores nothing after an abort", async () => {
    const controller = new AbortController();
    const llm = model(() => (controller.abort(new Error("stop")), { text: "Late." }));
    const { session } = await open({ llm });
    await session.append(chat(10));
    await expect(session.compact({ signal: controller.signal })).rejects.toThrow("stop");
    await session.idle();
    expect((await session.assemble()).messages).toHaveLength(20);
    expect(llm.requests[0].signal.aborted).toBe(true);
  });

  it("is done once when two hosts race for it", async () => {
    const [store, llm] = [memoryStore(), model()];
    const [one, two] = [
      await open({ store, llm, tokenBudget: 2_000 }),
      await open({ store, llm, tokenBudget: 2_000 }),
    ];
    await one.session.append(chat(18));
    const prompts = await Promise.all([one.session.assemble(), two.session.assemble()]);
    expect(prompts.flatMap(statuses)).toEqual(["auto applied"]);
    expect(prompts[0].messages).toEqual(prompts[1].messages);
  });
});

describe("an engine's compaction", () => {
  async function promptWith(options) {
    const engine = spy(options);
    const { session } = await open({ engine: engine.plugin, tokenBudget: 1_000 });
    await session.append(chat(20));
    return { ...engine, session, prompt: await session.assemble() };
  }

  it("is the host's when automatic, and the engine's when manual", async () => {
    const { prompt, session, paramsOf } = await promptWith({});
    expect([statuses(prompt), paramsOf("compact")]).toEqual([["auto applied"], []]);
    expect(await session.compact({ customInstructions: "x" })).toEqual({ ok: true, compacted: false });
    expect(paramsOf("compact")).toMatchObject([
      { force: true, compactionTarget: "threshold", customInstructions: "x" },
    ]);
  });

  it("is never automatic for an owner, unless the history may overflow", async () => {
    const info = { ownsCompaction: true };
    expect(statuses((await promptWith({ info })).prompt)).toEqual([]);
    const assemble = ({ messages }) => ({
      messages: messages.slice(-2),
      estimatedTokens: 0,
      promptAuthority: "preassembly_may_overflow",
    });
    const { prompt, paramsOf } = await promptWith({ info, assemble });
    expect([statuses(prompt), paramsOf("compact").length]).toEqual([["auto skipped"], 1]);
  });

  it("is stored with its details, and never parts a call from its result", async () => {
    const compact = () => ({
      ok: true,
      compacted: true,
      result: { tokensBefore: 9, firstKeptEntryId: "r", summary: "S", details: { n: 1 } },
    });
    const { plugin, paramsOf } = spy({ compact });
    const { session } = await open({ engine: plugin });
    await session.append([
      ...chat(2),
      calls("x"),
      result("x", "out", { id: "r" }),
      reply("Done"),
      user("Next"),
    ]);
    await session.compact();
    await session.assemble();
    expect(paramsOf("assemble")[0].messages).toMatchObject([
      { summary: "S", details: { n: 1 } },
      { role: "assistant" },
      { id: "r" },
      {},
      {},
    ]);
  });

  it.each(["compact", "afterTurn"])("can be delegated from %s", async (method) => {
    const delegate = async (params) => {
      const { ok, compacted } = await delegateCompactionToRuntime({ ...params, force: true });
      return { ok, compacted };
    };
    const { session } = await open({ engine: spy({ [method]: delegate }).plugin });
    await session.append(chat(10).slice(1));
    await (method === "compact" ? session.compact() : session.endTurn());
    const prompt = await session.assemble();
    expect([prompt.engine, prompt.messages[0].synthetic]).toEqual(["spy", { kind: "summary" }]);
  });

  it("has hooks around it, whose failure is only an event", async () => {
    const order = [];
    const hooks = {
      beforeCompaction: () => void order.push("before"),
      afterCompaction: ({ result: { ok } }) => (order.push(`after ${ok}`), fail()()),
    };
    const { plugin } = spy({
      info: { ownsCompaction: true },
      compact: () => (order.push("compact"), { ok: false, compacted: false }),
    });
    const { host, session, eventsOf } = await open({ engine: plugin, hooks });
    await session.compact();
    expect(order).toEqual(["before", "compact", "after false"]);
    expect(eventsOf("error")).toMatchObject([{ operation: "afterCompaction" }]);
    expect(host.health().quarantined).toEqual([]);
  });
});
