import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { hostServices, syntheticMessage } from "../../src/index.js";
import {
  notingPlugin,
  OPENCLAW_API,
  openClawCall,
  register,
  reply,
  tempFolder,
  texts,
  toolRound,
  turn,
  user,
} from "./fixtures.js";

const S = { sessionId: "s" };
const ids = (messages) => messages.map(({ id }) => id);

function start(overrides?, api?) {
  const { plugin, noted } = notingPlugin(overrides);
  return { engine: register(plugin, api)(), noted };
}

describe("messages without ids", () => {
  it("get the same id at every sight, and the host gets its own objects back", async () => {
    const { engine, noted } = start();
    const history = turn("a");
    await engine.commitTurn({ ...S, advancementKey: "1", messages: history });
    const { messages } = await engine.assemble({ ...S, messages: history });

    expect(ids(noted.assembled[0].messages)).toEqual(ids(noted.committed[0]));
    expect(Object.isFrozen(noted.assembled[0].messages[1].content[0])).toBe(true);
    expect(messages[1]).toBe(history[1]);
    expect(Object.isFrozen(history[1].content)).toBe(false);
  });

  it("are each delivered once, real repeats too, whichever call shows them first", async () => {
    const turns = fc.array(fc.record({ word: fc.constantFrom("yes", "no"), committed: fc.boolean() }));
    await fc.assert(
      fc.asyncProperty(turns, fc.boolean(), async (plan, hasClock) => {
        const { engine, noted } = start();
        const history = [];
        for (const [index, { word, committed }] of plan.entries()) {
          await engine.assemble({ ...S, messages: structuredClone(history) });
          const messages = [user(word, hasClock ? undefined : 1), reply("ok", hasClock ? undefined : 1)];
          if (committed) await engine.commitTurn({ ...S, advancementKey: `${index}`, messages });
          history.push(...messages);
        }
        await engine.assemble({ ...S, messages: history });
        expect(texts(noted.committed.flat())).toEqual(texts(history));
        expect(ids(noted.assembled.at(-1).messages)).toEqual(ids(noted.committed.flat()));
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it("are known after the host decorates, cuts, re-stamps or hides them", async () => {
    const { engine, noted } = start();
    const history = [
      user("read it"),
      ...toolRound("c1", "long result"),
      reply("done"),
      ...turn("b"),
      ...turn("c"),
    ];
    await engine.assemble({ ...S, messages: history });
    const changed = [
      { ...history[0], content: "[Fri 17:40] read it" },
      history[1],
      { ...history[2], content: [{ type: "text", text: "lo[cut]" }] },
      { ...history[3], timestamp: 5 },
      ...history.slice(6),
    ];
    await engine.assemble({ ...S, messages: changed });

    const [before, after] = noted.assembled.map(({ messages }) => messages);
    expect(ids(after)).toEqual(ids(before).toSpliced(4, 2));
    expect(texts(after)).toEqual(texts(changed));
    expect(noted.committed).toHaveLength(3);
  });

  it("are not delivered from a failed turn", async () => {
    const { engine, noted } = start();
    const failed = [user("lost"), { ...reply(""), stopReason: "aborted" }];
    await engine.assemble({ ...S, messages: [...failed, ...turn("a")] });
    expect(noted.committed.map(texts)).toEqual([["ask a", "answer a"]]);
  });

  it("reach an engine with no durable turns by ingest, once", async () => {
    const ingested = [];
    const ingest = async ({ message }) => ({ ingested: ingested.push(message) > 0 });
    const { engine } = start({ commitTurn: undefined, ingest }, OPENCLAW_API);
    const history = turn("old");
    const current = [user("go"), ...toolRound("c1", "result"), reply("done")];
    for (const length of [1, 3, 4]) {
      await engine.afterTurn({ ...S, messages: [...history, ...current.slice(0, length)] });
    }
    await engine.commitTurn({ ...S, advancementKey: "1", messages: current });
    expect(texts(ingested)).toEqual(texts([...history, ...current]));
  });
});

describe("the engine's own output", () => {
  it("is turned back into the history that it stood for", async () => {
    const seen = [];
    const assemble = async ({ messages }) => {
      seen.push(texts(messages));
      const stub = { ...messages.at(-1), content: [{ type: "text", text: "stub" }] };
      return { messages: [syntheticMessage({ kind: "recall" }, "RECALL"), stub], estimatedTokens: 0 };
    };
    const { engine, noted } = start({ assemble });
    const history = [...turn("a"), ...turn("b")];
    const first = await engine.assemble({ ...S, messages: history });
    const current = [user("go"), ...toolRound("c1", "result")];
    await engine.assemble({ ...S, messages: structuredClone([...first.messages, current[0]]) });
    await engine.assemble({ ...S, messages: [...first.messages, ...current] });

    expect(seen.at(-1)).toEqual(texts([...history, ...current]));
    expect(noted.committed).toHaveLength(2);
    expect(ids(first.messages)).toEqual([undefined, undefined]);
  });
});

describe("a stored compaction", () => {
  async function compacted(api?) {
    const { engine, noted } = start({}, api);
    const history = [...turn("a"), ...turn("b")];
    await engine.assemble({ ...S, messages: history });
    const outcome = await engine.compact({ ...S, force: true });
    const view = async (messages, params?) =>
      texts((await engine.assemble({ ...S, messages, ...params })).messages);
    return { engine, noted, history, outcome, view };
  }
  const summary = expect.stringContaining("SUMMARY");

  it("applies to the full history, and names none of our ids to the host", async () => {
    const { history, outcome, view, noted } = await compacted();
    expect(outcome.result).toEqual({ tokensBefore: 9, summary: "SUMMARY", details: { n: 1 } });
    expect(await view([...history, ...turn("c")])).toEqual([
      summary,
      "ask b",
      "answer b",
      "ask c",
      "answer c",
    ]);
    expect(noted.assembled.at(-1).messages[0]).toMatchObject({
      role: "compactionSummary",
      details: { n: 1 },
    });
  });

  it("holds, with the older history, when the host shows only the end behind a placeholder", async () => {
    const { history, view, noted } = await compacted();
    const before = await view(history);
    const known = ids(noted.assembled.at(-1).messages);
    expect(await view([user("(session bootstrap)"), ...history.slice(1)])).toEqual(before);
    expect(ids(noted.assembled.at(-1).messages)).toEqual(known);
  });

  it("is void once the conversation branches before its cut", async () => {
    const { history, view } = await compacted();
    expect(await view([history[0], reply("another answer")])).toEqual(["ask a", "another answer"]);
  });

  it("does not outlive a reset that keeps the session's id", async () => {
    const { engine, view } = await compacted(OPENCLAW_API);
    expect(await view([], openClawCall(9_000, 1_000))).toEqual([]);
    const fresh = turn("new");
    await engine.commitTurn({ ...S, advancementKey: "new", messages: fresh });
    expect(await view(fresh, openClawCall(9_000, 1_000))).toEqual(texts(fresh));
  });

  it("gives way to the host's own summary when that reaches further", async () => {
    const { engine, history, view } = await compacted();
    const later = turn("c");
    await view([...history, ...later]);
    const handed = [{ role: "compactionSummary", summary: "HOST", tokensBefore: 1, timestamp: 1 }, ...later];
    expect((await engine.assemble({ ...S, messages: handed })).messages).toEqual(handed);
  });

  it("carries pinned messages and the request, and never parts a call from its result", async () => {
    const compact = async ({ messages }) => ({
      ok: true,
      compacted: true,
      result: { tokensBefore: 9, firstKeptEntryId: messages.at(-1).id },
    });
    const { engine } = start({ compact });
    const rule = { ...user("rule"), pinned: true };
    const history = [rule, reply("ok"), user("go"), ...toolRound("c1", "one"), ...toolRound("c2", "two")];
    await engine.compact({ ...S, messages: history });
    const { messages } = await engine.assemble({ ...S, messages: history });
    expect(messages).toEqual([rule, history[2], history[5], history[6]]);
  });

  it("is not stored after its signal aborted", async () => {
    const { engine } = start();
    const history = [...turn("a"), ...turn("b")];
    await expect(
      engine.compact({ ...S, messages: history, abortSignal: AbortSignal.abort() }),
    ).rejects.toThrow();
    expect((await engine.assemble({ ...S, messages: history })).messages).toEqual(history);
  });
});

describe("a requested compaction", () => {
  const requesting = (request) => ({
    async assemble({ messages }) {
      if (messages.length > 3) hostServices().requestCompaction(request);
      return { messages, estimatedTokens: 0 };
    },
  });

  it("runs at once when urgent, with the model that an earlier call brought", async () => {
    const { engine, noted } = start(requesting({ urgent: true }), OPENCLAW_API);
    await engine.maintain({ ...S, runtimeContext: { llm: { complete() {} } } });
    const { messages } = await engine.assemble({ ...S, messages: [...turn("a"), ...turn("b")] });
    expect(texts(messages)).toEqual([expect.stringContaining("SUMMARY"), "ask b", "answer b"]);
    expect(noted.compacted[0].runtimeContext.llm).toBeDefined();
  });

  it("otherwise waits for the call that brings a model", async () => {
    const { engine, noted } = start(requesting({}), OPENCLAW_API);
    await engine.assemble({ ...S, messages: [...turn("a"), ...turn("b")], ...openClawCall(9_000, 1_000) });
    expect(noted.compacted).toEqual([]);
    const llm = { complete: async () => ({ text: "from the host" }) };
    await engine.maintain({ ...S, runtimeContext: { llm, tokenBudget: 16_000 } });
    expect(noted.compacted).toMatchObject([{ tokenBudget: 9_000 }]);
    expect(await noted.compacted[0].runtimeContext.llm.complete({})).toEqual({ text: "from the host" });
  });

  it("follows a commit, for which the engine gets its afterTurn", async () => {
    const afterTurn = async () => hostServices().requestCompaction();
    const { engine, noted } = start({ afterTurn }, OPENCLAW_API);
    await engine.commitTurn({ ...S, advancementKey: "1", messages: turn("a") });
    await engine.maintain(S);
    expect(noted.compacted.map(({ messages }) => texts(messages))).toEqual([["ask a", "answer a"]]);
  });

  it("reaches the turn's engine from a tool of another registration, once", async () => {
    const execute = async () => hostServices().requestCompaction({ customInstructions: "focus" });
    const { plugin, noted } = notingPlugin({ tools: [{ name: "compact", execute }] });
    const agentDir = tempFolder();
    const engine = register(plugin, OPENCLAW_API)({ agentDir });
    await engine.assemble({ ...S, messages: turn("a") });
    await register(plugin, OPENCLAW_API)({ agentDir }).tools[0].execute({}, S);
    await engine.maintain(S);
    await engine.maintain(S);
    expect(noted.compacted).toMatchObject([{ customInstructions: "focus" }]);
  });
});
