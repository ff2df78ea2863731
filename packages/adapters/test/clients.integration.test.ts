import * as anthropic from "@ctxengine/adapters/anthropic";
import * as openai from "@ctxengine/adapters/openai";
import { CLAUDE, GPT, LOOKUP } from "@ctxengine/test/drivers/agent";
import { anthropicClient, openAiClient } from "@ctxengine/test/drivers/clients";
import { Refusal } from "@ctxengine/test/provider";
import OpenAI from "openai";
import { AzureOpenAI } from "openai-6";
import { describe, expect, it } from "vitest";
import { setUp, textsOf } from "./fixtures.js";

const messages = [{ role: "user", content: "Please say hello" }];

describe("the OpenAI client", () => {
  async function start(options) {
    const context = await setUp(options);
    const plain = openAiClient(context.provider);
    return { ...context, plain, client: openai.withContext(plain, context.session) };
  }

  it("is a client still, and leaves the original alone", async () => {
    const { client, plain, session } = await start();
    expect(client).toBeInstanceOf(OpenAI);
    await plain.chat.completions.create({ model: GPT, messages });
    await openai.llmFrom(client, { model: GPT }).complete({ messages });
    expect(await session.history()).toEqual([]);
    await client.withOptions({ timeout: 9_000 }).chat.completions.parse({ model: GPT, messages });
    expect(await textsOf(session)).toEqual(["Please say hello", "hello"]);
  });

  it("gives the raw response", async () => {
    const { client, session } = await start();
    const { request_id: id } = await client.chat.completions.create({ model: GPT, messages }).withResponse();
    expect(id).toBe("req_1");
    const whole = await client.responses.create({ model: GPT, input: "Please say a" }).asResponse();
    expect(await whole.json()).toMatchObject({ object: "response" });
    const streamed = await client.chat.completions
      .create({ model: GPT, messages, stream: true })
      .asResponse();
    expect(await streamed.text()).toMatch(/^data: .*"hel"/s);
    await expect.poll(() => textsOf(session, "current")).toEqual(["Please say hello", "hello"]);
  });

  it("serves runTools", async () => {
    const { client, session } = await start();
    const tools = [
      { type: "function", function: { ...LOOKUP, parse: JSON.parse, function: ({ key }) => `Order ${key}` } },
    ];
    const runner = client.chat.completions.runTools({
      model: GPT,
      messages: [{ role: "user", content: "Please look up a" }],
      tools,
    });
    expect(await runner.finalContent()).toBe("Found: Order a");
    expect(await session.history()).toHaveLength(4);
  });

  it("records a reply whose reader stops at the finish, and none that it leaves earlier", async () => {
    const { client, session } = await start();
    for (const stopsAt of [(choice) => choice.delta.content, (choice) => choice.finish_reason]) {
      expect(await textsOf(session)).not.toContain("hello");
      for await (const chunk of await client.chat.completions.create({
        model: GPT,
        messages,
        stream: true,
      })) {
        if (stopsAt(chunk.choices[0])) break;
      }
    }
    expect(await textsOf(session)).toEqual(["Please say hello", "hello"]);
  });

  it("does not retry a stream that has shown output", async () => {
    const { client, provider } = await start();
    provider.onRequest = (_body, response) => {
      const events = [
        { choices: [{ index: 0, delta: { content: "he" } }] },
        { error: { message: "prompt is too long" } },
      ];
      response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
      return new Promise(() => {});
    };
    await expect(client.chat.completions.stream({ model: GPT, messages }).finalContent()).rejects.toThrow(
      "too long",
    );
    expect(provider.requests).toHaveLength(1);
  });

  it("hands on an error event that is no overflow", async () => {
    const { client, provider } = await start({ provider: { errorsInStream: true } });
    provider.onRequest = () => {
      throw new Refusal({ error: { code: "server_error", message: "Try later" } });
    };
    await expect(client.responses.stream({ model: GPT, input: "Hi" }).finalResponse()).rejects.toThrow(
      "Try later",
    );
    expect(provider.requests).toHaveLength(1);
  });

  it("throws the client's own error for an aborted call", async () => {
    const { client, provider } = await start();
    const call = client.chat.completions.create({ model: GPT, messages }, { signal: AbortSignal.abort() });
    await expect(call).rejects.toBeInstanceOf(OpenAI.APIUserAbortError);
    expect(provider.requests).toEqual([]);
  });

  it("lowers a refused output cap", async () => {
    const { client, provider } = await start({ provider: { maxOutput: 1_000 } });
    await client.chat.completions.create({ model: GPT, messages, max_tokens: 5_000 });
    expect(provider.requests.map((request) => request.max_tokens)).toEqual([5_000, 1_000]);
  });

  it("keeps Mistral's rules for a Mistral model", async () => {
    const { client, plain } = await start();
    const call = { id: "call_1", type: "function", function: { name: "f", arguments: "{}" } };
    const list = [
      ...messages,
      { role: "assistant", tool_calls: [call] },
      { role: "tool", tool_call_id: "call_1", content: "a" },
      ...messages,
    ];
    const body = { model: "mistral-large", messages: list };
    await expect(plain.chat.completions.create(body)).rejects.toThrow("does not take the call id");
    expect((await client.chat.completions.create(body)).choices[0].message.content).toBe("hello");
  });

  it("passes on a history that the server holds, and says so once", async () => {
    const { client, provider, session, events } = await start();
    const body = { model: GPT, input: "Hi", previous_response_id: "resp_1" };
    await client.responses.create(body);
    await client.responses.create(body);
    expect(provider.requests).toEqual([body, body]);
    expect(events.filter(({ type }) => type === "degraded")).toHaveLength(1);
    expect(await session.history()).toEqual([]);
  });
});

