// Each function and behaviour of OpenClaw's design for context engines. Removing one has to fail here.
import * as core from "@ctxengine/core";
import { LegacyContextEngine } from "@ctxengine/legacy-engine";
import * as sdk from "@ctxengine/plugin-sdk";
import { onVirtualClock } from "@ctxengine/test/virtual-time";
import { describe, expect, it, onTestFinished } from "vitest";
import * as built from "../dist/index.js";
import { chat, exchange, fail, gate, never, open, quiet, spy, texts, user } from "./support.js";

const messages = chat(40).map((message, index) => ({ ...message, id: `m${index}` }));
const compacting = { sessionId: "s", messages, tokenBudget: 2_000 };
const inSlot = (contextEngine) => ({ plugins: { slots: { contextEngine } } });
const resolve = (id) => core.resolveContextEngine(inSlot(id), { logger: quiet });
const factory = () => spy().engine;
const overflow = Object.assign(new Error("prompt is too long: 9000 tokens > 3000 maximum"), { status: 400 });

async function served(methods = {}, options = {}) {
  const engine = spy(methods);
  return { ...engine, ...(await open({ engine: engine.plugin, ...options })) };
}

describe("the registry", () => {
  it("registerContextEngine registers as PUBLIC_CONTEXT_ENGINE_OWNER, in a table that all copies share", async () => {
    expect(sdk.registerContextEngine("shared", factory)).toEqual({ ok: true });
    expect(built.registerContextEngineForOwner("shared", factory, "other")).toEqual({
      ok: false,
      existingOwner: sdk.PUBLIC_CONTEXT_ENGINE_OWNER,
    });
  });

  it("registerContextEngineForOwner refuses a repeat without allowSameOwnerRefresh", () => {
    const register = (options) => core.registerContextEngineForOwner("owned", factory, "me", options).ok;
    expect([register(), register(), register({ allowSameOwnerRefresh: true })]).toEqual([true, false, true]);
  });

  it("defaultSlotIdForKey names the id that only CORE_CONTEXT_ENGINE_OWNER may have", () => {
    expect(["contextEngine", "memory"].map(core.defaultSlotIdForKey)).toEqual(["legacy", "none"]);
    expect(sdk.registerContextEngine("legacy", factory).existingOwner).toBe(core.CORE_CONTEXT_ENGINE_OWNER);
    expect(() => core.defaultSlotIdForKey("engine")).toThrow(/no slot "engine"/);
  });

  it("ensureContextEnginesInitialized and registerLegacyContextEngine give resolveDefaultContextEngine its engine", async () => {
    core.ensureContextEnginesInitialized();
    expect(core.registerLegacyContextEngine()).toEqual({ ok: true });
    expect(await core.resolveDefaultContextEngine()).toBeInstanceOf(LegacyContextEngine);
  });

  it.each([
    ["missing", undefined],
    ["throwing", fail()],
    ["invalid", () => ({})],
  ])("resolveContextEngine quarantines a %s engine until it is registered anew", async (id, broken) => {
    if (broken) core.registerContextEngineForOwner(id, broken, "me");
    expect((await resolve(id)).info.id).toBe("legacy");
    core.registerContextEngineForOwner(id, factory, "me", { allowSameOwnerRefresh: true });
    expect((await resolve(id)).info.id).toBe("spy");
  });

  it("wrapContextEngineWithRuntimeQuarantine falls back until clearContextEngineRuntimeQuarantine", async () => {
    const engine = core.wrapContextEngineWithRuntimeQuarantine(spy({ assemble: fail() }).engine, {
      logger: quiet,
    });
    expect((await engine.assemble(compacting)).messages).toEqual(messages);
    expect(engine.info.id).toBe("legacy");
    core.clearContextEngineRuntimeQuarantine("spy");
    expect(engine.info.id).toBe("spy");
  });

  it("the slot is exclusive, other plugins still register, and removing its plugin resets it", async () => {
    const other = {
      id: "other",
      register: (api) => (other.ran = api.registerContextEngine("other", fail()).ok),
    };
    const { session } = await open({ plugins: [other, spy().plugin], config: inSlot("spy") });
    expect([(await exchange(session)).engine, other.ran]).toEqual(["spy", true]);
    expect(core.removePlugin(inSlot("spy"), "spy")).toEqual(inSlot("legacy"));
  });
});

