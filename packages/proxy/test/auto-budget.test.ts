import { startStrictProvider } from "@ctxengine/conformance/providers";
import { createContextHost } from "@ctxengine/core";
import workingSet from "@ctxengine/engine-working-set";
import { describe, expect, it, onTestFinished } from "vitest";
import { ClientAlone } from "../src/client-alone.js";
import { clientFactsOf } from "../src/clients.js";
import { promptCache } from "./prompt-cache.js";
import { proxyTo, send } from "./support.js";

const rows = (round) =>
  Array.from({ length: 250 }, (_, row) => `Bed ${round}, row ${row}: sow the beans.`).join("\n");

const toolRound = (round) => [
  {
    role: "assistant",
    content: [{ type: "toolCall", id: `t${round}`, name: "read", arguments: { path: `${round}` } }],
  },
  { role: "toolResult", toolCallId: `t${round}`, content: rows(round) },
];
const talk = (round) => [
  { role: "assistant", content: "Go on." },
  { role: "user", content: rows(round) },
];

/** The provider's count of the last prompt before the first cut; Infinity if there is none in 45 rounds of 3,000 tokens. */
async function sizeAtFirstCut({
  model = "claude-opus-4-7",
  tokenBudget = "auto",
  client,
  next = toolRound,
  ratio = 1,
}) {
  const host = createContextHost({ engine: workingSet, tokenBudget, strict: true });
  onTestFinished(() => host.dispose());
  const session = await host.session("task");
  await session.append({ role: "user", content: "Go through the beds." });
  for (let [round, size] = [0, 0]; round < 45; round++) {
    const prompt = await session.assemble({ model: { id: model, contextWindow: 1e6 }, client });
    if (!prompt.whole) return size;
    size = Math.round(prompt.tokens * ratio);
    session.reportUsage(prompt, { input_tokens: size });
    await session.append(next(round));
  }
  return Infinity;
}

describe("the budget auto", () => {
  it("cuts an agent's work long before the window, and sooner where hidden reasoning makes it dearer", async () => {
    const plain = await sizeAtFirstCut({});
    expect(plain).toBeGreaterThan(32_000);
    expect(plain).toBeLessThan(80_000);
    expect((await sizeAtFirstCut({ ratio: 3 })) / 3).toBeLessThan(plain);
  });

  it.each([
    ["a chat", { next: talk }],
    ["a model with no price", { model: "garden-7b" }],
    ["a local model", { model: "deepseek-v4-flash", client: { isLocal: true } }],
    ["the budget window", { tokenBudget: "window", client: { compactsAt: 60_000 } }],
  ])("waits for the window with %s", async (_, options) => {
    expect(await sizeAtFirstCut(options)).toBe(Infinity);
  });

  it("comes before the client's compaction in the provider's tokens, also where no cut pays", async () => {
    const size = await sizeAtFirstCut({ next: talk, ratio: 2, client: { compactsAt: 167_000 } });
    expect(size).toBeGreaterThan(135_000);
    expect(size).toBeLessThan(0.9 * 167_000);
  });

  it("sends whole a request that the window takes, though the client would compact after it", async () => {
    const host = createContextHost({ engine: workingSet, tokenBudget: "auto", model: "claude-opus-4-7" });
    onTestFinished(() => host.dispose());
    const session = await host.session("paste");
    await session.append({ role: "user", content: rows(1) });
    expect((await session.assemble({ client: { compactsAt: 1_000 } })).whole).toBe(true);
  });
});

const marked = (ttl) => ({
  messages: [{ role: "user", content: [{ cache_control: { ttl } }] }, { content: "" }],
});
it.each([
  ["claude-cli/2.1", "claude-sonnet-4-6", "", marked("1h"), { compactsAt: 167_000, cachesAnHour: true }],
  [
    "claude-cli/2.1",
    "claude-sonnet-4-6",
    "context-1m-2025-08-07",
    marked("5m"),
    { compactsAt: 367_000, cachesAnHour: false },
  ],
  ["claude-cli/2.1", "claude-opus-5-6", "", {}, { compactsAt: 367_000, isLocal: false }],
  ["codex_exec/0.177", "gpt-oss-20b", "", {}, { compactsAt: 244_800, isLocal: true }],
  ["curl/8", "gpt-5", "", {}, { compactsAt: undefined, isLocal: false }],
])("knows %s on %s %s", (agent, model, betas, body, facts) => {
  const headers = { "user-agent": agent, "anthropic-beta": betas };
  expect(clientFactsOf(headers, body, model, new URL("http://127.0.0.1:1"))).toMatchObject(facts);
});

it("charges the client alone for its own history, and for a summary where it would have compacted", () => {
  const prices = { input: 1e6, output: 5e6, cacheRead: 1e5, cacheWrite: 2e6 };
  const alone = new ClientAlone();
  const costOf = (cacheRead, cacheWrite, ownTokens) =>
    alone.costOf({
      usage: { input: 0, output: 0, cacheRead, cacheWrite },
      prices,
      ownBytes: 4 * ownTokens,
      sentBytes: 4 * (cacheRead + cacheWrite),
      compactsAt: 100_000,
      isLate: false,
    });
  expect(costOf(0, 10_000, 10_000)).toBeCloseTo(20_000);
  expect(costOf(10_000, 80_000, 90_000)).toBeCloseTo(1_000 + 160_000);
  expect(costOf(10_000, 15_000, 95_000)).toBeCloseTo(9_000 + 10_000);
  expect(costOf(25_000, 10_000, 105_000)).toBeCloseTo(10_500 + 5 * 3_400 + 1_000 + 2 * 3_400);
});

it("sends a short conversation byte for byte, and counts no saving for it", async () => {
  const provider = await startStrictProvider({ usage: promptCache() });
  onTestFinished(() => provider.close());
  const { url, proxy } = await proxyTo(provider.origin, { budget: undefined });
  const messages = [{ role: "user", content: rows(1) }];
  const body = JSON.stringify({ model: "claude-opus-4-7", max_tokens: 100, messages }, null, 1);
  await send(url, "/v1/messages", body);
  expect(provider.requests[0].text).toBe(body);
  await expect.poll(() => proxy.totals.output).toBe(100);
  const dollars = expect.closeTo((proxy.totals.billed * 5 + 100 * 25) / 1e6, 8);
  expect(proxy.totals).toMatchObject({ requests: 1, cuts: 0, dollars, dollarsAlone: dollars });
});
