import { memoryStore } from "@ctxengine/core";
import { DURABLE_TURNS, hostServices } from "@ctxengine/plugin-sdk";
import { describe, expect, it } from "vitest";
import { chat, exchange, fail, gate, makeHost, open, reply, spy, texts, user } from "./support.js";

const UNCHANGED = { changed: false, bytesFreed: 0, rewrittenEntries: 0 };
const background = { turnMaintenanceMode: "background" };

describe("the order of calls", () => {
  it.each([
    [false, ["ingest", "assemble", "ingest", "afterTurn", "maintain"]],
    [true, ["assemble", "commitTurn", "afterTurn", "maintain"]],
  ])("with durable turns %s", async (durable, turn) => {
    const store = memoryStore();
    const { plugin, names, clear } = spy({ durable });
    const { host, session } = await open({ engine: plugin, store });
    await exchange(session);
    await host.dispose();
    expect(names()).toEqual([...turn, "dispose"]);

    clear();
    await exchange((await open({ engine: plugin, store })).session);
    expect(names()).toEqual(["bootstrap", "maintain", ...turn]);
  });

  it("ends a turn by itself before the next user message is delivered", async () => {
    const { plugin, names, paramsOf } = spy({
      ingestBatch: ({ messages }) => ({ ingestedCount: messages.length }),
    });
    const { session } = await open({ engine: plugin, tokenBudget: 900 });
    await session.append([...chat(2), user("Next")]);
    expect(names()).toEqual(["ingestBatch", "afterTurn", "maintain", "ingestBatch"]);
    expect(paramsOf("afterTurn")).toMatchObject([
      { messages: { length: 4 }, prePromptMessageCount: 2, tokenBudget: 900 },
    ]);
  });
});

describe("parameters", () => {
  it("are only those that the engine lists", async () => {
    const { plugin, paramsOf } = spy({ info: { acceptedHostParams: ["prompt"] } });
    const { session } = await open({ engine: plugin });
    await exchange(session);
    await session.compact();
    expect(Object.keys(paramsOf("assemble")[0]).sort()).toEqual([
      "availableTools",
      "messages",
      "model",
      "prompt",
      "sessionId",
      "tokenBudget",
    ]);
    expect(Object.keys(paramsOf("maintain")[0])).toEqual(["sessionId", "sessionFile"]);
    expect(paramsOf("compact")[0].abortSignal).toBeInstanceOf(AbortSignal);
  });

  it("offer the model to maintenance, not to assembly", async () => {
    const { plugin, paramsOf } = spy();
    const { host } = makeHost({
      engine: plugin,
      model: { id: "m", contextWindow: 9_000, maxOutputTokens: 1_000 },
    });
    await exchange(await host.session("s", { llm: { complete: async () => ({ text: "own" }) } }));
    const [{ runtimeContext, runtimeSettings }] = paramsOf("assemble");
    expect(runtimeContext.llm).toBeUndefined();
    expect(runtimeSettings).toMatchObject({
      model: { resolved: "m" },
      limits: { promptTokenBudget: 8_000, maxOutputTokens: 1_000 },
    });
    expect(await paramsOf("maintain")[0].runtimeContext.llm.complete({ messages: [] })).toEqual({
      text: "own",
    });
  });

  it("tell a host with a lasting thread when to send the context anew", async () => {
    const epochs = ["a", "a", "b"];
    const assemble = ({ messages }) => ({
      messages,
      estimatedTokens: 0,
      contextProjection: { mode: "thread_bootstrap", epoch: epochs.shift() },
    });
    const { session } = await open({ engine: spy({ assemble }).plugin });
    const resends = [];
    for (let turn = 0; turn < 3; turn++) resends.push((await exchange(session)).report.projection.resend);
    expect(resends).toEqual([true, false, true]);
  });
});

describe("durable turns", () => {
  it("carry the turn's own range, with earlier history behind the cursor, and leave failed turns out", async () => {
    const earlier = [];
    const commitTurn = async () => {
      earlier.push((await hostServices().transcript.read()).entries.map(({ turn }) => turn));
      return { status: "committed" };
    };
    const { plugin, paramsOf } = spy({ durable: true, commitTurn });
    const { session } = await open({ engine: plugin });
    await exchange(session, "One");
    await session.turn(user("Lost"), fail()).catch(() => {});
    await exchange(session, "Two");

    const commits = paramsOf("commitTurn");
    expect(commits.map(texts)).toEqual([
      ["One", "Re: One"],
      ["Two", "Re: Two"],
    ]);
    expect(earlier).toEqual([[], ["committed", "committed", "failed"]]);
    const { admission, terminal, messages, advancementKey } = commits[1];
    expect([admission.entryId, terminal.entryId, admission.logicalTurnId]).toEqual([
      messages[0].id,
      messages[1].id,
      advancementKey,
    ]);
  });

  it("wait in the outbox, and come in order under the same key after a restart", async () => {
    const store = memoryStore();
    const broken = spy({ durable: true, commitTurn: fail() });
    const { session } = await open({ engine: broken.plugin, store });
    await exchange(session, "One");
    await exchange(session, "Two");

    const mended = spy({ durable: true });
    await open({ engine: mended.plugin, store });
    expect(mended.paramsOf("commitTurn").map((commit) => texts(commit)[0])).toEqual(["One", "Two"]);
    expect(mended.paramsOf("commitTurn")[0].advancementKey).toBe(
      broken.paramsOf("commitTurn")[0].advancementKey,
    );
  });

  it("half declared, send the whole turn to legacy, and the next tries again", async () => {
    const { plugin, engine } = spy({
      info: { transcriptSemantics: { currentTurnFence: DURABLE_TURNS.currentTurnFence } },
    });
    const { host, session } = await open({ engine: plugin });
    await session.append(user("One"));
    engine.info.transcriptSemantics = DURABLE_TURNS;
    expect(await session.assemble()).toMatchObject({
      engine: "legacy",
      report: { fallbacks: [{ reason: expect.stringMatching(/durable/) }] },
    });
    await session.endTurn();
    expect((await exchange(session)).engine).toBe("spy");
    expect(host.health()).toEqual({ engine: "spy", quarantined: [] });
  });

  it("can be required", async () => {
    const { session } = await open({ engine: spy().plugin, requireDurableTurns: true });
    expect((await exchange(session)).engine).toBe("legacy");
  });
});

