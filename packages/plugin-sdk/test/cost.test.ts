import { billedPrompt, costOf } from "@ctxengine/plugin-sdk/cost";
import { expect, it } from "vitest";

const prices = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75, cacheWrite1h: 6 };

it("bills each kind of token at its own price", () => {
  const tokens = { input: 1_000, cacheRead: 100_000, cacheWrite: 6_000, cacheWrite1h: 2_000, output: 500 };
  expect(costOf(tokens, prices)).toBeCloseTo(0.003 + 0.03 + 0.015 + 0.012 + 0.0075, 10);
  expect(costOf(billedPrompt(10_000, 4_000, true), prices)).toBeCloseTo(0.0012 + 0.036, 10);
});

it("bills all of a long prompt at the higher prices, cached tokens counted", () => {
  const tiered = { ...prices, longPrompt: { ...prices, cacheRead: 0.6, above: 200_000 } };
  expect(costOf(billedPrompt(200_000, 200_000), tiered)).toBeCloseTo(0.06, 10);
  expect(costOf(billedPrompt(300_000, 300_000), tiered)).toBeCloseTo(0.18, 10);
});
