import { memoryStore, registerContextEngineForOwner } from "@ctxengine/core";
import { hostServices } from "@ctxengine/plugin-sdk";
import { onVirtualClock } from "@ctxengine/test/virtual-time";
import { describe, expect, it } from "vitest";
import { chat, exchange, fail, gate, never, open, quiet, spy, texts, user } from "./support.js";

const FAULTS = { throws: fail(), hangs: never, lies: () => "nonsense" };
const METHODS = [
  "bootstrap",
  "ingest",
  "assemble",
  "compact",
  "commitTurn",
  "afterTurn",
  "maintain",
  "prepareSubagentSpawn",
];
const cases = METHODS.flatMap((method) => Object.keys(FAULTS).map((fault) => [method, fault])).filter(
  ([method, fault]) => method !== "afterTurn" || fault !== "lies",
);

/** Fails the first time only. */
function once(answer) {
  let failed = false;
  return (params) => (failed ? answer(params) : ((failed = true), fail()()));
}
const flakyAssemble = () => spy({ assemble: once(({ messages }) => ({ messages, estimatedTokens: 0 })) });

it.each(cases)(
  "when %s %s, the engine is quarantined and legacy finishes",
  onVirtualClock(async (method, fault) => {
    const store = memoryStore();
    const before = await open({ store });
    await before.session.append(chat(5));
    await before.host.dispose();

    const errors = [];
    const { plugin } = spy({ durable: method === "commitTurn", [method]: FAULTS[fault] });
    const logger = { ...quiet, error: (line) => errors.push(line) };
    const timeouts = { callMs: 30, compactMs: method === "compact" ? 1_500 : 30_000 };
    const { host, session, eventsOf } = await open({ engine: plugin, store, logger, timeouts });
    expect(texts(await exchange(session, "One")).at(-1)).toBe("One");
    await session.spawn("child");
    expect((await session.compact()).compacted).toBe(true);

    expect(await exchange(session, "Two")).toMatchObject({
      engine: "legacy",
      report: { fallbacks: expect.arrayContaining([expect.objectContaining({ engineId: "spy" })]) },
    });
    expect(host.health()).toMatchObject({
      engine: "legacy",
      quarantined: [{ engineId: "spy", operation: method, failedAt: expect.any(Date) }],
    });
    expect(eventsOf("quarantine")).toHaveLength(1);
    expect(errors).toEqual([expect.stringContaining(method)]);
    // On this clock any deadline comes at once, so only its figure shows which one it was.
    if (fault === "hangs")
      expect(errors[0]).toContain(
        `deadline of ${method === "compact" ? timeouts.compactMs : timeouts.callMs} ms`,
      );
    expect(await session.history()).toHaveLength(14);
  }),
);

function storeListingBy(list) {
  const inner = memoryStore();
  return { ...inner, open: (key) => ({ ...inner.open(key), state: { ...inner.open(key).state, list } }) };
}

describe("no fault", () => {
  it("is the caller's abort", async () => {
    const controller = new AbortController();
    const { host, session } = await open({
      engine: spy({ assemble: () => (controller.abort(new Error("stop")), never()) }).plugin,
    });
    await expect(session.assemble({ signal: controller.signal })).rejects.toThrow("stop");
    await session.idle();
    expect(host.health().quarantined).toEqual([]);
  });

  it("is a failure of the host's model", async () => {
    const { plugin } = spy({
      compact: ({ runtimeContext }) => runtimeContext.llm.complete({ messages: [] }),
    });
    const { host, session } = await open({ engine: plugin, llm: { complete: fail() } });
    await session.append(chat(10));
    expect((await session.compact()).compacted).toBe(true);
    expect(host.health().quarantined).toEqual([]);
  });

  it("is a failure of the host's store", async () => {
    const store = storeListingBy(fail("disk"));
    const { host, session } = await open({
      engine: spy({ assemble: () => hostServices().storage.list() }).plugin,
      store,
    });
    expect((await exchange(session)).report.fallbacks).toMatchObject([{ reason: "disk" }]);
    expect(host.health().quarantined).toEqual([]);
  });

  it(
    "is a hung model and then a stalled store",
    onVirtualClock(async () => {
      const store = storeListingBy(never);
      const { plugin } = spy({
        async compact({ runtimeContext }) {
          await runtimeContext.llm.complete({ messages: [] }).catch(() => {});
          await hostServices().storage.list();
        },
      });
      const options = { engine: plugin, store, llm: { complete: never }, timeouts: { compactMs: 800 } };
      const { host, session, eventsOf } = await open(options);
      await exchange(session);
      await session.compact();
      expect(eventsOf("fallback")).toMatchObject([{ reason: expect.stringContaining("timed out") }]);
      expect(host.health().quarantined).toEqual([]);
    }),
  );

  it(
    "is a slow model in a call with a short deadline",
    onVirtualClock(async () => {
      const llm = { complete: () => new Promise((resolve) => setTimeout(resolve, 150, { text: "x" })) };
      const { plugin } = spy({
        afterTurn: ({ runtimeContext }) => runtimeContext.llm.complete({ messages: [] }),
      });
      const { host, session } = await open({ engine: plugin, llm, timeouts: { callMs: 40 } });
      await exchange(session);
      expect(host.health().quarantined).toEqual([]);
    }),
  );
});

