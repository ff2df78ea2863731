import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { dataFile } from "@ctxengine/bench";
import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, it } from "vitest";
import { createTokenCounter } from "../../src/internal.js";
import { estimateTokens } from "../../src/standalone/estimate.js";
import {
  notingPlugin,
  OPENCLAW_API,
  openClawCall,
  register,
  reply,
  texts,
  toolRound,
  turn,
  user,
} from "./fixtures.js";

const S = { sessionId: "s" };
const o200k = (text) => countTokens(text, { disallowedSpecial: new Set() });
const noise = (seed) => createHash("shake256", { outputLength: 3_000 }).update(seed).digest();

describe("the estimate", () => {
  const rows = [...noise("rows").subarray(0, 200)].map((byte, id) => ({
    id,
    share: byte / 255,
    tags: ["a"],
    up: null,
  }));

  it.each([
    ["base64", noise("a").toString("base64")],
    ["hex", noise("b").toString("hex")],
    ["JSON", JSON.stringify(rows)],
    ["indented JSON", JSON.stringify(rows, null, 2)],
    ["JSON in JSON", JSON.stringify(JSON.stringify(rows))],
    [
      "rare ideographs",
      String.fromCodePoint(...[...noise("c")].map((byte, at) => 0x4e00 + byte * 80 + (at % 80))),
    ],
    ["Korean", "어제 회의에서 정한 배포 일정을 다시 한 번 확인해 주시겠어요? ".repeat(20)],
  ])("is not under o200k on %s", (_, text) => {
    expect(estimateTokens(text) / o200k(text)).toBeGreaterThanOrEqual(1);
    expect(estimateTokens(text) / o200k(text)).toBeLessThan(2.2);
  });

  it.for(["zh-kdconv-film-dev.json", "ja-realpersonachat-dev.json", "tau-airline-dev.json"])(
    "is a little over o200k on %s",
    (name, { skip }) => {
      const file = dataFile(`transcripts/${name}`) ?? skip();
      const strings = [];
      JSON.parse(readFileSync(file, "utf8"), (_, value) => {
        if (typeof value === "string") strings.push(value);
      });
      const text = strings.join("\n").slice(0, 100_000);
      expect(estimateTokens(text) / o200k(text)).toBeGreaterThan(1);
      expect(estimateTokens(text) / o200k(text)).toBeLessThan(1.6);
    },
  );
});

describe("a view", () => {
  it("fits, opens on the user, keeps the request and the newest round, and pairs every call", async () => {
    const counter = createTokenCounter(o200k);
    const size = fc.constantFrom(1, 40, 3_000);
    const turns = fc.array(fc.record({ asked: size, results: fc.array(size, { maxLength: 3 }) }), {
      minLength: 1,
      maxLength: 5,
    });
    await fc.assert(
      fc.asyncProperty(turns, fc.integer({ min: 200, max: 4_000 }), async (plan, tokenBudget) => {
        const history = plan.flatMap(({ asked, results }, index) => [
          ...(index > 0 ? [reply("done")] : []),
          user("word ".repeat(asked)),
          ...results.flatMap((words, round) => toolRound(`c${index}-${round}`, "数据 ".repeat(words))),
        ]);
        const engine = register(notingPlugin().plugin)();
        const { messages, estimatedTokens } = await engine.assemble({ ...S, messages: history, tokenBudget });

        expect(estimatedTokens).toBeLessThanOrEqual(tokenBudget);
        expect(messages.reduce((sum, each) => sum + counter.countMessage(each), 0)).toBeLessThanOrEqual(
          tokenBudget,
        );
        expect(messages[0].role).toBe("user");
        const times = messages.map(({ timestamp }) => timestamp);
        expect(times).toContain(history.findLast(({ role }) => role === "user").timestamp);
        expect(times.at(-1)).toBe(history.at(-1).timestamp);
        for (const [index, message] of messages.entries()) {
          if (message.stopReason === "toolUse")
            expect(messages[index + 1].toolCallId).toBe(message.content[0].id);
          if (message.role === "toolResult") expect(messages[index - 1].stopReason).toBe("toolUse");
        }
      }),
      { seed: 2, numRuns: 40 },
    );
  });

  it("clips one huge result before it drops anything", async () => {
    const history = [...turn("a"), user("read"), ...toolRound("c1", `HEAD ${"line ".repeat(50_000)} TAIL`)];
    const engine = register(notingPlugin().plugin)();
    const { messages } = await engine.assemble({ ...S, messages: history, tokenBudget: 2_000 });
    expect(messages.slice(0, 4)).toEqual(history.slice(0, 4));
    expect(messages[4].content[0].text).toMatch(/^HEAD[^]*clipped[^]*TAIL$/);
  });

  it("clips a call's arguments too", async () => {
    const [call, result] = toolRound("c1", "Saved.");
    call.content[0].arguments.text = "line ".repeat(50_000);
    const engine = register(notingPlugin().plugin)();
    const view = await engine.assemble({ ...S, messages: [user("write"), call, result], tokenBudget: 2_000 });
    expect(view.estimatedTokens).toBeLessThanOrEqual(2_000);
    expect(view.messages[1].content[0].arguments).toEqual({
      path: "c1",
      text: expect.stringContaining("clipped"),
    });
    expect(view.messages[2]).toBe(result);
  });

  it("makes up no result for the call of a failed reply, which OpenClaw leaves out", async () => {
    const aborted = { ...toolRound("c1", "")[0], stopReason: "aborted" };
    const history = [user("Read it."), aborted, ...turn("b")];
    const engine = register(notingPlugin().plugin, OPENCLAW_API)();
    expect((await engine.assemble({ ...S, messages: history })).messages).toEqual(history);
  });

  it("need not hold a finished turn, since the host adds the next request itself", async () => {
    const assemble = async () => ({ messages: [], estimatedTokens: 0 });
    const engine = register(notingPlugin({ assemble }).plugin, OPENCLAW_API)();
    expect((await engine.assemble({ ...S, messages: turn("a") })).messages).toEqual([]);
  });

  it("holds a summary as user text with a real time, and none that is blank", async () => {
    for (const [summary, length] of [
      ["SUMMARY", 3],
      [" ", 2],
    ]) {
      const compact = async ({ messages }) => ({
        ok: true,
        compacted: true,
        result: { tokensBefore: 9, summary, details: {}, firstKeptEntryId: messages[2].id },
      });
      const engine = register(notingPlugin({ compact }).plugin)();
      const history = [...turn("a"), ...turn("b")];
      await engine.compact({ ...S, messages: history });
      const { messages } = await engine.assemble({ ...S, messages: history });
      expect(messages).toHaveLength(length);
      expect(messages[0]).toMatchObject({ role: "user", timestamp: history[2].timestamp });
    }
  });
});