describe("compaction", () => {
  it("LegacyContextEngine ingests nothing, passes messages on, and delegates to compactEmbeddedAgentSessionDirect", async () => {
    const legacy = await core.resolveDefaultContextEngine();
    expect(await legacy.ingest({})).toEqual({ ingested: false });
    expect((await legacy.assemble(compacting)).messages).toEqual(messages);
    const direct = await core.compactEmbeddedAgentSessionDirect(compacting);
    expect(direct).toMatchObject({ compacted: true, result: { firstKeptEntryId: expect.any(String) } });
    // Which ignores the target.
    for (const compactionTarget of ["budget", "threshold"])
      expect(await legacy.compact({ ...compacting, compactionTarget })).toEqual(direct);
  });

  it("delegateCompactionToRuntime summarizes, keeps the pinned messages, and rotates the session", async () => {
    const { session } = await served({ compact: sdk.delegateCompactionToRuntime });
    await session.append([user("Pinned.", { pinned: true }), ...chat(20)]);
    const { result } = await session.compact();
    expect(result.tokensAfter).toBeLessThan(result.tokensBefore);
    expect(result.sessionId).not.toBe(session.id);
    expect(texts(await session.assemble()).slice(0, 2)).toEqual([
      expect.stringContaining(result.summary),
      "Pinned.",
    ]);
  });

  it("runCompactionPlanningWorker slices in a thread, and the same way where there is none", async () => {
    const planning = { messages, sliceTokens: 500 };
    const { slices, fallbackReason } = await built.runCompactionPlanningWorker(planning);
    expect([slices.length > 5, fallbackReason]).toEqual([true, undefined]);
    expect(slices.flatMap(({ indexes }) => indexes)).toEqual([...messages.keys()]);
    // The source has no script for a worker.
    expect(await core.runCompactionPlanningWorker(planning)).toEqual({
      slices,
      fallbackReason: expect.any(String),
    });

    const controller = new AbortController();
    const aborted = built.runCompactionPlanningWorker({ ...planning, signal: controller.signal });
    controller.abort(new Error("stop"));
    await expect(aborted).rejects.toThrow("stop");
  });

  const pastes = (count, words) => Array.from({ length: count }, () => user("item ".repeat(words)));
  it.each([
    ["a long transcript", pastes(90, 20_000), 1],
    ["a very long message", pastes(1, 250_000), 1],
    ["no shorter transcript", pastes(9, 20_000), 0],
  ])("%s is sliced by that worker, and the slices are summarized side by side", async (_, old, started) => {
    let [workers, running, most] = [0, 0, 0];
    // A worker of the test before is announced a tick after its start.
    await new Promise((resolve) => setImmediate(resolve));
    const onWorker = () => workers++;
    process.on("worker", onWorker);
    onTestFinished(() => void process.off("worker", onWorker));
    async function complete() {
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve, 20));
      running--;
      return { text: "They went through the items." };
    }
    const long = [...old, ...chat(400)].map((message, index) => ({ ...message, id: `m${index}` }));
    const params = {
      ...compacting,
      messages: long,
      tokenBudget: 32_000,
      runtimeContext: { llm: { complete } },
    };
    expect((await built.compactEmbeddedAgentSessionDirect(params)).compacted).toBe(true);
    expect([workers, most > 1]).toEqual([started, true]);
  });

  it(
    "compactContextEngineWithSafetyTimeout aborts the engine at resolveCompactionTimeoutMs",
    onVirtualClock(async () => {
      const { engine, paramsOf } = spy({ compact: never });
      const ms = core.resolveCompactionTimeoutMs({
        agents: { defaults: { compaction: { timeoutSeconds: 2 } } },
      });
      await expect(core.compactContextEngineWithSafetyTimeout(engine, compacting, ms)).rejects.toThrow(
        "2000 ms",
      );
      expect(paramsOf("compact")[0].abortSignal.aborted).toBe(true);
    }),
  );

  it("an overflow forces compact towards the budget, and the call is made again", async () => {
    const { session, paramsOf } = await served({ compact: sdk.delegateCompactionToRuntime });
    await session.append([...chat(90), user("Now")]);
    expect(await session.call(({ tokens }) => (tokens > 3_000 ? Promise.reject(overflow) : "Done."))).toBe(
      "Done.",
    );
    expect(paramsOf("compact")[0]).toMatchObject({
      force: true,
      compactionTarget: "budget",
      currentTokenCount: expect.any(Number),
      runtimeSettings: { diagnostics: { degradedReason: "context_overflow" } },
    });
  });

  it.each([
    [false, ["auto"]],
    [true, []],
  ])(
    "with ownsCompaction %s, the host's own compactions are %j, and a manual one is the engine's",
    async (ownsCompaction, triggers) => {
      const { session, paramsOf } = await served({ info: { ownsCompaction } }, { tokenBudget: 1_000 });
      await session.append(chat(20));
      expect((await session.assemble()).report.compactions.map(({ trigger }) => trigger)).toEqual(triggers);
      await session.compact({ customInstructions: "Names." });
      expect(paramsOf("compact")).toMatchObject([{ customInstructions: "Names." }]);
    },
  );
});

