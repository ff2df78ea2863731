import * as aiSdk from "@ctxengine/adapters/ai-sdk";
import * as anthropic from "@ctxengine/adapters/anthropic";
import { contextMiddleware } from "@ctxengine/adapters/langchain";
import * as openai from "@ctxengine/adapters/openai";
import * as agents from "@ctxengine/adapters/openai-agents";
import Anthropic from "@anthropic-ai/sdk";
import { AIMessage, HumanMessage, SystemMessage } from "@langchain/core/messages";
import OpenAI from "openai";

const MODEL = "simulated";
const textIn = (list) => JSON.stringify(list);

/** One client for all schedules. A request finds its model by the key in its headers. */
const models = new Map();
let calls = 0;

function clientOptions(reply) {
  async function fetch(_url, { headers, body }) {
    try {
      return Response.json(reply(await models.get(new Headers(headers).get("x-call"))(body)));
    } catch (error) {
      return Response.json({ error: { message: error.message } }, { status: 400 });
    }
  }
  return { apiKey: "none", maxRetries: 0, fetch };
}

async function asking(model, request) {
  const key = String(calls++);
  models.set(key, model);
  return request({ headers: { "x-call": key } }).finally(() => models.delete(key));
}

const chatClient = new OpenAI(
  clientOptions((content) => ({ choices: [{ message: { role: "assistant", content } }] })),
);
const messagesClient = new Anthropic(
  clientOptions((text) => ({ role: "assistant", content: [{ type: "text", text }] })),
);

/** Each sends a list of `{ role, content }` through an adapter, to a model that maps a prompt's text to a reply. */
export const ADAPTERS = {
  openai: (session, system, list, model) =>
    asking(model, async (options) => {
      const body = { model: MODEL, messages: [{ role: "system", content: system }, ...list] };
      return (await openai.withContext(chatClient, session).chat.completions.create(body, options)).choices[0]
        .message.content;
    }),

  anthropic: (session, system, messages, model) =>
    asking(model, async (options) => {
      const body = { model: MODEL, max_tokens: 100, system, messages };
      return (await anthropic.withContext(messagesClient, session).messages.create(body, options)).content[0]
        .text;
    }),

  async aiSdk(session, system, list, model) {
    const doGenerate = async ({ prompt }) => ({
      content: [{ type: "text", text: await model(textIn(prompt)) }],
      finishReason: {},
    });
    const wrapped = aiSdk.withContext(
      { specificationVersion: "v4", provider: "none", modelId: MODEL, doGenerate },
      session,
    );
    const prompt = list.map(({ role, content: text }) => ({ role, content: [{ type: "text", text }] }));
    return (await wrapped.doGenerate({ prompt: [{ role: "system", content: system }, ...prompt] })).content[0]
      .text;
  },

  async langChain(session, system, list, model) {
    const messages = list.map(({ role, content }) =>
      role === "user" ? new HumanMessage(content) : new AIMessage(content),
    );
    const request = { model: {}, tools: [], runtime: {}, systemMessage: new SystemMessage(system), messages };
    const handler = async (sent) =>
      new AIMessage(await model(textIn(sent.messages.map(({ content }) => content))));
    return (await contextMiddleware(session, { tools: false }).wrapModelCall(request, handler)).content;
  },

  async agents(session, systemInstructions, list, model) {
    const reply = (text) => ({
      type: "message",
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text", text }],
    });
    const getResponse = async ({ input }) => ({ output: [reply(await model(textIn(input)))] });
    const input = list.map((message) => (message.role === "user" ? message : reply(message.content)));
    const request = {
      systemInstructions,
      input,
      tools: [],
      handoffs: [],
      outputType: "text",
      modelSettings: {},
    };
    return (await agents.withContext({ getResponse }, session).getResponse(request)).output[0].content[0]
      .text;
  },
};
