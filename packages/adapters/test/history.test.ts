import { withContext } from "@ctxengine/adapters/openai";
import { fileStore, memoryStore } from "@ctxengine/core";
import { textOf } from "@ctxengine/plugin-sdk";
import { tempFolder } from "@ctxengine/test/files";
import fc from "fast-check";
import OpenAI from "openai-6";
import { expect, it } from "vitest";
import { setUp, textsOf } from "./fixtures.js";

const ask = (word) => ({ role: "user", content: `Please say ${word}` });
const said = (content) => ({ role: "assistant", content });

/** `send(list)` makes one call with the whole list, and returns the reply. */
async function chatting(options) {
  const context = await setUp(options);
  const plain = new OpenAI({ baseURL: context.provider.url, apiKey: "none", maxRetries: 0 });
  async function send(messages, session = context.session, signal) {
    const reply = await withContext(plain, session).chat.completions.create(
      { model: "gpt-5", messages },
      { signal },
    );
    return reply.choices[0].message;
  }
  return { ...context, plain, send };
}

it("records each message once, the reply at once, and keeps a real repeat", async () => {
  const { send, session, events } = await chatting();
  const first = await send([ask("a")]);
  expect(await textsOf(session)).toEqual(["Please say a", "a"]);
  await send([ask("a"), first, ask("a")]);
  expect(await textsOf(session)).toEqual(["Please say a", "a", "Please say a", "a"]);
  expect(events.filter(({ type }) => type === "turn")).toHaveLength(2);
});

it.each([
  ["an edit", [ask("a"), said("a"), ask("c")], ["Please say c", "c"]],
  ["a regenerated reply", [ask("a"), said("a"), ask("b")], ["b"]],
  ["a shortened list", [ask("a")], ["a"]],
  ["a list cut at the front", [ask("b")], ["Please say b", "b"]],
])("makes %s a branch, and keeps the originals", async (_name, list, added) => {
  const { send, session, provider } = await chatting();
  await send([ask("a"), said("a"), ask("b")]);
  const reply = await send(list);
  expect(provider.requests[1].messages).toEqual(list);
  expect(await textsOf(session, "current")).toEqual([...list, reply].map(({ content }) => content));
  expect(await textsOf(session)).toEqual(["Please say a", "a", "Please say b", "b", ...added]);
});

it("sees a message that was changed in place", async () => {
  const { send, session } = await chatting();
  const list = [ask("a"), said("a"), ask("b")];
  list.push(await send(list), ask("c"));
  list[0].content = "Please say z";
  await send(list);
  expect((await textsOf(session, "current"))[0]).toBe("Please say z");
  expect(Object.isFrozen(list[0])).toBe(false);
});

it("knows a reply that comes back in another shape, and sends it in that shape", async () => {
  const { send, session, provider } = await chatting();
  await send([ask("a b")]);
  const list = [ask("a b"), { ...said([{ type: "text", text: "a b\n" }]), name: "bot" }, ask("c")];
  await send(list);
  expect(await session.history()).toHaveLength(4);
  expect(provider.requests[1].messages).toEqual(list);
});

it.each([
  [
    "an attachment's token",
    6,
    (token) => [{ type: "image_url", image_url: { url: `https://files.example/a?token=${token}` } }],
  ],
  ["a token that the user wrote", 8, (token) => `Use https://files.example/a?token=${token}`],
])("stores a chat in which %s changes as %i messages", async (_name, count, contentWith) => {
  const { send, session } = await chatting();
  const opening = (token) => [{ role: "user", content: contentWith(token) }, said("Seen."), ask("a")];
  await send([...opening("one")]);
  await send([...opening("two"), ...(count === 6 ? [said("a"), ask("b")] : [])]);
  expect(await session.history()).toHaveLength(count);
});

it("keeps a pinned note that the caller's list lacks", async () => {
  const { send, session, provider } = await chatting();
  await session.append({ role: "user", content: "I am vegan.", pinned: true });
  await send([ask("a"), await send([ask("a")]), ask("b")]);
  expect(provider.requests[1].messages[0].content).toBe("I am vegan.");
  expect(await session.history()).toHaveLength(5);
});

it("answers concurrent calls each from its own list", async () => {
  const { send, session } = await chatting();
  const replies = await Promise.all(["a", "b", "c"].map((word) => send([ask(word)])));
  expect(replies.map(({ content }) => content)).toEqual(["a", "b", "c"]);
  expect(await session.history()).toHaveLength(6);
});