describe("an engine cannot", () => {
  it(
    "write after its deadline",
    onVirtualClock(async () => {
      const [late, tried] = [gate(), gate()];
      const compact = async ({ abortSignal }) => {
        await late.opened;
        tried.open([
          abortSignal.aborted,
          await hostServices()
            .storage.write([{ key: "k", value: 1 }])
            .catch(({ code }) => code),
        ]);
      };
      const { session } = await open({ engine: spy({ compact }).plugin, timeouts: { compactMs: 20 } });
      await session.compact();
      late.open();
      expect(await tried.opened).toEqual([true, "SERVICE_UNAVAILABLE"]);
    }),
  );

  it("alter history through what it is handed", async () => {
    const assemble = ({ messages }) => {
      Reflect.set(messages[0], "content", "tampered");
      Reflect.set(messages[1].content[0], "text", "tampered");
      return { messages: messages.splice(0), estimatedTokens: 0 };
    };
    const { session } = await open({ engine: spy({ assemble }).plugin });
    await session.append(chat(1));
    await session.assemble();
    expect(texts(await session.assemble())).toEqual(texts({ messages: chat(1) }));
  });

  it("cut at a message that does not exist", async () => {
    const compact = () => ({
      ok: true,
      compacted: true,
      result: { tokensBefore: 1, firstKeptEntryId: "invented" },
    });
    const { host, session } = await open({ engine: spy({ compact }).plugin });
    await session.compact();
    expect(host.health().quarantined).toMatchObject([{ reason: expect.stringContaining("invented") }]);
  });
});

describe("a quarantine", () => {
  it("is lifted by a release, and the engine catches up on what it missed", async () => {
    const { plugin, paramsOf } = flakyAssemble();
    const { host, session, eventsOf } = await open({ engine: plugin });
    await exchange(session, "One");
    host.release();
    expect((await exchange(session, "Two")).engine).toBe("spy");
    expect(paramsOf("ingest").map(({ message }) => texts({ messages: [message] })[0])).toEqual([
      "One",
      "Re: One",
      "Two",
      "Re: Two",
    ]);
    expect([paramsOf("bootstrap").length, eventsOf("release").length]).toEqual([1, 1]);
  });

  it("is lifted after the cooldown", async () => {
    let time = 0;
    const { session } = await open({ engine: flakyAssemble().plugin, retryAfterMs: 100, now: () => time });
    const served = [];
    for (time of [0, 99, 100]) served.push((await exchange(session)).engine);
    expect(served).toEqual(["legacy", "legacy", "spy"]);
  });

  it("is a host's own for its plugin", async () => {
    const { plugin } = flakyAssemble();
    await exchange((await open({ engine: plugin })).session);
    expect((await exchange((await open({ engine: plugin })).session)).engine).toBe("spy");
  });

  it("is process-wide for a global engine, until it is registered anew", async () => {
    const broken = spy({ assemble: fail() });
    registerContextEngineForOwner("global", () => broken.engine, "me");
    const [one, two] = [await open({ engine: "global" }), await open({ engine: "global" })];
    await exchange(one.session);
    expect(two.host.health().engine).toBe("legacy");
    registerContextEngineForOwner("global", () => spy().engine, "me", { allowSameOwnerRefresh: true });
    expect((await exchange(one.session)).engine).toBe("global");
    await expect.poll(broken.names).toContain("dispose");
  });
});

describe("strict mode", () => {
  it("throws in place of falling back, and loses nothing", async () => {
    const { session } = await open({ engine: spy({ ingest: fail("cause") }).plugin, strict: true });
    await expect(session.append(user("Kept"))).rejects.toMatchObject({
      code: "ENGINE_FAILED",
      cause: { message: "cause" },
    });
    await expect(session.assemble()).rejects.toMatchObject({ code: "ENGINE_FAILED" });
    expect(await session.history()).toHaveLength(1);
  });

  it("names the engines that there are", async () => {
    const { session } = await open({ engine: "typo", plugins: [spy().plugin], strict: true });
    await expect(session.assemble()).rejects.toMatchObject({
      code: "ENGINE_NOT_FOUND",
      message: expect.stringMatching(/typo.*spy, .*legacy/),
    });
  });
});

it("goes on when a listener or the logger throws", async () => {
  const { host, session } = await open({
    engine: spy({ assemble: fail() }).plugin,
    logger: { ...quiet, error: fail() },
    onEvent: fail(),
  });
  host.on("prompt", async () => fail()());
  expect(texts(await exchange(session))).toEqual(["Hello"]);
});
