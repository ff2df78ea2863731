import { createOpenAI } from "@ai-sdk/openai";
import * as aiSdk from "@ctxengine/adapters/ai-sdk";
import { contextCheckpointer, contextMiddleware, llmFrom } from "@ctxengine/adapters/langchain";
import * as agents from "@ctxengine/adapters/openai-agents";
import { agentsModel, aiSdkModel, langChainModel } from "@ctxengine/test/drivers/frameworks";
import { Command, interrupt, MemorySaver } from "@langchain/langgraph";
import * as sdk from "@openai/agents";
import * as ai from "ai";
import { createAgent, tool, toolRetryMiddleware, toolStrategy } from "langchain";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { orderRecord, setUp, textsOf } from "./fixtures.js";

const schema = z.object({ key: z.string() });
const saying = (content) => ({ messages: [{ role: "user", content }] });

describe("AI SDK", () => {
  it("finds an agent's session by a call option", async () => {
    const { provider, host } = await setUp();
    const model = aiSdk.withContext(aiSdkModel(provider, "chat"), host);
    for (const sessionId of ["a", "b"]) {
      const agent = new ai.ToolLoopAgent({
        model,
        providerOptions: { ctxengine: { sessionId, scope: "user-1" } },
      });
      await agent.generate({ prompt: `Please say ${sessionId}` });
    }
    expect(await textsOf(await host.session("b", { scope: "user-1" }))).toEqual(["Please say b", "b"]);
    await expect(ai.generateText({ model, prompt: "Hi" })).rejects.toThrow(
      "providerOptions.ctxengine.sessionId",
    );
  });

  it("goes on from the stored history when given only what is new", async () => {
    const { provider, session } = await setUp();
    const model = aiSdk.withContext(aiSdkModel(provider, "chat"), session, { input: "new" });
    for (const word of ["a", "a", "b"]) await ai.generateText({ model, prompt: `Please say ${word}` });
    expect(provider.requests.map(({ messages }) => messages.length)).toEqual([1, 3, 5]);
  });

  it("stores no reply of a stream that breaks off", async () => {
    const { session } = await setUp();
    const chunk = { id: "1", choices: [{ index: 0, delta: { content: "Half" } }] };
    const fetch = async () => new Response(`data: ${JSON.stringify(chunk)}\n\n`);
    const model = aiSdk.withContext(createOpenAI({ apiKey: "none", fetch }).chat("gpt-5"), session);
    expect(await ai.streamText({ model, prompt: "Hi" }).text).toBe("Half");
    expect(await textsOf(session)).toEqual(["Hi"]);
  });

  it.each(["new", "history"])("stores once the tool results that end a run (input: %s)", async (input) => {
    const { provider, session } = await setUp();
    const model = aiSdk.withContext(aiSdkModel(provider, "chat"), session, { input });
    const tools = { lookup: ai.tool({ inputSchema: schema, execute: () => "Charged." }) };
    const first = { role: "user", content: "Please look up a" };
    const { responseMessages } = await ai.generateText({ model, tools, messages: [first] });
    for (let time = 0; time < 2; time++) await aiSdk.recordLastResults(session, responseMessages);

    const earlier = input === "new" ? [] : [first, ...responseMessages];
    await ai.generateText({
      model,
      tools,
      messages: [...earlier, { role: "user", content: "Please say b" }],
    });
    expect(provider.requests.at(-1).messages[2]).toMatchObject({ role: "tool", content: "Charged." });
    expect(await textsOf(session)).toEqual(["Please look up a", "", "Charged.", "Please say b", "b"]);
  });

  it.each(["messages", "responses", "chat"])(
    "serves a chat route that gets UI messages as JSON (%s)",
    async (api) => {
      const { provider, host, session } = await setUp();
      const model = aiSdk.withContext(aiSdkModel(provider, api), host);
      const tools = {
        lookup: ai.tool({ inputSchema: schema, execute: ({ key }) => ({ key, shipped: true }) }),
      };
      let shown = [];
      for (const text of ["Please look up a and b", "Please say c", "Please look up d"]) {
        shown.push({ id: text, role: "user", parts: [{ type: "text", text }] });
        const result = ai.streamText({
          model,
          tools,
          messages: await ai.convertToModelMessages(shown),
          stopWhen: ai.stepCountIs(5),
          providerOptions: { ctxengine: { sessionId: "chat" } },
        });
        let reply;
        for await (reply of ai.readUIMessageStream({
          stream: result.toUIMessageStream(),
          terminateOnError: true,
        }));
        shown = JSON.parse(JSON.stringify([...shown, reply]));
      }
      expect(await session.history()).toHaveLength(11);
      expect(provider.refusals).toEqual([]);
    },
  );

  it("records a call once that waits for an approval", async () => {
    const { provider, session } = await setUp();
    const model = aiSdk.withContext(aiSdkModel(provider, "messages"), session);
    const tools = { lookup: ai.tool({ inputSchema: schema, needsApproval: true, execute: () => "ok" }) };
    const { messages } = saying("Please look up a");
    const { content, responseMessages } = await ai.generateText({ model, tools, messages });
    const { approvalId } = content.find(({ type }) => type === "tool-approval-request");
    messages.push(...responseMessages, {
      role: "tool",
      content: [{ type: "tool-approval-response", approvalId, approved: true }],
    });
    await ai.generateText({ model, tools, messages });
    expect(await textsOf(session)).toEqual(["Please look up a", "", "ok", "Found: ok"]);
  });

  it("stores an image's bytes, and sends them", async () => {
    const { provider, session } = await setUp();
    const content = [
      { type: "text", text: "Please say a" },
      { type: "file", mediaType: "image/png", data: new Uint8Array([1, 2, 3]) },
    ];
    await ai.generateText({
      model: aiSdk.withContext(aiSdkModel(provider, "chat"), session),
      ...saying(content),
    });
    expect((await session.history())[0].content[1]).toMatchObject({ type: "image", data: "AQID" });
    expect(provider.requests[0].messages[0].content[1].image_url.url).toBe("data:image/png;base64,AQID");
  });
});

