import * as anthropic from "@ctxengine/adapters/anthropic";
import { mapText, windowEngine } from "@ctxengine/plugin-sdk";
import { expect, it } from "vitest";
import { CLAUDE } from "./drivers/agent.js";
import { anthropicClient, anthropicMessages, openAiChat, openAiResponses } from "./drivers/clients.js";
import { agentsDriver, aiSdkDriver, langChainDriver } from "./drivers/frameworks.js";
import { setUp, textsOf } from "./fixtures.js";

const rewrite = (message) => mapText(message, (text) => text.replaceAll("hunter2", "hidden"));
const engine = windowEngine({ id: "redact", stages: [{ id: "redact", rewrite }] });

it.each([
  ["OpenAI chat", openAiChat],
  ["OpenAI Responses", openAiResponses],
  ["Anthropic", anthropicMessages],
  ["AI SDK", aiSdkDriver("messages")],
  ["LangChain", langChainDriver("chat")],
  ["OpenAI Agents", agentsDriver("responses")],
])("%s sends only what rewrite returns", async (_, driver) => {
  const { provider, session } = await setUp({ engine });
  const agent = await driver.agent({ provider, session, lookup: () => "The password is hunter2" });
  expect(await agent.say("Turn 1: look up a")).toBe("Found: The password is hidden");
  expect(await agent.say("Turn 2: say hunter2")).toBe("hidden");
  await agent.say("Turn 3: look up b and c");
  expect(JSON.stringify(provider.requests)).not.toContain("hunter2");
  expect(provider.refusals).toEqual([]);
  expect(await textsOf(session)).toContain("Turn 2: say hunter2");
});

it("a client refuses a route that would carry messages round the session", async () => {
  const { provider, session } = await setUp({ engine });
  const client = anthropic.withContext(anthropicClient(provider), session);
  const messages = [{ role: "user", content: "hunter2" }];
  await expect(client.messages.countTokens({ model: CLAUDE, messages })).rejects.toThrow(/was not sent/);
});
