import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createContextHost, fileStore, memoryStore } from "@ctxengine/core";
import { tempFolder } from "@ctxengine/test/files";
import { describe, expect, it } from "vitest";
import { longChat, proxyTo, recorder, send } from "./support.js";

const CHAT = "/v1/chat/completions";
const chatBody = (messages, more) => JSON.stringify({ model: "gpt-4o", messages, ...more });
const HELLO = [{ role: "user", content: "Hello" }];
const sentOf = ({ bytes }) => JSON.parse(bytes);

describe("what passes through", () => {
  it("is a request that fits, byte for byte, also a compressed one", async () => {
    const upstream = await recorder();
    const { url } = await proxyTo(`${upstream.origin}/base`);
    const body = '{ "messages" : [{"content":"caf\\u00e9","role":"user"}], "model":"gpt-4o", "seed":1.0 }';
    await send(url, `${CHAT}?v=2`, body, { authorization: "Bearer k", "x-own": "1" });
    await send(url, CHAT, gzipSync(body), { "content-encoding": "gzip" });
    expect(upstream.requests).toMatchObject([
      {
        url: `/base${CHAT}?v=2`,
        bytes: Buffer.from(body),
        headers: { authorization: "Bearer k", "x-own": "1" },
      },
      { bytes: gzipSync(body), headers: { "content-encoding": "gzip" } },
    ]);
  });

  it.each([
    ["/v1/models", undefined],
    [CHAT, chatBody(HELLO)],
  ])("is the status of %s, and a redirect is not followed", async (path, body) => {
    const upstream = await recorder((_seen, response) =>
      response.writeHead(307, { location: "/elsewhere" }).end("Moved"),
    );
    const { url } = await proxyTo(upstream.origin);
    expect(await send(url, path, body)).toMatchObject({
      status: 307,
      text: "Moved",
      headers: { location: "/elsewhere" },
    });
    expect(upstream.requests).toHaveLength(1);
  });

  it.each([
    ["the body is not JSON", {}, "{ secret"],
    ["the messages are not ours to read", {}, chatBody([{ role: "tool" }])],
    [
      "the system prompt leaves no room",
      { budget: 5 },
      chatBody([{ role: "system", content: "Be brief and kind." }, ...HELLO]),
    ],
  ])("is the request as it came when %s", async (_name, options, body) => {
    const upstream = await recorder();
    const { url, log } = await proxyTo(upstream.origin, options);
    expect((await send(url, CHAT, body)).status).toBe(200);
    expect(upstream.requests.map(({ bytes }) => String(bytes))).toEqual([body]);
    expect(log).toEqual([expect.stringMatching(/^A request went through as it came: (?!.*secret)/)]);
  });

  it("is each event as it comes, until the client hangs up", async () => {
    let closed = Promise.resolve([]);
    const upstream = await recorder((_seen, response) => {
      closed = once(response, "close");
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .write('data: {"choices":[{"delta":{"content":"Hi"}}]}\n\n');
    });
    const { url } = await proxyTo(upstream.origin);
    const reader = (
      await fetch(url + CHAT, { method: "POST", body: chatBody(HELLO, { stream: true }) })
    ).body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toContain('"Hi"');
    await reader.cancel();
    await closed;
  });
});