describe("the Anthropic client", () => {
  const body = { model: CLAUDE, max_tokens: 100, system: "Rules.", messages };
  const marksIn = (request) => JSON.stringify(request).split("cache_control").length - 1;

  it("serves the beta API, and places cache breakpoints unless the caller does", async () => {
    const { provider, session } = await setUp();
    const client = anthropic.withContext(anthropicClient(provider), session, { cache: true });
    await client.beta.messages.stream(body).finalMessage();
    await client.messages.create({ ...body, cache_control: { type: "ephemeral" } });
    expect(provider.requests.map(marksIn)).toEqual([2, 1]);
    expect(await textsOf(session, "current")).toEqual(["Please say hello", "hello"]);
  });

  it("drops the cache mark that a clipped message has since lost", async () => {
    const { provider, session } = await setUp({ tokenBudget: 500 });
    const client = anthropic.withContext(anthropicClient(provider), session);
    const long = { type: "text", text: `Please look up a\n${"word ".repeat(900)}` };
    const tools = [{ name: "lookup", input_schema: LOOKUP.parameters }];
    const { content } = await client.messages.create({
      ...body,
      tools,
      messages: [{ role: "user", content: [{ ...long, cache_control: { type: "ephemeral" } }] }],
    });
    const result = { type: "tool_result", tool_use_id: content.at(-1).id, content: "ok" };
    await client.messages.create({
      ...body,
      tools,
      messages: [
        { role: "user", content: [long] },
        { role: "assistant", content },
        { role: "user", content: [result] },
      ],
    });
    expect(provider.requests.map(marksIn)).toEqual([1, 0]);
    expect(provider.requests[1].messages[0].content[0].text.length).toBeLessThan(long.text.length);
  });
});

it.each([false, true])("runs the Anthropic client's own tool loop (streamed: %s)", async (stream) => {
  const { provider, session } = await setUp();
  const lookup = {
    name: "lookup",
    input_schema: LOOKUP.parameters,
    parse: (input) => input,
    run: () => "Shipped.",
  };
  const { beta } = anthropic.withContext(anthropicClient(provider), session);
  const asked = [{ role: "user", content: "Please look up A1" }];
  await beta.messages.toolRunner({ model: CLAUDE, max_tokens: 99, messages: asked, tools: [lookup], stream });
  expect(await textsOf(session)).toEqual(["Please look up A1", "", "Shipped.", "Found: Shipped."]);
});

it("keeps an Azure client's deployment and version", async () => {
  const urls = [];
  const fetch = async (url) => (urls.push(String(url)), Response.json({ choices: [] }));
  const azure = new AzureOpenAI({
    apiKey: "none",
    endpoint: "http://127.0.0.1:1",
    apiVersion: "2025-01-01",
    deployment: "live",
    fetch,
  });
  for (const client of [azure, openai.withContext(azure, (await setUp()).session)])
    await client.chat.completions.create({ model: GPT, messages });
  expect(urls[1]).toBe(urls[0]);
});
