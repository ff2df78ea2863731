import { Anthropic } from "@anthropic-ai/sdk";
import * as anthropic from "@ctxengine/adapters/anthropic";
import * as openai from "@ctxengine/adapters/openai";
import type { Prompt } from "@ctxengine/core";
import { fromAnthropic, fromOpenAIChat, targetOf, toAnthropic, toOpenAIChat } from "@ctxengine/formats";
import type { Llm, Message, ToolDefinition } from "@ctxengine/plugin-sdk";
import { OpenAI } from "openai";
import { type ChatOptions, outputTokensOf } from "./options.js";

export interface AskOptions {
  tools: readonly ToolDefinition[];
  signal: AbortSignal;
  onText: (text: string) => void;
}

export interface Answer {
  reply: Message;
  /** The host corrects its count from this. */
  usage: unknown;
  cutOff: boolean;
}

export interface ChatModel {
  llm: Llm;
  ask(prompt: Prompt, options: AskOptions): Promise<Answer>;
}

/** A provider's own key goes to that provider alone. */
const KEY_VARIABLES = new Map([
  ["api.openai.com", "OPENAI_API_KEY"],
  ["api.anthropic.com", "ANTHROPIC_API_KEY"],
]);

function apiKeyOf({ url, keyEnv }: ChatOptions): string {
  const variable = keyEnv ?? KEY_VARIABLES.get(new URL(url).host);
  // Local servers need no key, but the clients do.
  if (variable === undefined) return "none";
  const key = process.env[variable];
  if (!key) throw new Error(`The environment variable ${variable} holds no API key`);
  return key;
}

function openAiModel(options: ChatOptions): ChatModel {
  const { model } = options;
  const client = new OpenAI({
    baseURL: options.url,
    apiKey: apiKeyOf(options),
    organization: null,
    project: null,
  });
  const target = targetOf(model);
  return {
    llm: openai.llmFrom(client, { model }),
    async ask(prompt, { tools, signal, onText }) {
      const functions = tools.map((tool) => ({
        type: "function" as const,
        function: tool as OpenAI.FunctionDefinition,
      }));
      const stream = client.chat.completions.stream(
        {
          model,
          messages: toOpenAIChat(prompt, { target }),
          ...(tools.length > 0 && { tools: functions }),
          [target === "openai" ? "max_completion_tokens" : "max_tokens"]:
            prompt.maxOutputTokens ?? outputTokensOf(options),
          stream_options: { include_usage: true },
        },
        { signal },
      );
      const { choices, usage } = await stream.on("content", (text) => onText(text)).finalChatCompletion();
      if (!choices[0]) throw new Error("The server sent no reply");
      // The client adds fields of its own, which strict servers refuse.
      const { role, content, tool_calls: calls } = choices[0].message;
      const [reply] = fromOpenAIChat([
        { role, content, ...(calls?.length && { tool_calls: calls }) },
      ]).messages;
      return { reply: reply!, usage, cutOff: choices[0].finish_reason === "length" };
    },
  };
}

function anthropicModel(options: ChatOptions): ChatModel {
  const { model } = options;
  // This client adds the version to the address itself.
  const baseURL = options.url.replace(/\/v1\/?$/, "");
  const client = new Anthropic({ baseURL, apiKey: apiKeyOf(options), authToken: null });
  return {
    llm: anthropic.llmFrom(client, { model }),
    async ask(prompt, { tools, signal, onText }) {
      const definitions = tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: parameters as Anthropic.Tool.InputSchema,
      }));
      const stream = client.messages.stream(
        {
          model,
          ...toAnthropic<Anthropic.MessageParam>(prompt, { cache: true }),
          ...(tools.length > 0 && { tools: definitions }),
          max_tokens: prompt.maxOutputTokens ?? outputTokensOf(options),
        },
        { signal },
      );
      const {
        role,
        content,
        usage,
        stop_reason: reason,
      } = await stream.on("text", (text) => onText(text)).finalMessage();
      return {
        reply: fromAnthropic([{ role, content }]).messages[0]!,
        usage,
        cutOff: reason === "max_tokens",
      };
    },
  };
}

export function connect(options: ChatOptions): ChatModel {
  const api = options.api ?? (new URL(options.url).host === "api.anthropic.com" ? "anthropic" : "openai");
  return api === "anthropic" ? anthropicModel(options) : openAiModel(options);
}
