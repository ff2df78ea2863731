import * as anthropic from "@ctxengine/adapters/anthropic";
import { mapText, windowEngine } from "@ctxengine/plugin-sdk";
import { CLAUDE } from "@ctxengine/test/drivers/agent";
import {
  anthropicClient,
  anthropicMessages,
  openAiChat,
  openAiResponses,
} from "@ctxengine/test/drivers/clients";
import { agentsDriver, aiSdkDriver, langChainDriver } from "@ctxengine/test/drivers/frameworks";
import { expect, it } from "vitest";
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
