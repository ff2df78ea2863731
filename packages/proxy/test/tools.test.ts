import Anthropic from "@anthropic-ai/sdk";
import { startStrictProvider } from "@ctxengine/conformance/providers";
import { createO200kCounter } from "@ctxengine/core";
import { windowEngine } from "@ctxengine/plugin-sdk";
import OpenAI from "openai";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { longChat, proxyTo, recorder, send } from "./support.js";

const parameters = { type: "object" };
const recall = {
  name: "recall",
  description: "Recalls.",
  parameters,
  execute: async () => "The code is 4471.",
};
const engine = windowEngine({ id: "with-tool", stages: [{ id: "tool", tools: [recall] }] });
const history = [...longChat(20), { role: "user", content: "What is the code?" }];
let ids = 0;

/** For each API: how the model speaks and calls, and what a client with a tool `own` ends up with. */
const APIS = {
  messages: {
    says: (text, names) => [
      { type: "text", text },
      ...names.map((name) => ({ type: "tool_use", id: `t${ids++}`, name, input: {} })),
    ],
    async ask(url, stream) {
      const { messages } = new Anthropic({ baseURL: url, apiKey: "none" });
      const body = {
        model: "claude-sonnet-4-5",
        max_tokens: 99,
        messages: history,
        tools: [{ name: "own", input_schema: parameters }],
      };
      const { content } = await (stream ? messages.stream(body).finalMessage() : messages.create(body));
      return content.map((block) => block.text ?? block.name).join("");
    },
  },
  responses: {
    says: (text, names) => [
      {
        type: "message",
        id: `m${ids++}`,
        role: "assistant",
        status: "completed",
        content: [{ type: "output_text", text, annotations: [] }],
      },
      ...names.map((name) => ({
        type: "function_call",
        id: `f${ids++}`,
        call_id: `t${ids++}`,
        name,
        arguments: "{}",
      })),
    ],
    async ask(url, stream) {
      const { responses } = new OpenAI({ baseURL: `${url}/v1`, apiKey: "none" });
      const body = {
        model: "gpt-5",
        input: history,
        tools: [{ type: "function", name: "own", parameters, strict: false }],
      };
      const { output } = await (stream ? responses.stream(body).finalResponse() : responses.create(body));
      return output.map((item) => item.name ?? item.content[0].text).join("");
    },
  },
  chat: {
    says: (content, names) => [
      {
        role: "assistant",
        content,
        tool_calls: names.map((name) => ({
          id: `t${ids++}`,
          type: "function",
          function: { name, arguments: "{}" },
        })),
      },
    ],
    async ask(url, stream) {
      const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey: "none" }).chat;
      const body = {
        model: "gpt-5",
        messages: history,
        tools: [{ type: "function", function: { name: "own", parameters } }],
      };
      const { choices } = await (stream
        ? completions.stream(body).finalChatCompletion()
        : completions.create(body));
      return (
        choices[0].message.content + choices[0].message.tool_calls.map((call) => call.function.name).join("")
      );
    },
  },
};

/** For each API: the body of a client with a tool `own`, and what the client adds to its list after a reply. */
const CLIENTS = {
  messages: {
    path: "/v1/messages",
    body: (messages) => ({ max_tokens: 99, messages, tools: [{ name: "own", input_schema: parameters }] }),
    answer: ({ content }) => [
      { role: "assistant", content },
      { role: "user", content: [{ type: "tool_result", tool_use_id: content.at(-1).id, content: "Ran." }] },
    ],
  },
  responses: {
    path: "/v1/responses",
    body: (input) => ({ input, tools: [{ type: "function", name: "own", parameters, strict: false }] }),
    answer: ({ output }) => [
      ...output,
      { type: "function_call_output", call_id: output.at(-1).call_id, output: "Ran." },
    ],
  },
  chat: {
    path: "/v1/chat/completions",
    body: (messages) => ({ messages, tools: [{ type: "function", function: { name: "own", parameters } }] }),
    answer: ({ choices: [{ message }] }) => [
      message,
      { role: "tool", tool_call_id: message.tool_calls?.[0].id, content: "Ran." },
    ],
  },
};

describe.each(Object.entries(APIS))("the engine's tools on %s", (_name, api) => {
  it.each([false, true])("are run unseen by the client (streamed: %s)", async (stream) => {
    const replies = [api.says("Let me look. ", ["recall"]), api.says("It is 4471. ", ["recall", "own"])];
    const provider = await startStrictProvider({ answer: () => replies.shift() });
    onTestFinished(() => provider.close());
    const { url, log } = await proxyTo(provider.origin, { engine, budget: 2_000 });
    expect(await api.ask(url, stream)).toBe("Let me look. It is 4471. own");
    expect(
      provider.requests.map(({ text, refusals }) => [text.includes("The code is 4471."), refusals]),
    ).toEqual([
      [false, []],
      [true, []],
    ]);
    expect(log).toEqual([]);
  });
});