describe("a conversation", () => {
  it("is retried smaller before the client sees an overflow", async () => {
    const upstream = await recorder(({ bytes }, response) =>
      bytes.length > 12_000
        ? response.writeHead(400).end('{"error":{"code":"context_length_exceeded"}}')
        : response.end("{}"),
    );
    const { url } = await proxyTo(upstream.origin);
    expect((await send(url, CHAT, chatBody([...longChat(25), ...HELLO]))).status).toBe(200);
    expect(upstream.requests.length).toBeGreaterThan(1);
  });

  it("is stored once through title calls and retries, and keeps its standing context and its prefix", async () => {
    const [upstream, store] = [await recorder(), memoryStore()];
    const { url } = await proxyTo(upstream.origin, { budget: 3_000, store });
    const messages = [{ role: "user", content: "<environment_context>cwd: /srv/shop</environment_context>" }];
    const sent = [];
    for (const [turn, request] of longChat(40)
      .filter(({ role }) => role === "user")
      .entries()) {
      messages.push(...(turn === 3 ? [{ role: "developer", content: "Never force-push." }] : []), request);
      await send(url, CHAT, chatBody(messages), { "x-session-id": "s" });
      sent.push(JSON.stringify(sentOf(upstream.requests.at(-1)).messages).slice(0, -1));
      await send(url, CHAT, chatBody([{ role: "user", content: "A title, please." }]), {
        "x-session-id": "s",
      });
      messages.push({ role: "assistant", content: "Done." });
    }
    expect(sent.at(-1)).toMatch(/srv\/shop.*Never force-push/);
    expect(
      sent.filter((prompt, index) => index > 0 && !prompt.startsWith(sent[index - 1])).length,
    ).toBeLessThan(6);
    const host = createContextHost({ store });
    const histories = await Promise.all(
      (await host.listSessions()).map(async ({ sessionKey }) => (await host.session(sessionKey)).history()),
    );
    expect(histories.map(({ length }) => length)).toContain(messages.length);
  });

  it("gives one who guesses its header, and has its key, nothing that they did not send", async () => {
    const upstream = await recorder();
    const { url } = await proxyTo(upstream.origin, { budget: 2_000 });
    await send(url, CHAT, chatBody([...HELLO, ...longChat(30, "tiger"), ...HELLO]), { "x-session-id": "s" });
    await send(
      url,
      CHAT,
      chatBody([...HELLO, ...longChat(30), { role: "user", content: "And the animal?" }]),
      { "x-session-id": "s" },
    );
    expect(upstream.requests.map(({ bytes }) => bytes.includes("tiger"))).toEqual([true, false]);
  });

  it("keeps its prefix though the client decorates only its newest message", async () => {
    const [upstream, cuts] = [await recorder(), []];
    const { url } = await proxyTo(upstream.origin, {
      budget: 3_000,
      onEvent: ({ type }) => type === "compaction" && cuts.push(type),
    });
    const chat = longChat(40);
    for (let end = 3; end < chat.length; end += 2)
      await send(
        url,
        CHAT,
        chatBody([
          ...chat.slice(0, end - 1),
          { role: "user", content: `${chat[end - 1].content} (at ${end})` },
        ]),
      );
    expect(cuts.length).toBeLessThan(7);
  });

  it("is its owner's alone, holds no key, and expires", async () => {
    const folder = tempFolder();
    const upstream = await recorder();
    const first = await proxyTo(upstream.origin, { store: fileStore(folder) });
    await send(first.url, CHAT, chatBody(HELLO), { authorization: "Bearer sk-hidden" });
    await first.proxy.close();
    for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) =>
      join(folder, name),
    )) {
      expect(statSync(path).mode & 0o077).toBe(0);
      expect(path + (statSync(path).isFile() ? readFileSync(path, "utf8") : "")).not.toContain("sk-hidden");
    }
    await (await proxyTo(upstream.origin, { store: fileStore(folder) })).proxy.close();
    expect(await fileStore(folder).list()).toHaveLength(1);
    await (await proxyTo(upstream.origin, { store: fileStore(folder), keepDays: 0 })).proxy.close();
    expect(await fileStore(folder).list()).toEqual([]);
  });
});

it("expires only its own conversations in a store that it shares with an app", async () => {
  const store = memoryStore();
  const host = createContextHost({ store });
  const kept = [["proxy/chat-42"], ["proxy/chat-43", "proxy"], [`proxy/${"a".repeat(32)}`, "proxy"]];
  for (const [id, scope] of [...kept, [`proxy/${"b".repeat(32)}`]])
    await (await host.session(id, { scope })).append(HELLO[0]);
  await host.dispose();
  await (await proxyTo(undefined, { store, keepDays: -1 })).proxy.close();
  expect((await store.list()).map(({ sessionKey }) => sessionKey).sort()).toEqual(
    kept.map(([id]) => id).sort(),
  );
});

it("fits Vertex's Messages route by the model in its path, which stays out of the body", async () => {
  const upstream = await recorder((_seen, response) =>
    response.end('{"content":[{"type":"text","text":"Done."}]}'),
  );
  const { url, log } = await proxyTo(upstream.origin, { budget: 3_000 });
  const models = "/v1/projects/p/locations/global/publishers/anthropic/models";
  const bodyOf = (messages) =>
    JSON.stringify({ anthropic_version: "vertex-2023-10-16", max_tokens: 100, messages });
  const [short, long] = [bodyOf(HELLO), bodyOf([...longChat(40), ...HELLO])];
  await send(url, `${models}/claude-haiku-4-5@20251001:rawPredict`, short);
  await send(url, `${models}/count-tokens:rawPredict`, long);
  await send(url, `${models}/claude-haiku-4-5%4020251001:streamRawPredict`, long);
  expect(upstream.requests.slice(0, 2).map(({ bytes }) => String(bytes))).toEqual([short, long]);
  expect(upstream.requests[2].bytes.length).toBeLessThan(long.length / 2);
  expect(Object.keys(sentOf(upstream.requests[2]))).toEqual(["anthropic_version", "max_tokens", "messages"]);
  expect(log).toEqual([]);
});

it("warns of a model that it knows nothing of, but not of a newer version of one that it knows", async () => {
  const { url, log } = await proxyTo((await recorder()).origin);
  for (const model of ["claude-opus-5-9", "homemade"]) await send(url, CHAT, chatBody(HELLO, { model }));
  expect(log).toEqual([expect.stringContaining('"homemade" is not known')]);
});

it("says once of each API that it passes on unread", async () => {
  const upstream = await recorder();
  const { url, log } = await proxyTo(upstream.origin);
  const paths = [
    "/model/m/invoke",
    "/model/m/converse-stream",
    "/v1beta/models/m:streamGenerateContent?alt=sse",
  ];
  for (const path of [...paths, "/v1/embeddings"]) await send(url, path, "{}");
  expect(upstream.requests).toHaveLength(4);
  expect(log).toEqual([
    expect.stringMatching(/Bedrock.* not fitted/),
    expect.stringMatching(/Gemini.* not fitted/),
  ]);
});

