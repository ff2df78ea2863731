import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import * as adapter7 from "@ctxengine/adapters/ai-sdk";
import * as ai7 from "ai";
import * as ai5 from "ai-5";
import * as anthropic5 from "ai-5-anthropic";
import * as openai5 from "ai-5-openai";
import * as ai6 from "ai-6";
import * as anthropic6 from "ai-6-anthropic";
import * as openai6 from "ai-6-openai";
// vitest.config.ts gives each of these copies its own `ai`.
import * as adapter5 from "@ctxengine/adapters/ai-sdk?ai-5";
import * as adapter6 from "@ctxengine/adapters/ai-sdk?ai-6";
import { CLAUDE, GPT } from "./agent.js";

globalThis.AI_SDK_LOG_WARNINGS = false;

function version(ai, adapter, providers) {
  function model(provider, api) {
    const settings = { baseURL: provider.url, apiKey: "none" };
    if (api === "messages") return providers.createAnthropic(settings)(CLAUDE);
    return providers.createOpenAI(settings)[api](GPT);
  }
  return { ai, adapter, model };
}

/** Each major version of `ai`, with the adapter on it and its own providers. */
export const AI = {
  5: version(ai5, adapter5, { ...anthropic5, ...openai5 }),
  6: version(ai6, adapter6, { ...anthropic6, ...openai6 }),
  7: version(ai7, adapter7, { createAnthropic, createOpenAI }),
};

/** What a run added to the conversation. */
export async function responseOf(result) {
  return (await result.responseMessages) ?? (await result.response).messages;
}
