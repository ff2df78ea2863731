import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import workingSet from "@ctxengine/engine-working-set";
import { AI } from "./ai-versions.js";
import { anthropicMessages, openAiChat, openAiResponses } from "./clients.js";
import { agentsDriver, aiSdkDriver, langChainDriver } from "./frameworks.js";

/** Each adapter on each API that its framework speaks. */
export const DRIVERS = {
  "OpenAI client on Chat Completions": openAiChat,
  "OpenAI client on Responses": openAiResponses,
  "Anthropic client": anthropicMessages,
  "AI SDK on Messages": aiSdkDriver("messages"),
  "AI SDK on Responses": aiSdkDriver("responses"),
  "AI SDK on Chat Completions": aiSdkDriver("chat"),
  "LangChain on Messages": langChainDriver("messages"),
  "LangChain on Responses": langChainDriver("responses"),
  "LangChain on Chat Completions": langChainDriver("chat"),
  "OpenAI Agents on Responses": agentsDriver("responses"),
  "OpenAI Agents on Chat Completions": agentsDriver("chat"),
  "AI SDK 5 on Messages": aiSdkDriver("messages", AI[5]),
  "AI SDK 6 on Chat Completions": aiSdkDriver("chat", AI[6]),
};

/** These hold the list themselves, so a test cannot save or shorten it. */
export const STATEFUL_DRIVERS = {
  "LangChain with a checkpointer": langChainDriver("chat", { checkpointer: true }),
};

export const ENGINES = {
  legacy: "legacy",
  "rolling-window": rollingWindow,
  summarizing,
  rag,
  "working-set": workingSet,
};