describe("an engine that is new to a session", () => {
  it.each([
    [0, 4],
    [4, 0],
  ])("having imported %i messages is handed %i", async (importedMessages, handed) => {
    const store = memoryStore();
    const before = await open({ store });
    await before.session.append(chat(2));
    await before.host.dispose();
    const log = await store.open("chat").read();

    const { plugin, paramsOf } = spy({ bootstrap: () => ({ bootstrapped: true, importedMessages }) });
    await open({ engine: plugin, store });
    expect(paramsOf("ingest")).toHaveLength(handed);
    expect(await store.open("chat").read()).toEqual(log);
  });
});

describe("maintenance", () => {
  it("rewrites the view, all or none, and keeps the originals", async () => {
    const store = memoryStore();
    const outcomes = [];
    const maintain = async ({ runtimeContext: { rewriteTranscriptEntries } }) => {
      const shorter = { entryId: "a", message: user("Short") };
      const both = {
        replacements: [
          { entryId: "b", message: reply("Never") },
          { entryId: "gone", message: user("x") },
        ],
      };
      outcomes.push(await rewriteTranscriptEntries(both).catch(({ code }) => code));
      return rewriteTranscriptEntries({ replacements: [shorter] });
    };
    const { session } = await open({ engine: spy({ maintain }).plugin, store });
    await session.append([user("A long one", { id: "a" }), reply("Fine", { id: "b" })]);
    await session.endTurn();
    expect(outcomes).toEqual(["MESSAGE_NOT_FOUND"]);
    expect(texts(await (await open({ store })).session.assemble())).toEqual(["Short", "Fine"]);
    expect((await session.history())[0].content).toBe("A long one");
  });

  it("in the background merges requests into one rerun, and disposal waits for it", async () => {
    const { open: finish, opened } = gate();
    const { plugin, names } = spy({ durable: true, info: background, maintain: () => opened });
    const { host, session } = await open({ engine: plugin });
    for (const text of ["One", "Two", "Three"]) await exchange(session, text);
    const disposing = host.dispose();
    await new Promise((resolve) => setTimeout(resolve, 10));
    const ofInterest = () => names().filter((name) => name === "maintain" || name === "dispose");
    expect(ofInterest()).toEqual(["maintain"]);
    finish(UNCHANGED);
    await disposing;
    expect(ofInterest()).toEqual(["maintain", "maintain", "dispose"]);
  });

  it("keeps the engine alive for a queued compaction, and the maintenance after it", async () => {
    const { open: finish, opened } = gate();
    const { plugin, names, paramsOf } = spy({
      info: background,
      afterTurn: () => hostServices().requestCompaction({ compactionTarget: "budget" }),
      compact: async ({ messages }) => (
        await opened,
        { ok: true, compacted: true, result: { tokensBefore: 9, firstKeptEntryId: messages[1].id } }
      ),
    });
    const { host, session, eventsOf } = await open({ engine: plugin });
    await exchange(session);
    const disposing = host.dispose();
    await expect.poll(() => paramsOf("compact")).toHaveLength(1);
    expect(eventsOf("compaction")).toEqual([]);
    finish();
    await disposing;
    expect(names().slice(-3)).toEqual(["compact", "maintain", "dispose"]);
    expect(eventsOf("compaction")).toMatchObject([{ trigger: "requested", status: "applied" }]);
  });

  it("ends a loop of requests", async () => {
    const maintain = () => (hostServices().requestCompaction(), UNCHANGED);
    const { plugin, paramsOf } = spy({ maintain, compact: () => ({ ok: true, compacted: true }) });
    const { session, eventsOf } = await open({ engine: plugin });
    await exchange(session);
    expect([paramsOf("compact").length, eventsOf("error").length]).toEqual([4, 1]);
  });
});

describe("host requirements", () => {
  const needing = (operation, capability) =>
    spy({
      info: {
        hostRequirements: {
          [operation]: { requiredCapabilities: [capability], unsupportedMessage: "Use an embedded runner." },
        },
      },
    });
  const refusal = { code: "HOST_UNSUPPORTED", message: expect.stringContaining("Use an embedded runner.") };

  it("refuse the engine before anything starts", async () => {
    const { plugin, names } = needing("agent-run", "assemble-before-prompt");
    await expect(
      open({ engine: plugin, capabilities: ["bootstrap", "after-turn", "maintain"] }),
    ).rejects.toMatchObject(refusal);
    expect(names()).toEqual([]);
  });

  it("refuse only the operation that needs more", async () => {
    const { session } = await open({ engine: needing("manual-compact", "runtime-llm-complete").plugin });
    expect((await exchange(session)).engine).toBe("spy");
    await expect(session.compact()).rejects.toMatchObject(refusal);
  });
});
