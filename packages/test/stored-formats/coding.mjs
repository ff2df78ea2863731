// The coding sessions of the fixtures: one of an app, and one that a client sent through the proxy.
// Fixtures of past releases depend on these facts: add to them, and change none.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createContextHost } from "@ctxengine/core";
import workingSet from "@ctxengine/engine-working-set";
import { createProxy } from "@ctxengine/proxy";

export const CODING_BUDGET = 4_000;
export const ROUNDS = 24;
export const TASK = "Rename retryLimit to maxAttempts in every queue.";
export const pathOf = (round) => `src/queue${round}.ts`;

function fileOf(round) {
  const lines = Array.from({ length: 24 }, (_, line) => `export const queue${round}Limit${line} = ${line};`);
  return lines.map((text, line) => `${line + 1}\t${text}`).join("\n");
}

export function codingHost(store, options) {
  return createContextHost({
    engine: workingSet,
    tokenBudget: CODING_BUDGET,
    store,
    strict: true,
    ...options,
  });
}

export function roundOf(round) {
  const call = {
    type: "toolCall",
    id: `read_${round}`,
    name: "Read",
    arguments: { file_path: pathOf(round) },
  };
  return [
    { id: `r${round}-call`, role: "assistant", content: [call] },
    { id: `r${round}-result`, role: "toolResult", toolCallId: call.id, content: fileOf(round) },
  ];
}

export const codingRequest = { id: "task", role: "user", content: TASK };

export async function code(session) {
  await session.turn(codingRequest, async () => {
    for (let round = 0; round < ROUNDS; round++) {
      await session.assemble();
      await session.append(roundOf(round));
    }
  });
}

const replyOf = (round) => [
  { type: "tool_use", id: `toolu_${round}`, name: "Read", input: { file_path: pathOf(round) } },
];

function requestAfter(rounds) {
  const messages = Array.from({ length: rounds }, (_, round) => [
    { role: "assistant", content: replyOf(round) },
    {
      role: "user",
      content: [{ type: "tool_result", tool_use_id: `toolu_${round}`, content: fileOf(round) }],
    },
  ]).flat();
  return {
    model: "claude-sonnet-4-5",
    max_tokens: 500,
    system: "You are a coding agent.",
    tools: [{ name: "Read", description: "Reads a file.", input_schema: { type: "object" } }],
    messages: [{ role: "user", content: TASK }, ...messages],
  };
}

/** A proxy on the store, before a provider. `send(n)` makes the request that follows n rounds, and gives what arrived. */
export async function proxyOn(store, logger = console) {
  let round;
  let received;
  const provider = createServer(async (request, response) => {
    received = await json(request);
    response.setHeader("content-type", "application/json");
    const reply = { id: `msg_${round}`, type: "message", role: "assistant", stop_reason: "tool_use" };
    response.end(JSON.stringify({ ...reply, model: received.model, content: replyOf(round) }));
  });
  await once(provider.listen(0, "127.0.0.1"), "listening");
  const proxy = createProxy({ store, logger, budget: CODING_BUDGET, keepDays: 36_500 });
  const { url } = await proxy.listen({ upstream: `http://127.0.0.1:${provider.address().port}` });
  return {
    async send(rounds) {
      round = rounds;
      const response = await fetch(`${url}/v1/messages`, {
        method: "POST",
        headers: { "x-api-key": "fixture", "x-claude-code-session-id": "fixture" },
        body: JSON.stringify(requestAfter(rounds)),
      });
      await response.text();
      return received;
    },
    async close() {
      await proxy.close();
      provider.close().closeAllConnections();
    },
  };
}
