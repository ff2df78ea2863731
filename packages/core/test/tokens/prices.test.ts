import { lookUpModel } from "@ctxengine/core";
import { expect, it } from "vitest";

const pricesOf = async (id) => (await lookUpModel(id))?.prices;

it("knows the price of the one-hour cache and of a long prompt", async () => {
  expect(await pricesOf("claude-sonnet-4-5")).toMatchObject({
    cacheWrite: 3.75,
    cacheWrite1h: 6,
    longPrompt: { above: 200_000, cacheRead: 0.6, cacheWrite1h: 12 },
  });
});

it.each([
  ["claude-opus-5-6", "claude-opus-5-5"],
  ["claude-sonnet-5-6[1m]", "claude-sonnet-5-5"],
  ["gpt-6.3-astra", "gpt-6-astra"],
])("gives %s, which has no listed price, that of %s", async (id, predecessor) => {
  expect(await pricesOf(id)).toEqual({ ...(await pricesOf(predecessor)), input: expect.any(Number) });
});
