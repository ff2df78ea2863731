import type { Anthropic } from "@anthropic-ai/sdk";
import type { Prompt } from "@ctxengine/core";
import {
  fromAnthropic,
  fromOpenAIChat,
  joinOpenAIChatDeltas,
  targetOf,
  toAnthropic,
  toOpenAIChat,
} from "@ctxengine/formats";
import type { Llm, Message, ToolDefinition } from "@ctxengine/plugin-sdk";
import type { OpenAI } from "openai";
import { connectTo } from "../host/model-client.js";
import type { Endpoint } from "../host/model-flags.js";

export interface ChatOptions extends Endpoint {
  window: number;
  maxOutput?: number;
  engine?: string;
  config?: string;
  session: string;
  store: string;
  system?: string;
  files?: string;
}

export function outputTokensOf({ maxOutput, window }: ChatOptions): number {
  return maxOutput ?? Math.min(4_096, Math.ceil(window / 4));
}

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

function openAiModel(client: OpenAI, llm: Llm, options: ChatOptions): ChatModel {
  const { model } = options;
  const target = targetOf(model);
  return {
    llm,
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
      // The client's own message has fields that strict servers refuse, and lacks reasoning that others want back.
      const deltas: unknown[] = [];
      stream.on("chunk", ({ choices }) => deltas.push(choices[0]?.delta ?? {}));
      const { choices, usage } = await stream.on("content", (text) => onText(text)).finalChatCompletion();
      if (!choices[0]) throw new Error("The server sent no reply");
      const [reply] = fromOpenAIChat([joinOpenAIChatDeltas(deltas)]).messages;
      return { reply: reply!, usage, cutOff: choices[0].finish_reason === "length" };
    },
  };
}

function anthropicModel(client: Anthropic, llm: Llm, options: ChatOptions): ChatModel {
  const { model } = options;
  return {
    llm,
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
      const { role, content, usage, stop_reason } = await stream
        .on("text", (text) => onText(text))
        .finalMessage();
      const [reply] = fromAnthropic([{ role, content }]).messages;
      return { reply: reply!, usage, cutOff: stop_reason === "max_tokens" };
    },
  };
}

export function connect(options: ChatOptions): ChatModel {
  const { api, client, llm } = connectTo(options);
  return api === "anthropic" ? anthropicModel(client, llm, options) : openAiModel(client, llm, options);
}
