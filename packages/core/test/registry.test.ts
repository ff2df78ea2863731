import {
  clearContextEngineRuntimeQuarantine,
  compactContextEngineWithSafetyTimeout,
  CORE_CONTEXT_ENGINE_OWNER,
  ensureContextEnginesInitialized,
  listContextEngineQuarantines,
  registerContextEngineForOwner,
  registerLegacyContextEngine,
  resolveCompactionTimeoutMs,
  resolveContextEngine,
  resolveDefaultContextEngine,
  wrapContextEngineWithRuntimeQuarantine,
} from "@ctxengine/core";
import { LegacyContextEngine } from "@ctxengine/legacy-engine";
import {
  delegateCompactionToRuntime,
  PUBLIC_CONTEXT_ENGINE_OWNER,
  registerContextEngine,
} from "@ctxengine/plugin-sdk";
import { sharedEngineTable } from "@ctxengine/plugin-sdk/internal";
import { onVirtualClock } from "@ctxengine/test/virtual-time";
import { beforeEach, describe, expect, it } from "vitest";
import { chat, fail, never, quiet, spy, user } from "./support.js";

const factory = () => spy().engine;
const resolve = (contextEngine, options = {}) =>
  resolveContextEngine({ plugins: { slots: { contextEngine } } }, { logger: quiet, ...options });
const params = { sessionId: "s", messages: [user("Hello")] };

beforeEach(() => {
  sharedEngineTable().registrations.clear();
  clearContextEngineRuntimeQuarantine();
});

describe("registration", () => {
  it("keeps legacy for core", () => {
    const refused = { ok: false, existingOwner: CORE_CONTEXT_ENGINE_OWNER };
    expect(registerContextEngine("legacy", factory)).toEqual(refused);
    expect(registerContextEngineForOwner("legacy", factory, "plugin:x")).toEqual(refused);
    expect(registerLegacyContextEngine()).toEqual({ ok: true });
  });

  it("refuses another owner, and the same one unless it refreshes", () => {
    const refresh = { allowSameOwnerRefresh: true };
    const refused = { ok: false, existingOwner: PUBLIC_CONTEXT_ENGINE_OWNER };
    expect(registerContextEngine("a", factory)).toEqual({ ok: true });
    expect(registerContextEngineForOwner("a", factory, "plugin:x", refresh)).toEqual(refused);
    expect(registerContextEngine("a", factory)).toEqual(refused);
    expect(registerContextEngineForOwner("a", factory, PUBLIC_CONTEXT_ENGINE_OWNER, refresh)).toEqual({
      ok: true,
    });
    expect(() => registerContextEngineForOwner("b", factory, " ")).toThrow(/owner/);
  });

  it("registers legacy once", () => {
    ensureContextEnginesInitialized();
    const first = sharedEngineTable().registrations.get("legacy");
    ensureContextEnginesInitialized();
    expect(sharedEngineTable().registrations.get("legacy")).toBe(first);
  });
});

describe("the resolver", () => {
  it("gives legacy for an empty slot, and the slot's engine otherwise", async () => {
    registerContextEngine("spy", factory);
    expect(await resolveDefaultContextEngine()).toBeInstanceOf(LegacyContextEngine);
    expect((await resolve("spy")).info.id).toBe("spy");
  });

  it.each([
    ["an unknown id", undefined, /not registered/],
    ["a factory that throws", fail("no database"), /no database/],
    ["a factory that hangs", never, /deadline/],
    ["an engine with no assemble", () => ({ ...factory(), assemble: undefined }), /assemble/],
    ["an engine with no name", () => ({ ...factory(), info: { id: "spy" } }), /info\.name/],
  ])(
    "quarantines %s until it is registered anew",
    onVirtualClock(async (_, broken, reason) => {
      if (broken) registerContextEngineForOwner("spy", broken, "me");
      expect((await resolve("spy", { timeouts: { callMs: 20 } })).info.id).toBe("legacy");
      expect(listContextEngineQuarantines()).toMatchObject([
        { engineId: "spy", reason: expect.stringMatching(reason) },
      ]);

      registerContextEngineForOwner("spy", factory, "me", { allowSameOwnerRefresh: true });
      expect((await resolve("spy")).info.id).toBe("spy");
    }),
  );
});

describe("a wrapped engine", () => {
  const wrap = (engine) => wrapContextEngineWithRuntimeQuarantine(engine, { logger: quiet });

  it("has legacy finish a failed call, and serves again once cleared", async () => {
    const { engine, names } = spy({ assemble: ({ messages }) => messages.splice(0) });
    const wrapped = wrap(engine);
    expect((await wrapped.assemble(params)).messages).toEqual([user("Hello")]);
    expect(wrapped.info.id).toBe("legacy");
    expect(await wrapped.ingest(params)).toEqual({ ingested: false });
    expect(await wrapped.bootstrap(params)).toEqual({ bootstrapped: false });

    clearContextEngineRuntimeQuarantine("spy");
    expect(await wrapped.ingest(params)).toEqual({ ingested: true });
    expect(names()).toEqual(["assemble", "ingest"]);
  });

  it("is not blamed for the caller's abort", async () => {
    const controller = new AbortController();
    const compacting = wrap(spy({ compact: never }).engine).compact({
      ...params,
      abortSignal: controller.signal,
    });
    setTimeout(() => controller.abort(new Error("stop")), 5);
    await expect(compacting).rejects.toThrow("stop");
    expect(listContextEngineQuarantines()).toEqual([]);
  });

  it("is blamed for the safety timeout, which aborts its signal", async () => {
    const { engine, paramsOf } = spy({ compact: never });
    await expect(compactContextEngineWithSafetyTimeout(wrap(engine), params, 20)).rejects.toMatchObject({
      code: "DEADLINE_EXCEEDED",
    });
    expect(paramsOf("compact")[0].abortSignal.aborted).toBe(true);
    await expect.poll(listContextEngineQuarantines).toMatchObject([{ operation: "compact" }]);
  });
});

describe("native compaction without a session", () => {
  const messages = chat(40).map((message, index) => ({ ...message, id: `m${index}` }));

  it("compacts the messages that it is given", async () => {
    const legacy = await resolveDefaultContextEngine();
    const { compacted, result } = await legacy.compact({ sessionId: "s", messages, tokenBudget: 2_000 });
    expect(compacted).toBe(true);
    expect(result.summary).toContain("item-");
    expect(result.tokensAfter).toBeLessThan(1_500);
    expect(messages.find(({ id }) => id === result.firstKeptEntryId).role).toBe("user");
  });

  it("is not there outside a host", async () => {
    expect(await delegateCompactionToRuntime({ sessionId: "s", messages })).toMatchObject({
      ok: false,
      reason: expect.any(String),
    });
  });
});

it("reads the compaction timeout from the config", () => {
  const withSeconds = (timeoutSeconds) =>
    resolveCompactionTimeoutMs({ agents: { defaults: { compaction: { timeoutSeconds } } } });
  expect([withSeconds(7), withSeconds(-1), resolveCompactionTimeoutMs()]).toEqual([7_000, 180_000, 180_000]);
});