it.each([
  ["messages", "claude-opus-5-5"],
  ["responses", "gpt-5"],
  ["chat", "gpt-5"],
])("answers a call of the engine's tool beside the client's own, on %s", async (name, model) => {
  const thought = () => (name === "messages" ? [{ type: "thinking", thinking: "Hm." }] : []);
  const replies = [["recall", "own"], ["own"], []].map((names) => [
    ...thought(),
    ...APIS[name].says("So. ", names),
  ]);
  const provider = await startStrictProvider({ answer: () => replies.shift() });
  onTestFinished(() => provider.close());
  const { url } = await proxyTo(provider.origin, { engine, budget: 2_000 });
  const client = CLIENTS[name];
  const list = [...history];
  while (replies.length > 0) {
    const body = JSON.stringify({ model, ...client.body(list) });
    const { text, status } = await send(url, client.path, body);
    expect([status, text.includes("recall")]).toEqual([200, false]);
    list.push(...client.answer(JSON.parse(text)));
  }
  expect(provider.requests.map(({ text }) => text.includes("The code is 4471."))).toEqual([
    false,
    true,
    false,
  ]);
});

it("makes room for the answer to a call beside the client's own, however full the prompt is", async () => {
  const provider = await startStrictProvider({ answer: () => APIS.chat.says("So. ", ["recall", "own"]) });
  onTestFinished(() => provider.close());
  const { url } = await proxyTo(provider.origin, { engine, budget: 2_000 });
  const list = [...history];
  for (let round = 0; round < 70; round++) {
    const body = JSON.stringify({ model: "gpt-5", ...CLIENTS.chat.body(list) });
    list.push(...CLIENTS.chat.answer(JSON.parse((await send(url, CLIENTS.chat.path, body)).text)));
  }
  const unanswered = provider.requests.slice(1).filter(({ text }) => !text.includes("The code is 4471."));
  expect(unanswered.length).toBe(0);
});

it.each([[[]], [undefined]])(
  "runs the engine's tool when a Responses stream ends with output %j",
  async (output) => {
    const items = [APIS.responses.says("", ["recall"])[1], APIS.responses.says("It is 4471.", [])[0]];
    const { origin, requests } = await recorder((_seen, response) => {
      const item = items.shift();
      const events = [
        ...["added", "done"].map((stage) => ({
          type: `response.output_item.${stage}`,
          output_index: 0,
          item,
        })),
        { type: "response.completed", response: { id: "r", output } },
      ];
      response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
    });
    const { url } = await proxyTo(origin, { engine, budget: 2_000 });
    const body = JSON.stringify({ model: "gpt-5", stream: true, ...CLIENTS.responses.body(history) });
    const { text } = await send(url, "/v1/responses", body);
    expect(String(requests[1].bytes)).toContain("The code is 4471.");
    expect(text).toContain("It is 4471.");
    expect(text).not.toContain("recall");
  },
);

describe.each(Object.keys(CLIENTS))("a 200 reply on %s that cannot be read", (name) => {
  const odd = { content: 7, output: [null], choices: [{ message: { role: "assistant", tool_calls: 7 } }] };
  const oddEvent = 'data: {"type":"message_delta","choices":[null]}\n\n';
  it.each([false, true])("is passed on, and asked for once (streamed: %s)", async (stream) => {
    let reply;
    const { origin, requests } = await recorder((_seen, response) =>
      response.writeHead(200, reply.headers).end(reply.text),
    );
    const { url } = await proxyTo(origin, { engine, budget: 2_000 });
    const replies = ["", "<html>Busy</html>", "{}", "null", JSON.stringify(odd), oddEvent].map((text) => ({
      text,
    }));
    for (reply of [...replies, { text: "packed", headers: { "content-encoding": "unheard-of" } }]) {
      const body = JSON.stringify({ model: "gpt-5", stream, ...CLIENTS[name].body(history) });
      const answer = await send(url, CLIENTS[name].path, body);
      expect([answer.status, answer.text]).toEqual([200, reply.text]);
      expect(requests.splice(0)).toHaveLength(1);
    }
  });
});

it.each([
  [true, ": thinking\n\n"],
  [false, "\n"],
])("passes keep-alives on while the model thinks (streamed: %s)", async (stream, keepAlive) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const { origin, requests } = await recorder((_seen, response) => response.write(keepAlive));
  const { url } = await proxyTo(origin, { engine, budget: 2_000 });
  const clock = setInterval(() => requests.length > 0 && vi.advanceTimersByTime(1_000), 10);
  onTestFinished(() => clearInterval(clock));
  const body = JSON.stringify({ model: "gpt-5", stream, ...CLIENTS.chat.body(history) });
  const response = await fetch(url + CLIENTS.chat.path, { method: "POST", body });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  expect((await reader.read()).value).toBe(keepAlive);
  await reader.cancel();
});

const { countText } = createO200kCounter();
const tools = [{ type: "function", function: { name: "own", parameters } }];
const bodyOf = ({ bytes }) => JSON.parse(String(bytes));

