import { fileURLToPath } from "node:url";
import Anthropic from "@anthropic-ai/sdk";
import { withContext } from "@ctxengine/adapters/openai";
import { createContextHost } from "@ctxengine/core";
import { LACKS_LLAMA, startServer } from "@ctxengine/test/llama-server";
import { LONG } from "@ctxengine/test/long";
import OpenAI from "openai";
import { expect, it } from "vitest";
import { longChat, proxyTo } from "./support.js";

const TEMPLATE = fileURLToPath(new URL("strict-template.jinja", import.meta.url));
const clientOf = (origin) => new OpenAI({ baseURL: `${origin}/v1`, apiKey: "none", maxRetries: 0 });
const ask = (client, messages) => client.chat.completions.create({ model: "local", messages, max_tokens: 2 });

/** The model is too small to call tools, so its calls are scripted, and it is asked after each. */
async function converse(client) {
  const messages = [{ role: "system", content: "You track parcels." }];
  for (let turn = 0; turn < (LONG ? 14 : 8); turn++) {
    messages.push({ role: "user", content: `Where are the parcels of order ${turn}?` });
    for (const id of [`a${turn}`, `b${turn}`]) {
      messages.push(
        {
          role: "assistant",
          tool_calls: [{ id, type: "function", function: { name: "track", arguments: `{"id":"${id}"}` } }],
        },
        { role: "tool", tool_call_id: id, content: "The parcel has left the depot. ".repeat(12) },
      );
      await ask(client, messages);
    }
    messages.push({ role: "assistant", content: "They are on their way." });
  }
}

it.skipIf(LACKS_LLAMA)("serves a long chat with tools from llama.cpp with a strict template", async () => {
  const origin = await startServer(768, "--jinja", "--chat-template-file", TEMPLATE);
  const twice = [
    { role: "user", content: "One" },
    { role: "user", content: "Two" },
  ];
  await expect(ask(clientOf(origin), twice)).rejects.toThrow("must take turns");

  const cuts = { adapter: 0, proxy: 0 };
  const counting = (name) => (event) => {
    if (event.type === "compaction" && event.status === "applied") cuts[name]++;
  };
  const host = createContextHost({ tokenBudget: 600, onEvent: counting("adapter") });
  await converse(withContext(clientOf(origin), await host.session("chat")));
  await host.dispose();
  // The proxy is told nothing of the window, and learns it from the server's first refusal.
  const { url, log } = await proxyTo(origin, { onEvent: counting("proxy") });
  await converse(clientOf(url));
  expect(log).toEqual([expect.stringContaining("is not known")]);
  expect(Math.min(cuts.adapter, cuts.proxy)).toBeGreaterThanOrEqual(LONG ? 4 : 2);

  // The server's other two APIs go through the same template.
  const small = await proxyTo(origin, { budget: 600 });
  const input = [...longChat(6), { role: "user", content: "And now?" }];
  const { responses } = clientOf(small.url);
  const { messages } = new Anthropic({ baseURL: small.url, apiKey: "none", maxRetries: 0 });
  const replies = [
    await responses.create({ model: "local", input, max_output_tokens: 2 }),
    await messages.create({ model: "local", messages: input, max_tokens: 2 }),
  ];
  expect(replies.map(({ usage }) => usage.output_tokens > 0)).toEqual([true, true]);
});
