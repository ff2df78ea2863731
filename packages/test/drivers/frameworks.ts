import * as langchain from "@ctxengine/adapters/langchain";
import * as agents from "@ctxengine/adapters/openai-agents";
import { ChatAnthropic } from "@langchain/anthropic";
import { mapChatMessagesToStoredMessages, mapStoredMessagesToChatMessages } from "@langchain/core/messages";
import { MemorySaver } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import * as sdk from "@openai/agents";
import { createAgent, tool } from "langchain";
import { z } from "zod";
import { CLAUDE, GPT, LOOKUP, SYSTEM } from "./agent.js";
import { AI, responseOf } from "./ai-versions.js";
import { openAiClient } from "./clients.js";

sdk.setTracingDisabled(true);
for (const name of [
  "LANGSMITH_TRACING",
  "LANGSMITH_TRACING_V2",
  "LANGCHAIN_TRACING",
  "LANGCHAIN_TRACING_V2",
]) {
  process.env[name] = "false";
}

const { name, description } = LOOKUP;
const schema = z.object({ key: z.string() });

export const aiSdkModel = AI[7].model;

export const aiSdkDriver = (api, { ai, adapter: aiSdk, model } = AI[7]) => ({
  llm: (provider) => aiSdk.llmFrom(model(provider, api)),
  withImage: (text, data) => [
    { type: "text", text },
    { type: "file", mediaType: "image/png", data },
  ],
  async agent({ provider, session, stream, lookup, saved = "[]" }) {
    const plain = model(provider, api);
    // The SDK fills in the default, and so sends back other arguments than the model gave.
    const inputSchema = schema.extend({ detail: z.string().default("full") });
    const settings = {
      model: session ? aiSdk.withContext(plain, session) : plain,
      system: SYSTEM,
      tools: {
        lookup: ai.tool({ description, inputSchema, execute: lookup }),
        ...(session && (await aiSdk.contextTools(session))),
      },
      stopWhen: ai.stepCountIs(5),
      maxRetries: 0,
      telemetry: { isEnabled: false },
    };
    const messages = JSON.parse(saved);
    return {
      save: () => JSON.stringify(messages),
      undo: () => messages.splice(messages.findLastIndex(({ role }) => role === "user")),
      length: () => messages.length,
      async say(content, abortSignal) {
        messages.push({ role: "user", content });
        const options = { ...settings, messages, abortSignal };
        const result = stream ? ai.streamText({ ...options, onError() {} }) : await ai.generateText(options);
        let seen = stream ? "" : result.steps.map((step) => step.text).join("");
        for await (const part of stream ? result.fullStream : []) {
          if (part.type === "error") throw part.error;
          if (part.type === "abort") abortSignal.throwIfAborted();
          if (part.type === "text-delta") seen += part.text;
        }
        messages.push(...(await responseOf(result)));
        return seen;
      },
    };
  },
});

export function langChainModel(provider, api) {
  const settings = { apiKey: "none", maxRetries: 0 };
  if (api === "messages")
    return new ChatAnthropic({
      ...settings,
      model: CLAUDE,
      anthropicApiUrl: provider.origin,
      maxTokens: 500,
    });
  const model = api === "chat" ? "gpt-4.1" : GPT;
  return new ChatOpenAI({
    ...settings,
    model,
    useResponsesApi: api === "responses",
    configuration: { baseURL: provider.url },
  });
}

export const langChainDriver = (api, { checkpointer = false } = {}) => ({
  llm: (provider) => langchain.llmFrom(langChainModel(provider, api)),
  withImage: (text, data) => [
    { type: "text", text },
    { type: "image_url", image_url: { url: `data:image/png;base64,${data}` } },
  ],
  async agent({ provider, session, stream, lookup, saved = "[]" }) {
    const agent = createAgent({
      model: langChainModel(provider, api),
      systemPrompt: SYSTEM,
      tools: [tool(lookup, { name, description, schema })],
      middleware: session ? [langchain.contextMiddleware(session)] : [],
      ...(checkpointer && {
        checkpointer: session ? langchain.contextCheckpointer(new MemorySaver(), session) : new MemorySaver(),
      }),
    });
    let messages = mapStoredMessagesToChatMessages(JSON.parse(saved));
    return {
      save: () => JSON.stringify(mapChatMessagesToStoredMessages(messages)),
      undo: () => messages.splice(messages.findLastIndex(({ type }) => type === "human")),
      length: () => messages.length,
      async say(content, signal) {
        const input = { messages: [...(checkpointer ? [] : messages), { role: "user", content }] };
        const config = { configurable: { thread_id: "thread" }, durability: "exit", signal };
        const before = messages.length;
        if (!stream) {
          ({ messages } = await agent.invoke(input, config));
          return messages
            .slice(before)
            .map((message) => (message.type === "ai" ? message.text : ""))
            .join("");
        }
        let seen = "";
        for await (const [mode, chunk] of await agent.stream(input, {
          ...config,
          streamMode: ["messages", "values"],
        })) {
          if (mode === "values") ({ messages } = chunk);
          else if (chunk[0].type === "ai") seen += chunk[0].text;
        }
        return seen;
      },
    };
  },
});

export function agentsModel(provider, api) {
  return new (api === "chat" ? sdk.OpenAIChatCompletionsModel : sdk.OpenAIResponsesModel)(
    openAiClient(provider),
    GPT,
  );
}

export const agentsDriver = (api) => ({
  llm: (provider) => agents.llmFrom(agentsModel(provider, api)),
  withImage: (text, data) => [
    {
      role: "user",
      content: [
        { type: "input_text", text },
        { type: "input_image", image: `data:image/png;base64,${data}` },
      ],
    },
  ],
  async agent({ provider, session, stream, lookup }) {
    const plain = agentsModel(provider, api);
    const agent = new sdk.Agent({
      name: "orders",
      instructions: SYSTEM,
      model: session ? agents.withContext(plain, session) : plain,
      tools: [
        sdk.tool({ name, description, parameters: schema, execute: lookup }),
        ...(session ? await agents.contextTools(session) : []),
      ],
    });
    const store = session ? agents.contextSession(session) : new sdk.MemorySession();
    return {
      save: () => undefined,
      async undo() {
        while ((await store.popItem()).role !== "user");
      },
      length: async () => (await store.getItems()).length,
      async say(content, signal) {
        const result = await sdk.run(agent, content, { session: store, stream, signal });
        if (!stream) return sdk.extractAllTextOutput(result.newItems);
        let seen = "";
        for await (const text of result.toTextStream()) seen += text;
        await result.completed;
        signal?.throwIfAborted();
        return seen;
      },
    };
  },
});