describe("the door", () => {
  it("opens the inspector by its own token alone, and the upstream by the clients' alone", async () => {
    const upstream = await recorder();
    const tokens = { token: "team", inspectorToken: "admin" };
    const { url } = await proxyTo(upstream.origin, { inspect: async () => "" }, tokens);
    const statusOf = async (path, headers) => (await send(url, path, undefined, headers)).status;
    expect(await statusOf("/t/team/_ctxengine/")).toBe(401);
    expect(await statusOf("/_ctxengine/", { "x-ctxengine-token": "team" })).toBe(401);
    expect(await statusOf("/t/admin/_ctxengine/")).toBe(200);
    expect(await statusOf("/t/admin/v1/models")).toBe(404);
    expect(upstream.requests).toEqual([]);
    await expect(proxyTo(upstream.origin, {}, { token: "a", inspectorToken: "a" })).rejects.toThrow(
      "must differ",
    );
  });

  it("passes on no address that holds a token", async () => {
    const upstream = await recorder();
    const { url } = await proxyTo(upstream.origin, {}, { token: "sesame 1", inspectorToken: "sesame-2" });
    const own = "/t/sesame%201";
    for (const address of [`${url}${own}`, `${url}/t/sesame-2/_ctxengine/`]) {
      await send(url, `${own}/v1/models`, undefined, { referer: address, "x-original-uri": address });
      await send(url, `${own}/v1/models?from=${encodeURIComponent(address)}`);
    }
    await send(url, `${own}?a=1`, undefined, {
      referer: "https://app.example/",
      "x-ctxengine-token": "sesame 1",
    });
    expect(upstream.requests.map((request) => request.url)).toEqual(["/v1/models", "/v1/models", "/?a=1"]);
    expect(upstream.requests.at(-1).headers.referer).toBe("https://app.example/");
    expect(JSON.stringify(upstream.requests)).not.toContain("sesame");
  });

  it.each([
    ["a foreign Host", CHAT, "{}", { host: "rebound.example" }, 403],
    ["a foreign Origin", CHAT, "{}", { origin: "https://page.example" }, 403],
    ["a whole URL for a path", "http://other.example/v1/models", undefined, {}, 400],
    ["a large body", CHAT, "x".repeat(2_000), {}, 413],
    [
      "a body that unpacks to a large one",
      CHAT,
      gzipSync("x".repeat(100_000)),
      { "content-encoding": "gzip" },
      413,
    ],
    ["the inspector without its token", "/_ctxengine/", undefined, {}, 401],
  ])("refuses %s", async (_name, path, body, headers, status) => {
    const upstream = await recorder();
    const { url } = await proxyTo(upstream.origin, { maxBodyBytes: 1_000, inspect: async () => "" });
    expect((await send(url, path, body, headers)).status).toBe(status);
    expect(upstream.requests).toEqual([]);
  });

  it("needs a token beyond loopback, and does not pass it on", async () => {
    const upstream = await recorder();
    await expect(proxyTo(upstream.origin, {}, { address: "0.0.0.0" })).rejects.toThrow("needs a token");
    const { url } = await proxyTo(upstream.origin, {}, { token: "open-sesame" });
    expect((await send(url, "/v1/models")).status).toBe(401);
    expect((await send(url, "/t/wrong/v1/models")).status).toBe(401);
    await send(url, "/t/open-sesame/v1/models");
    await send(url, "/v1/models", undefined, { "x-ctxengine-token": "open-sesame" });
    expect(upstream.requests.map(({ url: path }) => path)).toEqual(["/v1/models", "/v1/models"]);
    expect(JSON.stringify(upstream.requests)).not.toContain("sesame");
  });

  it("serves the inspector's list, and the page of a proxy's conversation only", async () => {
    const { inspectorUrl } = await proxyTo((await recorder()).origin, {
      inspect: async (id) => `Page of "${id}"`,
    });
    const open = (path) => fetch(new URL(path, inspectorUrl));
    const id = `proxy/${"a".repeat(32)}`;
    expect([await (await open("")).text(), await (await open(id)).text()]).toEqual([
      'Page of ""',
      `Page of "${id}"`,
    ]);
    expect((await open("chat-42")).status).toBe(404);
  });
});

it("passes on output and an error that come in one chunk, and does not ask again", async () => {
  const text = [
    { choices: [{ index: 0, delta: { role: "assistant", content: "It is" } }] },
    { error: { code: "context_length_exceeded", message: "The maximum context length is 100 tokens." } },
  ]
    .map((event) => `data: ${JSON.stringify(event)}\n\n`)
    .join("");
  const provider = await recorder((_seen, response) => response.end(text));
  const { url } = await proxyTo(provider.origin);
  const body = JSON.stringify({ model: "gpt-5", stream: true, messages: longChat(20).slice(0, -1) });
  expect(await send(url, "/v1/chat/completions", body)).toMatchObject({ status: 200, text });
  expect(provider.requests).toHaveLength(1);
});