describe("LangChain", () => {
  const agentOf = (provider, middleware, lookup = ({ key }) => orderRecord(key), more = {}) =>
    createAgent({
      model: langChainModel(provider, "chat"),
      tools: [tool(lookup, { name: "lookup", schema })],
      middleware,
      ...more,
    });

  it("finds the session by the thread's id", async () => {
    const { provider, host } = await setUp();
    const agent = agentOf(provider, [contextMiddleware(host)], undefined, {
      checkpointer: contextCheckpointer(new MemorySaver(), host),
    });
    for (const id of ["a", "b", "a"])
      await agent.invoke(saying(`Please say ${id}`), { configurable: { thread_id: id } });
    expect(await textsOf(await host.session("a"))).toEqual(["Please say a", "a", "Please say a", "a"]);
    await expect(agentOf(provider, [contextMiddleware(host)]).invoke(saying("Hi"))).rejects.toThrow(
      "configurable.thread_id",
    );
  });

  it("stands in for a checkpointer when given only what is new", async () => {
    const { provider, session } = await setUp();
    const agent = agentOf(provider, [contextMiddleware(session, { input: "new" })]);
    for (const key of ["a", "a"]) await agent.invoke(saying(`Please look up ${key}`));
    expect(provider.requests.map(({ messages }) => messages.length)).toEqual([1, 3, 5, 7]);
  });

  it("leaves a tool's error to the model, and to a middleware that retries", async () => {
    const { provider, session } = await setUp();
    let tries = 0;
    const failing = () => {
      if (++tries < 4) throw new Error("down");
      return "up";
    };
    const resultOf = async (middleware) =>
      (await agentOf(provider, middleware, failing).invoke(saying("Please look up a"))).messages[2].content;
    expect(await resultOf([contextMiddleware(session)])).toBe(await resultOf([]));
    expect(await resultOf([toolRetryMiddleware({ initialDelayMs: 1 }), contextMiddleware(session)])).toBe(
      "up",
    );
  });

  it("lets a tool interrupt, and resumes", async () => {
    const { provider, session } = await setUp();
    const agent = agentOf(provider, [contextMiddleware(session)], () => interrupt("Sure?"), {
      checkpointer: contextCheckpointer(new MemorySaver(), session),
    });
    const config = { configurable: { thread_id: "a" } };
    expect(await agent.invoke(saying("Please look up a"), config)).toHaveProperty("__interrupt__");
    await agent.invoke(new Command({ resume: "yes" }), config);
    expect(await textsOf(session)).toEqual(["Please look up a", "", "yes", "Found: yes"]);
  });

  it("records a structured response", async () => {
    const { provider, session } = await setUp();
    const responseFormat = toolStrategy(schema.meta({ title: "answer" }));
    const agent = agentOf(provider, [contextMiddleware(session)], undefined, { responseFormat });
    const { structuredResponse, messages } = await agent.invoke(saying('Please call answer {"key":"a"}'));
    expect(structuredResponse).toEqual({ key: "a" });
    expect(await textsOf(session)).toEqual(messages.map((message) => message.text));
  });

  it("keeps the summarizer out of streamEvents", async () => {
    const { provider, session } = await setUp({
      tokenBudget: 2_000,
      llm: (server) => llmFrom(langChainModel(server, "chat")),
    });
    const earlier = Array.from({ length: 30 }, (_, key) => [
      { role: "user", content: "Hi" },
      { role: "assistant", content: orderRecord(key) },
    ]);
    const input = { messages: [...earlier.flat(), { role: "user", content: "Please say done" }] };
    let seen = "";
    for await (const { event, data } of agentOf(provider, [contextMiddleware(session)]).streamEvents(input, {
      version: "v2",
    })) {
      if (event === "on_chat_model_stream") seen += data.chunk.text;
    }
    expect(JSON.stringify(provider.requests.at(-1))).toContain("SUMMARY");
    expect(seen).toBe("done");
  });
});

