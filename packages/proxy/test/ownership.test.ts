import { createContextHost, memoryStore } from "@ctxengine/core";
import { loadOpenClawPlugin } from "@ctxengine/openclaw";
import { ARCHIVIST } from "@ctxengine/test/openclaw/plugins";
import { expect, it } from "vitest";
import { longChat, proxyTo, recorder, send } from "./support.js";

const DONE = '{"choices":[{"message":{"role":"assistant","content":"Done."}}]}';
const user = (content) => ({ role: "user", content });
const ask = (url, messages, key = "ann") =>
  send(url, "/v1/chat/completions", JSON.stringify({ model: "gpt-4o", messages }), { authorization: key });

it("keeps the limit that one key met from another key's requests", async () => {
  const upstream = await recorder(({ headers, bytes }, response) => {
    if (headers.authorization === "ann" || bytes.length < 12_000) return response.end(DONE);
    response
      .writeHead(400)
      .end('{"error":{"message":"This model\'s maximum context length is 3000 tokens."}}');
  });
  const { url } = await proxyTo(upstream.origin, { budget: "window" });
  const messages = [...longChat(30), user("And now?")];
  expect((await ask(url, messages, "bob")).text).toBe(DONE);
  await ask(url, messages);
  expect(JSON.parse(upstream.requests.at(-1).bytes).messages).toEqual(messages);
});

it("fits the rest of a run whose conversation was deleted, and stores it no more", async () => {
  const store = memoryStore();
  const call = { id: "c1", type: "function", function: { name: "read", arguments: "{}" } };
  const calling = { role: "assistant", content: null, tool_calls: [call] };
  const upstream = await recorder(async (_seen, response) => {
    if (upstream.requests.length > 1) return response.end(DONE);
    await createContextHost({ store }).deleteSession((await store.list())[0].sessionKey);
    response.end(JSON.stringify({ choices: [{ message: calling }] }));
  });
  const { url } = await proxyTo(upstream.origin, { store, budget: 2_000 });
  const messages = [...longChat(30), user("Read it.")];
  await ask(url, messages);
  const { text } = await ask(url, [
    ...messages,
    calling,
    { role: "tool", tool_call_id: "c1", content: "A note." },
  ]);
  expect([text, await store.list()]).toEqual([DONE, []]);
  expect(upstream.requests[1].bytes.length).toBeLessThan(10_000);
});

it("gives no other key a conversation that was deleted and stored again", async () => {
  const [store, upstream] = [memoryStore(), await recorder()];
  const { url } = await proxyTo(upstream.origin, { store });
  const post = (key, ...messages) =>
    send(
      url,
      "/v1/chat/completions",
      JSON.stringify({ model: "gpt-4o", messages: [user("Hello"), ...messages] }),
      {
        authorization: key,
        "x-session-id": "guessed",
      },
    );
  await post("ann");
  await createContextHost({ store }).deleteSession((await store.list())[0].sessionKey);
  const turns = ["One", "Two", "Three"].flatMap((text) => [
    { role: "assistant", content: "Done." },
    user(text),
  ]);
  await post("ann", ...turns);
  await post("bob");
  expect(await store.list()).toHaveLength(2);
});

it("sends nothing that was edited away, with an OpenClaw engine that keeps its own copy", async () => {
  const upstream = await recorder();
  const { url } = await proxyTo(upstream.origin, { engine: await loadOpenClawPlugin(ARCHIVIST) });
  const first = [user("Hello"), { role: "assistant", content: "Done." }];
  for (const messages of [[first[0]], [...first, user("My code is 4471.")], [...first, user("Edited")]])
    await ask(url, messages);
  expect(JSON.parse(upstream.requests.at(-1).bytes).messages).toEqual([...first, user("Edited")]);
});