it("keeps calls apart when each request opens its own handle", async () => {
  const { send, host } = await chatting();
  const words = ["a", "b", "c"];
  const replies = await Promise.all(words.map(async (word) => send([ask(word)], await host.session("chat"))));
  expect(replies.map(({ content }) => content)).toEqual(words);
  await send([ask("c"), said("c"), ask("d")], await host.session("chat"));
  expect(await (await host.session("chat")).history()).toHaveLength(8);
});

it("holds up no other call while a model answers", async () => {
  const { send, session, provider } = await chatting();
  let release;
  provider.onRequest = () => (release ? undefined : new Promise((resolve) => (release = resolve)));
  const first = send([ask("a")]);
  await expect.poll(() => release).toBeDefined();
  expect((await send([ask("b")])).content).toBe("b");
  release();
  await first;
  expect(await textsOf(session)).toEqual(["Please say a", "Please say b", "b", "a"]);
  expect(await textsOf(session, "current")).toEqual(["Please say b", "b"]);
});

it("leaves the branch to a call that overtakes a stream", async () => {
  const { send, session, plain } = await chatting();
  const { completions } = withContext(plain, session).chat;
  const slow = await completions.create({ model: "gpt-5", messages: [ask("a")], stream: true });
  await send([ask("a"), ask("b")]);
  await new Response(slow.toReadableStream()).text();
  expect(await textsOf(session, "current")).toEqual(["Please say a", "Please say b", "b"]);
});

it("reads a few stored entries a call, however long the history", async () => {
  const store = memoryStore();
  let read = 0;
  function open(key) {
    const log = store.open(key);
    return { ...log, read: (query) => log.read(query).then((page) => ((read += page.length), page)) };
  }
  const { send } = await chatting({ store: { ...store, open } });
  const list = Array.from({ length: 300 }, (_, turn) => [ask(turn), said(`${turn}`)]).flat();
  list.push(ask("a"));
  list.push(await send(list), ask("b"));
  read = 0;
  await send(list);
  expect(read).toBeLessThan(10);
});

it("follows any run of edits from two hosts that share a store", async () => {
  const folder = tempFolder();
  const hosts = [await chatting({ store: fileStore(folder) }), await chatting({ store: fileStore(folder) })];
  const step = fc.record({
    host: fc.nat(1),
    takeBack: fc.constantFrom(0, 0, 1, 3),
    word: fc.constantFrom("a", "b"),
    restart: fc.boolean(),
  });
  let run = 0;

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 8 }), async (steps) => {
      const id = `run-${run++}`;
      let list = [];
      let expected = 0;
      for (const { host: index, takeBack, word, restart } of steps) {
        const { host, send, provider } = hosts[index];
        if (restart) await (await host.session(id)).close();
        const session = await host.session(id);
        const kept = Math.max(0, list.length - 2 * takeBack);
        expected += list[kept]?.content === ask(word).content ? 1 : 2;
        list = [...list.slice(0, kept), ask(word)];
        const reply = await send(list, session);
        expect(provider.requests.at(-1).messages).toEqual(list);
        list.push(reply);
        expect((await session.history({ branch: "current" })).map(textOf)).toEqual(
          list.map(({ content }) => content),
        );
        expect(await session.history()).toHaveLength(expected);
      }
    }),
    { seed: 5, numRuns: 8 },
  );
});

it("names a bad message by its place in the whole list, and stores nothing", async () => {
  const { send, session } = await chatting();
  await expect(send([ask("a"), said("a"), { role: "tool", content: "b" }])).rejects.toThrow(
    "messages[2]: tool_call_id",
  );
  expect(await session.history()).toEqual([]);
});

it("notices an edit far back in a long history that it has seen before, also one made in place", async () => {
  const { send, session } = await chatting({ tokenBudget: 2_000 });
  const list = Array.from({ length: 1_201 }, (_, index) =>
    index % 2 ? said(`w${index}`) : ask(`w${index}`),
  );
  for (const word of ["a", "b", "c"]) list.push(await send(list), ask(word));
  expect(await session.history()).toHaveLength(list.length - 1);

  list[100].content = "Please say otherwise";
  const reply = await send(list);
  expect(await textsOf(session, "current")).toEqual([...list, reply].map(({ content }) => content));
});
