import { memoryStore } from "@ctxengine/core";
import { describe, expect, it } from "vitest";
import { longChat, proxyTo, recorder, send } from "./support.js";

const CHAT = "/v1/chat/completions";
const TASK = { role: "user", content: "Check the zoo." };
const roundOf = (step, content) => [
  {
    role: "assistant",
    tool_calls: [{ id: `c${step}`, type: "function", function: { name: "look", arguments: "{}" } }],
  },
  { role: "tool", tool_call_id: `c${step}`, content },
];
const work = (count, animal = "tiger") => [
  TASK,
  ...Array.from({ length: count }, (_, step) =>
    roundOf(step, animal ? `Error: cage_${step} of the ${animal} is open. `.repeat(12) : "[cleared]"),
  ).flat(),
];

/** `post` returns the text that the upstream got. */
async function start(options = {}) {
  const [upstream, store] = [await recorder(), options.store ?? memoryStore()];
  const { url, log } = await proxyTo(upstream.origin, { budget: 3_000, ...options, store });
  async function post(messages, token = "a", headers = { "x-session-id": "s" }) {
    const body = typeof messages === "string" ? messages : JSON.stringify({ model: "gpt-4o", messages });
    const { status } = await send(url, CHAT, body, { authorization: `Bearer ${token}`, ...headers });
    expect(status).toBe(200);
    return String(upstream.requests.at(-1).bytes);
  }
  return { post, store, log, url, upstream };
}

describe("a new token", () => {
  it("goes on with the conversation that it carries, and with its cut, also after a restart", async () => {
    const first = await start();
    const before = await first.post(work(40), "a");
    const after = await first.post(work(41), "b");
    expect(after.startsWith(before.slice(0, -2))).toBe(true);
    const second = await start({ store: first.store });
    expect((await second.post(work(42), "c")).startsWith(after.slice(0, -2))).toBe(true);
    expect(await first.store.list()).toHaveLength(1);
  });

  it.each([
    ["other results", work(41, "zebra")],
    ["the same calls with their results blanked", work(41, "")],
    ["the true opening, and the rest blanked", [...work(2), ...work(41, "").slice(5)]],
    ["only the first message", [TASK]],
  ])("gets nothing of it with %s, and does not disturb it", async (_name, guess) => {
    const { post } = await start();
    const before = await post(work(40), "a");
    expect(before).toContain("tiger");
    for (const list of [guess, work(41, "")])
      expect(await post(list, "b")).not.toContain("cage_39 of the tiger");
    expect((await post(work(41), "a")).startsWith(before.slice(0, -2))).toBe(true);
  });

  it("starts a copy where no session header ties the two together", async () => {
    const { post, store } = await start();
    for (const token of ["a", "b"]) await post(work(3), token, {});
    expect(await store.list()).toHaveLength(2);
  });
});

it("keeps one session for a window that slides past its first message, and two for two openings", async () => {
  const { post, store } = await start({ budget: 50_000 });
  const chat = longChat(20);
  for (let end = 9; end < chat.length; end += 2) await post(chat.slice(end - 9, end));
  const [{ sessionKey }, ...others] = await store.list();
  expect(others).toEqual([]);
  const texts = (await store.open(sessionKey).read()).flatMap(({ message }) =>
    message?.role === "user" ? [message.content] : [],
  );
  expect(texts).toEqual(chat.flatMap(({ role, content }) => (role === "user" ? [content] : [])));
  await post([TASK, ...chat.slice(-9, -1)]);
  expect(await store.list()).toHaveLength(2);
});

it("sends the client's own bytes for what it does not cut", async () => {
  const { post } = await start();
  const own = '{ "content":"caf\\u00e9", "role":"user" }';
  const sent = await post(
    `{"seed":1.0,"model":"gpt-4o","messages":[${JSON.stringify(longChat(40)).slice(1, -1)},${own}]}`,
  );
  expect(sent).not.toContain('{"role":"assistant","content":"Answer 20."}');
  expect([sent.slice(0, 12), sent.slice(-own.length - 2)]).toEqual(['{"seed":1.0,', `${own}]}`]);
});

it.each([300, 20_000])("fits a request with an argument that is nested %i deep", async (depth) => {
  const { url, upstream } = await start({ budget: 4_000 });
  const call = `{"role":"assistant","content":[{"type":"tool_use","id":"t","name":"f","input":{"a":${"[".repeat(depth)}${"]".repeat(depth)}}}]}`;
  const result = { role: "user", content: [{ type: "tool_result", tool_use_id: "t", content: "ok" }] };
  const earlier = JSON.stringify([...longChat(60), TASK]).slice(1, -1);
  await send(
    url,
    "/v1/messages",
    `{"model":"claude-haiku-4-5","max_tokens":99,"messages":[${earlier},${call},${JSON.stringify(result)}]}`,
  );
  const sent = String(upstream.requests[0].bytes);
  expect(sent).not.toContain("Answer 20.");
  expect(sent).toContain(call);
});

const refuse = () => Promise.reject(new Error("The store is down."));

it.each([
  [
    "cannot be opened",
    () => {
      throw new Error("The store is down.");
    },
  ],
  ["cannot be written", (log) => ({ ...log, acquire: refuse })],
  ["hangs", (log, asleep) => ({ ...log, read: (query) => asleep.then(() => log.read(query)) })],
])("fits requests, and keeps their prefix, while the store %s", async (_name, broken) => {
  const real = memoryStore();
  let wake;
  const asleep = new Promise((resolve) => (wake = resolve));
  const store = { ...real, open: (key) => broken(real.open(key), asleep) };
  const { post, log } = await start({ store, patienceMs: 1_500 });
  const before = await post(work(60));
  const after = await post(work(61)).finally(wake);
  expect(before.length).toBeLessThan(JSON.stringify(work(60)).length / 2);
  expect(after.startsWith(before.slice(0, -2))).toBe(true);
  expect(log.join()).toContain("in memory");
});