describe("the lifecycle", () => {
  it("bootstrap, ingestBatch, assemble, afterTurn with the budget, maintain and dispose come in order", async () => {
    const store = core.memoryStore();
    const before = await open({ store });
    await before.session.append(chat(1));
    await before.session.close();
    const ingestBatch = () => ({ ingestedCount: 1 });
    const { host, session, names, paramsOf } = await served({ ingestBatch }, { store, tokenBudget: 900 });
    await session.assemble();
    await session.endTurn();
    await host.dispose();
    expect(names().join(" ")).toBe("bootstrap ingestBatch maintain assemble afterTurn maintain dispose");
    expect(paramsOf("afterTurn")[0].tokenBudget).toBe(900);
  });

  it("assemble gives systemPromptAddition, promptAuthority and contextProjection", async () => {
    const assemble = ({ messages }) => ({
      messages: messages.slice(-2),
      estimatedTokens: 0,
      systemPromptAddition: "Added.",
      promptAuthority: "preassembly_may_overflow",
      contextProjection: { mode: "thread_bootstrap", epoch: "1" },
    });
    const { session, names } = await served(
      { info: { ownsCompaction: true }, assemble },
      { tokenBudget: 1_000 },
    );
    await session.append(chat(20));
    expect(await session.assemble()).toMatchObject({
      systemPrompt: "Added.",
      report: { projection: { epoch: "1" } },
    });
    expect(names()).toContain("compact");
  });

  it("maintain can rewriteTranscriptEntries in the background, which disposal waits for", async () => {
    const started = gate();
    let done;
    async function maintain({ runtimeContext }) {
      await started.opened;
      const replacements = [{ entryId: "u", message: user("Short.") }];
      return (done = await runtimeContext.rewriteTranscriptEntries({ replacements }));
    }
    const { host, session } = await served({ info: { turnMaintenanceMode: "background" }, maintain });
    await session.turn(user("A long one.", { id: "u" }), () => {});
    const disposal = host.dispose();
    started.open();
    await disposal;
    expect(done.rewrittenEntries).toBe(1);
  });

  it("commitTurn gets each turn alone under its advancementKey, with both transcriptSemantics", async () => {
    const { session, paramsOf } = await served({ durable: true });
    for (const text of ["One", "Two"]) await exchange(session, text);
    const [one, two] = paramsOf("commitTurn");
    expect(texts(two)).toEqual(["Two", "Re: Two"]);
    expect(one.advancementKey).not.toBe(two.advancementKey);
  });

  it("commitTurn without transcriptSemantics leaves that whole turn to legacy, and the next tries again", async () => {
    const { host, session, engine } = await served({ commitTurn: () => ({ status: "committed" }) });
    await session.append(user("One"));
    engine.info.transcriptSemantics = sdk.DURABLE_TURNS;
    expect([(await session.assemble()).engine, host.health().quarantined]).toEqual(["legacy", []]);
    await session.endTurn();
    expect((await exchange(session)).engine).toBe("spy");
  });

  it("acceptedHostParams keeps the others from the engine", async () => {
    const { session, paramsOf } = await served({ info: { acceptedHostParams: ["prompt"] } });
    await exchange(session);
    expect(paramsOf("assemble")[0]).toHaveProperty("prompt");
    expect(paramsOf("assemble")[0]).not.toHaveProperty("runtimeSettings");
  });

  it("hostRequirements that are not met fail closed, with the engine's message", async () => {
    const needs = { requiredCapabilities: ["assemble-before-prompt"], unsupportedMessage: "Not in a CLI." };
    const info = { hostRequirements: { "agent-run": needs } };
    await expect(served({ info }, { capabilities: [] })).rejects.toThrow("Not in a CLI.");
  });

  it("a method that throws quarantines the engine, and legacy answers", async () => {
    const { host, session } = await served({ ingest: fail() });
    expect((await exchange(session)).engine).toBe("legacy");
    expect(host.health().quarantined).toMatchObject([{ engineId: "spy", operation: "ingest" }]);
  });

  it("prepareSubagentSpawn is rolled back if the spawn fails, and onSubagentEnded follows one that ends", async () => {
    let rollbacks = 0;
    const { session, paramsOf } = await served({
      prepareSubagentSpawn: () => ({
        rollback: () => {
          rollbacks++;
        },
      }),
    });
    await expect(session.spawn("a", { start: fail("no room") })).rejects.toThrow("no room");
    await (await session.spawn("b", { mode: "fork", ttlMs: 60_000 })).end();
    expect(paramsOf("prepareSubagentSpawn")[1]).toMatchObject({ contextMode: "fork", ttlMs: 60_000 });
    expect([rollbacks, paramsOf("onSubagentEnded")]).toEqual([
      1,
      [{ childSessionKey: "b", reason: "completed" }],
    ]);
  });

  it("the memory slot is apart, and an engine searches it during assemble", async () => {
    const memory = {
      id: "notes",
      register: (api) => api.registerMemory({ search: async () => [{ text: "Tea." }] }),
    };
    async function assemble({ messages }) {
      const [{ text }] = await sdk.hostServices().searchMemory("drink");
      return { messages, estimatedTokens: 0, systemPromptAddition: text };
    }
    const config = { plugins: { slots: { memory: "notes" } } };
    const { session } = await served({ assemble }, { plugins: [memory], config });
    expect((await exchange(session)).systemPrompt).toBe("Tea.");
  });
});
