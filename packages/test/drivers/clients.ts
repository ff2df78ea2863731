import Anthropic from "@anthropic-ai/sdk";
import * as anthropic from "@ctxengine/adapters/anthropic";
import * as openai from "@ctxengine/adapters/openai";
import OpenAI from "openai";
import { toResponseInputItems } from "openai/lib/responses/ResponseInputItems";
import { CLAUDE, GPT, LOOKUP, SYSTEM } from "./agent.js";

export const openAiClient = (provider) =>
  new OpenAI({ baseURL: provider.url, apiKey: "none", maxRetries: 0 });
export const anthropicClient = (provider) =>
  new Anthropic({ baseURL: provider.origin, apiKey: "none", maxRetries: 0 });

/** The loop that users of a plain client write. `api.step` calls the model once and extends the list. */
function clientDriver(adapter, connect, llmOptions, api) {
  return {
    llm: (provider) => adapter.llmFrom(connect(provider), llmOptions),
    withImage: api.withImage,
    async agent({ provider, session, stream, lookup, saved = "[]" }) {
      const client = session ? adapter.withContext(connect(provider), session) : connect(provider);
      const engine = session && (await adapter.contextTools(session));
      const list = JSON.parse(saved);
      const starts = [];
      return {
        save: () => JSON.stringify(list),
        undo: () => list.splice(starts.pop()),
        length: () => list.length,
        async say(content, signal) {
          starts.push(list.length);
          list.push({ role: "user", content });
          for (let seen = ""; ;) {
            const { text, calls } = await api.step({ client, list, engine, stream, signal });
            seen += text;
            if (calls.length === 0) return seen;
            const results = calls.map(async ({ id, name, input }) => ({
              id,
              output: engine?.has(name) ? await engine.run(name, input) : await lookup(input),
            }));
            list.push(...api.results(await Promise.all(results)));
          }
        },
      };
    },
  };
}

export const openAiChat = clientDriver(
  openai,
  openAiClient,
  { model: GPT },
  {
    withImage: (text, data) => [
      { type: "text", text },
      { type: "image_url", image_url: { url: `data:image/png;base64,${data}` } },
    ],
    async step({ client, list, engine, stream, signal }) {
      const tools = [{ type: "function", function: LOOKUP }, ...(engine?.chat ?? [])];
      const body = { model: GPT, messages: [{ role: "system", content: SYSTEM }, ...list], tools };
      const { completions } = client.chat;
      const [{ message }] = (
        await (stream
          ? completions
              .stream({ ...body, stream_options: { include_usage: true } }, { signal })
              .finalChatCompletion()
          : completions.create(body, { signal }))
      ).choices;
      list.push(message);
      const calls = (message.tool_calls ?? []).map(({ id, function: call }) => ({
        id,
        name: call.name,
        input: JSON.parse(call.arguments),
      }));
      return { text: message.content ?? "", calls };
    },
    results: (results) =>
      results.map(({ id, output }) => ({ role: "tool", tool_call_id: id, content: output })),
  },
);

export const openAiResponses = clientDriver(
  openai,
  openAiClient,
  { model: GPT, api: "responses" },
  {
    withImage: (text, data) => [
      { type: "input_text", text },
      { type: "input_image", image_url: `data:image/png;base64,${data}`, detail: "low" },
    ],
    async step({ client, list, engine, stream, signal }) {
      const tools = [{ type: "function", ...LOOKUP }, ...(engine?.responses ?? [])];
      const body = { model: GPT, instructions: SYSTEM, input: list, tools };
      const { output, output_text: text } = await (stream
        ? client.responses.stream(body, { signal }).finalResponse()
        : client.responses.create(body, { signal }));
      // The stream helper adds fields that the API refuses.
      list.push(...(stream ? toResponseInputItems(output) : output));
      const calls = output.filter((item) => item.type === "function_call");
      return {
        text,
        calls: calls.map((call) => ({
          id: call.call_id,
          name: call.name,
          input: JSON.parse(call.arguments),
        })),
      };
    },
    results: (results) =>
      results.map(({ id, output }) => ({ type: "function_call_output", call_id: id, output })),
  },
);

/** As Anthropic's docs advise, the cache mark moves to the end of the list with each call. */
function withMovingMark(list) {
  const { role, content } = list.at(-1);
  const blocks = Array.isArray(content) ? content : [{ type: "text", text: content }];
  return list.with(-1, {
    role,
    content: blocks.with(-1, { ...blocks.at(-1), cache_control: { type: "ephemeral" } }),
  });
}

export const anthropicMessages = clientDriver(
  anthropic,
  anthropicClient,
  { model: CLAUDE },
  {
    withImage: (text, data) => [
      { type: "text", text },
      { type: "image", source: { type: "base64", media_type: "image/png", data } },
    ],
    async step({ client, list, engine, stream, signal }) {
      const tools = [{ name: LOOKUP.name, input_schema: LOOKUP.parameters }, ...(engine?.definitions ?? [])];
      const body = { model: CLAUDE, max_tokens: 500, system: SYSTEM, messages: withMovingMark(list), tools };
      const { content } = await (stream
        ? client.messages.stream(body, { signal }).finalMessage()
        : client.messages.create(body, { signal }));
      list.push({ role: "assistant", content });
      return {
        text: content.map((block) => block.text ?? "").join(""),
        calls: content.filter((block) => block.type === "tool_use"),
      };
    },
    results: (results) => [
      {
        role: "user",
        content: results.map(({ id, output }) => ({ type: "tool_result", tool_use_id: id, content: output })),
      },
    ],
  },
);