/** A Chat Completions server that plays `step(body, index, response)`, and a client of a proxy before it. */
async function chatWith(step, tool = recall) {
  const { origin, requests } = await recorder((seen, response) => {
    const body = bodyOf(seen);
    const message = step(body, requests.length - 1, response);
    if (!message) return;
    const usage = { prompt_tokens: countText(JSON.stringify(body)), completion_tokens: 10 };
    const choice = { index: 0, finish_reason: message.tool_calls?.length ? "tool_calls" : "stop" };
    const delta = { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })) };
    response.end(
      body.stream
        ? `data: ${JSON.stringify({ id: "c", usage, choices: [{ ...choice, delta }] })}\n\ndata: [DONE]\n\n`
        : JSON.stringify({ usage, choices: [{ ...choice, message }] }),
    );
  });
  const withTool = windowEngine({ id: "with-tool", stages: [{ id: "tool", tools: [tool] }] });
  const { url, log, proxy } = await proxyTo(origin, { engine: withTool, budget: 2_000 });
  const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey: "none", maxRetries: 0 }).chat;
  function ask(stream, messages = history) {
    const body = { model: "gpt-5", messages, tools };
    return stream ? completions.stream(body).finalChatCompletion() : completions.create(body);
  }
  return { ask, requests, log, proxy };
}
const recalls = () => APIS.chat.says("Let me look. ", ["recall"])[0];
const done = { role: "assistant", content: "Done." };

describe.each([false, true])("the hidden steps (streamed: %s)", (stream) => {
  it("report the first one's input and the output of all", async () => {
    const { ask, requests, proxy } = await chatWith((_, index) => (index < 2 ? recalls() : done));
    const { usage } = await ask(stream);
    const inputs = requests.map(({ bytes }) => countText(String(bytes)));
    expect(usage).toEqual({ prompt_tokens: inputs[0], completion_tokens: 30 });
    await expect.poll(() => proxy.totals.billed).toBe(inputs[0] + inputs[1] + inputs[2]);
  });

  it("stay within the budget, and end though the model only ever recalls", async () => {
    const { ask, requests } = await chatWith(recalls, {
      ...recall,
      execute: async () => "鍵は箱の中。".repeat(900),
    });
    const [{ finish_reason: reason }] = (await ask(stream)).choices;
    expect(reason).toBe("stop");
    expect(bodyOf(requests.at(-1)).tools).toEqual(tools);
    const sizes = requests.map((seen) =>
      countText(
        bodyOf(seen)
          .messages.map(({ content }) => content)
          .join(""),
      ),
    );
    expect(Math.max(...sizes)).toBeGreaterThan(sizes[0]);
    expect(Math.max(...sizes)).toBeLessThan(2_000);
  });

  it("pass on a rate limit, and do not retry it", async () => {
    const { ask, requests } = await chatWith((_, index, response) =>
      index === 0 ? recalls() : void response.writeHead(429).end('{"error":{"message":"Slow down."}}'),
    );
    await expect(ask(stream)).rejects.toThrow("Slow down.");
    expect(requests).toHaveLength(2);
  });

  it("are not followed by the uncut request when an answer breaks off", async () => {
    const { ask, requests } = await chatWith((_, _index, response) => {
      response.write(" ", () => response.destroy());
    });
    await expect(ask(stream)).rejects.toMatchObject({ status: 502 });
    expect(requests).toHaveLength(1);
  });

  it("leave no warning of truncation while the tools are not yet offered", async () => {
    const wordy = { ...recall, description: "Recalls what was said. ".repeat(60) };
    const { ask, log, proxy } = await chatWith(() => done, wordy);
    await ask(stream, history.slice(-1));
    await expect.poll(() => proxy.totals.billed).toBeGreaterThan(0);
    expect(log).toEqual([]);
    expect(proxy.totals.sent).toBeLessThan(60);
  });
});

it.each([false, true])("goes on from the last step of a response (streamed: %s)", async (stream) => {
  const outputs = [APIS.responses.says("Let me look. ", ["recall"]), APIS.responses.says("4471.", [])];
  const { origin, requests } = await recorder((seen, response) => {
    const { tools: offered, stream: isStreamed } = bodyOf(seen);
    const reply = { id: `resp_${stream}_${requests.length}`, tools: offered, output: outputs.shift() ?? [] };
    const event = { type: "response.completed", response: reply };
    response.end(isStreamed ? `data: ${JSON.stringify(event)}\n\n` : JSON.stringify(reply));
  });
  const { url } = await proxyTo(origin, { engine, budget: 2_000 });
  const { responses } = new OpenAI({ baseURL: `${url}/v1`, apiKey: "none" });
  const own = [{ type: "function", name: "own", parameters, strict: false }];
  let reply = await responses.create({ model: "gpt-5", input: history, tools: own, stream });
  if (stream) for await (const event of reply) reply = event.response;
  expect(reply.tools).toEqual(own);
  await responses.create({ model: "gpt-5", input: "Thanks.", previous_response_id: reply.id });
  expect(bodyOf(requests[2]).previous_response_id).toBe(`resp_${stream}_2`);
});
