import { startStrictProvider } from "@ctxengine/conformance/providers";
import { createContextHost } from "@ctxengine/core";
import { ENGINES } from "@ctxengine/test/drivers/all";
import { INVENTED } from "./sampler.js";

export const ROOMY = 1_000_000;
export const BUDGETS = [12_000, 5_000, 2_000, 700];

/** `CTXENGINE_STRICT_SEEDS=100-199` plays those conversations in place of the first few. */
export function seeds(usualCount, rare = []) {
  const asked = process.env.CTXENGINE_STRICT_SEEDS?.split("-").map(Number);
  const [first, last = first] = asked ?? [0, usualCount - 1];
  return Array.from({ length: last - first + 1 }, (_, index) => first + index).concat(asked ? [] : rare);
}

/** The engines take turns, so that each meets each budget. */
export function engineFor(seed, budget) {
  const names = Object.keys(ENGINES);
  return names[(seed + BUDGETS.indexOf(budget) + 1) % names.length];
}

/** The kinds and ids of a request's last items. */
function outline({ input, messages, contents } = {}) {
  const name = (item) =>
    [item.type ?? item.role, item.id ?? item.call_id ?? item.tool_use_id].filter(Boolean).join(":");
  const describe = (item) =>
    name(item) + (Array.isArray(item.content) ? `[${item.content.map(name).join()}]` : "");
  return [input ?? messages ?? contents ?? []].flat().slice(-14).map(describe).join(" ");
}

/**
 * Runs `act(stage, session)` against a new strict provider, which answers with `stage.replies` in order.
 * Gives the requests that it got, and what went wrong. With no budget there is no session.
 */
export async function perform(act, tokenBudget, engine) {
  const stage = { replies: [] };
  stage.provider = await startStrictProvider({ extensions: INVENTED, answer: () => stage.replies.shift() });
  const logger = { info() {}, warn() {}, error() {} };
  const host =
    tokenBudget && createContextHost({ engine: ENGINES[engine], tokenBudget, strict: true, logger });
  let fault;
  try {
    await act(stage, await host?.session("chat"));
  } catch (error) {
    const { requests } = stage.provider;
    // A script may open with a system text that is larger than the budget.
    if (error.code !== "BUDGET_TOO_SMALL" || requests.length > 0)
      fault = `request ${requests.length}: ${error.message.slice(0, 2_000)} In: ${outline(requests.at(-1)?.body)}`;
  }
  await host?.dispose();
  stage.provider.close();
  return { requests: stage.provider.requests, fault };
}

/** Where the first request that differs does so. */
export function firstDifference(expected, actual) {
  const index = expected.findIndex(({ text }, place) => text !== actual[place]?.text);
  if (index < 0) return undefined;
  const [given, sent] = [expected[index].text, actual[index]?.text ?? ""];
  let place = 0;
  while (given[place] === sent[place]) place++;
  const around = (text) => text.slice(Math.max(0, place - 150), place + 150);
  return `request ${index + 1} fits, but was changed from\n${around(given)}\nto\n${around(sent)}`;
}
