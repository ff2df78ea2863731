import { withContext } from "@ctxengine/adapters/openai";
import { createContextHost, memoryStore } from "@ctxengine/core";
import OpenAI from "openai";
import { expect, it, onTestFinished } from "vitest";

const request = { model: "gpt-5", messages: [{ role: "user", content: "Hello." }] };
const said = (message) => ({ choices: [{ index: 0, message, finish_reason: "stop" }] });

/** A wrapped client whose provider gives `reply`. The store fails from then on if `breaksStore` is set. */
async function clientFor(reply, breaksStore = false) {
  let requests = 0;
  const store = memoryStore();
  const open = store.open.bind(store);
  store.open = (...args) => {
    const log = open(...args);
    const acquire = log.acquire.bind(log);
    log.acquire = (options) =>
      breaksStore && requests > 0 ? Promise.reject(new Error("The disk is full.")) : acquire(options);
    return log;
  };
  const warnings = [];
  const host = createContextHost({
    store,
    logger: { info() {}, warn: (text) => warnings.push(text), error() {} },
  });
  onTestFinished(() => host.dispose());
  const fetch = async () => (requests++, Response.json(reply));
  const client = withContext(new OpenAI({ apiKey: "none", fetch }), await host.session("chat"));
  return { client, warnings, requests: () => requests };
}

it.each([{}, { choices: 7 }, said({ role: "assistant", tool_calls: [{}] })])(
  "hands over the unreadable reply %j, and asks once",
  async (reply) => {
    const { client, requests } = await clientFor(reply);
    expect(await client.chat.completions.create(request)).toEqual(reply);
    expect(requests()).toBe(1);
  },
);

it("hands over a reply that cannot be stored, with a warning", async () => {
  const reply = said({ role: "assistant", content: "Hi." });
  const { client, requests, warnings } = await clientFor(reply, true);
  expect(await client.chat.completions.create(request)).toEqual(reply);
  expect(requests()).toBe(1);
  expect(warnings.join()).toContain("The disk is full.");
});