describe("OpenClaw's budgets", () => {
  async function budgetsFor(calls) {
    const { plugin, noted } = notingPlugin();
    const engine = register(plugin, OPENCLAW_API)();
    for (const call of calls) await engine.assemble({ ...S, messages: turn("a"), ...call });
    return noted.assembled.map(({ tokenBudget }) => tokenBudget);
  }

  it("follow the first call's room as the turn grows", async () => {
    const calls = [
      openClawCall(100_000, 20_000),
      openClawCall(127_990),
      openClawCall(117_990),
      openClawCall(30_000),
    ];
    expect(await budgetsFor(calls)).toEqual([100_000, 100_000, 90_000, 25_000]);
  });

  it("leave room for the reply and the system prompt where only the window is given", async () => {
    expect(await budgetsFor([openClawCall(128_000), openClawCall(16_000)])).toEqual([88_000, 8_000]);
  });
});

describe("a compaction that the engine skips", () => {
  const compact = async () => ({ ok: true, compacted: false, reason: "One turn." });

  it("is reported in the words without which OpenClaw fails the turn", async () => {
    const engine = register(notingPlugin({ compact }).plugin, OPENCLAW_API)();
    await engine.assemble({ ...S, messages: turn("a") });
    expect(await engine.compact({ ...S, force: true, compactionTarget: "budget" })).toEqual({
      ok: true,
      compacted: false,
      reason: "Nothing to compact. One turn.",
    });
  });

  it("still leads to a smaller retry after an overflow, for that turn only", async () => {
    const engine = register(notingPlugin({ compact }).plugin, OPENCLAW_API)();
    const messages = [user("word ".repeat(5_000)), reply("ok")];
    const size = async () =>
      (await engine.assemble({ ...S, messages, ...openClawCall(9_000, 1_000) })).estimatedTokens;
    const refused = await size();

    const runtimeSettings = { diagnostics: { degradedReason: "context_overflow" } };
    expect(await engine.compact({ ...S, force: true, runtimeSettings })).toMatchObject({ compacted: true });
    expect(await size()).toBeLessThanOrEqual(refused * 0.7);
    await engine.commitTurn({ ...S, advancementKey: "1", messages: turn("b") });
    expect(await size()).toBe(refused);
  });

  it("leaves room for a turn that overflowed by its own tool results", async () => {
    const engine = register(notingPlugin({ compact }).plugin, OPENCLAW_API)();
    await engine.assemble({ ...S, messages: [], ...openClawCall(20_000, 8_000) });
    for (const left of [32_000, 2_000]) await engine.assemble({ ...S, messages: [], ...openClawCall(left) });

    const runtimeSettings = { diagnostics: { degradedReason: "context_overflow" } };
    expect(await engine.compact({ ...S, force: true, runtimeSettings })).toMatchObject({ compacted: true });
    const messages = [user("Read it."), ...toolRound("a", "word ".repeat(5_000))];
    const retry = await engine.assemble({ ...S, messages, ...openClawCall(20_000, 8_000) });
    expect(retry.messages).toEqual(messages);
  });
});

it("does not offer a failed reply to a compaction as the newest round", async () => {
  const { plugin, noted } = notingPlugin();
  const messages = [...turn("a"), user("Read it."), ...toolRound("a", "Text.")];
  const failed = { ...reply(""), stopReason: "error" };
  await register(plugin, OPENCLAW_API)().compact({ ...S, messages: [...messages, failed] });
  expect(texts(noted.compacted[0].messages)).toEqual(texts(messages));
});

describe("after a finished turn, where the host adds the next request", () => {
  const addition = "Use the recall tool for older facts.";
  async function viewOf(messages) {
    const { plugin } = notingPlugin({
      assemble: async (params) => ({
        messages: params.messages,
        estimatedTokens: 0,
        systemPromptAddition: addition,
      }),
    });
    const engine = await register(plugin, OPENCLAW_API)();
    return engine.assemble({ ...S, messages, prompt: "Next.", tokenBudget: 5_000 });
  }

  it("no request is made up for a last message that sends nothing", async () => {
    const hidden = {
      role: "bashExecution",
      command: "ls",
      output: "a",
      excludeFromContext: true,
      timestamp: 1,
    };
    expect(texts((await viewOf([...turn(1), hidden])).messages)).toEqual(["ask 1", "answer 1"]);
  });

  it("a large request that was answered leaves room for the engine's addition", async () => {
    const view = await viewOf([user("Read this. ".repeat(9_000)), reply("Done.")]);
    expect(view.systemPromptAddition).toBe(addition);
  });
});