describe("OpenAI Agents", () => {
  const agentOf = (provider, session, more) =>
    new sdk.Agent({
      name: "a",
      model: agents.withContext(agentsModel(provider, "responses"), session),
      ...more,
    });

  it("keeps the original of what the model saw clipped", async () => {
    const { provider, session } = await setUp({ tokenBudget: 500 });
    const text = `Please say a\n${"word ".repeat(900)}`;
    const store = agents.contextSession(session);
    await sdk.run(agentOf(provider, session), text, { session: store });
    expect(JSON.stringify(provider.requests[0]).length).toBeLessThan(text.length);
    expect((await store.getItems())[0].content).toBe(text);
  });

  it("is a session as the SDK's own is", async () => {
    const { session } = await setUp();
    const call = (callId) => ({ type: "function_call", callId, name: "f", arguments: "{}" });
    const user = { role: "user", content: "a" };
    const seen = [];
    for (const store of [agents.contextSession(session), new sdk.MemorySession()]) {
      const steps = [await store.popItem()];
      for (const items of [[user], [user], [call("1"), call("2")]]) await store.addItems(items);
      steps.push(
        await store.getItems(),
        await store.getItems(1),
        await store.getItems(0),
        await store.popItem(),
      );
      await store.addItems([call("3")]);
      steps.push(await store.getItems(), await store.clearSession(), await store.getItems());
      seen.push(steps);
    }
    expect(seen[0]).toEqual(seen[1]);
  });

  it.each([false, true])(
    "never sends back a reply that a guardrail blocked (streamed: %s)",
    async (stream) => {
      const { provider, session, events } = await setUp();
      const execute = async ({ agentOutput }) => ({ tripwireTriggered: agentOutput === "SECRET" });
      const agent = agentOf(provider, session, { outputGuardrails: [{ name: "secrets", execute }] });
      const run = async (input) =>
        (await sdk.run(agent, input, { session: agents.contextSession(session), stream })).completed;
      await expect(run("Please say SECRET")).rejects.toBeInstanceOf(sdk.OutputGuardrailTripwireTriggered);
      await run("Please say b");
      expect(await textsOf(session, "current")).toEqual(["Please say SECRET", "Please say b", "b"]);
      expect(events.filter(({ type }) => type === "turn")).toHaveLength(1);
    },
  );

  it("never sends input that a guardrail blocked", async () => {
    const { provider, session } = await setUp();
    // By default the model is asked while the guardrail runs.
    async function execute({ input }) {
      await expect.poll(() => provider.requests.length).toBeGreaterThan(0);
      return { tripwireTriggered: JSON.stringify(input).includes("SECRET") };
    }
    const agent = agentOf(provider, session, { inputGuardrails: [{ name: "secrets", execute }] });
    const run = (input) => sdk.run(agent, input, { session: agents.contextSession(session) });
    await expect(run("Please say SECRET")).rejects.toBeInstanceOf(sdk.InputGuardrailTripwireTriggered);
    await run("Please say b");
    expect(JSON.stringify(provider.requests.at(-1))).not.toContain("SECRET");
  });

  it("follows a handoff", async () => {
    const { provider, session } = await setUp();
    const billing = agentOf(provider, session, {
      name: "billing",
      instructions: "You bill.",
      tools: [sdk.tool({ name: "lookup", description: "", parameters: schema, execute: () => "ok" })],
    });
    const triage = agentOf(provider, session, { handoffs: [billing] });
    const store = agents.contextSession(session);
    const { lastAgent } = await sdk.run(triage, "Please call transfer_to_billing {}", { session: store });
    await sdk.run(lastAgent, "Please say b", { session: store });
    expect(provider.requests.at(-1).instructions).toBe("You bill.");
    expect(await session.history()).toHaveLength(6);
    expect(provider.refusals).toEqual([]);
  });

  it.each([false, true])("records a run once that waits for an approval (streamed: %s)", async (stream) => {
    const { provider, session } = await setUp();
    const tools = [
      sdk.tool({
        name: "lookup",
        description: "",
        parameters: schema,
        needsApproval: true,
        execute: () => "ok",
      }),
    ];
    const agent = agentOf(provider, session, { tools });
    async function run(input) {
      const result = await sdk.run(agent, input, { session: agents.contextSession(session), stream });
      await result.completed;
      return result;
    }
    const { state, interruptions } = await run("Please look up a");
    state.approve(interruptions[0]);
    await run(state);
    expect(await textsOf(session)).toEqual(["Please look up a", "", "ok", "Found: ok"]);
  });
});

it("keeps a result that ends a LangChain run, and moves the cache mark, with input: new", async () => {
  const { provider, session } = await setUp();
  const lookup = tool(() => "Shipped.", { name: "lookup", description: "", schema, returnDirect: true });
  const middleware = [contextMiddleware(session, { input: "new" })];
  const agent = createAgent({ model: langChainModel(provider, "messages"), tools: [lookup], middleware });
  for (const text of ["Please look up A1", ..."abcde".split("").map((word) => `Please say ${word}`)])
    await agent.invoke(saying([{ type: "text", text, cache_control: { type: "ephemeral" } }]));
  const { messages } = provider.requests.at(-1);
  expect(JSON.stringify(messages)).toContain("Shipped.");
  expect(JSON.stringify(messages).split("cache_control").length - 1).toBe(4);
  expect(JSON.stringify(messages.at(-1))).toContain("cache_control");
});
