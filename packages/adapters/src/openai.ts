import { ContextError, type Session } from "@ctxengine/core";
import {
  fromOpenAIChat,
  fromOpenAIResponses,
  targetOf,
  toOpenAIChat,
  toOpenAIResponses,
} from "@ctxengine/formats";
import type { Llm, ToolDefinition } from "@ctxengine/plugin-sdk";
import type { OpenAI } from "openai";
import { outputCap } from "./bridge/bridge.js";
import { type EngineToolRunner, engineToolRunner } from "./bridge/engine-tools.js";
import { type ListShape, opensRun, opensWithAssistant } from "./bridge/list-reader.js";
import { originalOf, splitCompletion, stopReasonOf } from "./bridge/llm.js";
import { type Endpoint, patchedClient, type Resource, routeThrough } from "./clients/endpoint.js";
import { readChatStream, readResponsesStream } from "./streams/openai.js";

/** The official client of any installed version, or its Azure variant. */
interface OpenAIClient {
  chat: { completions: Resource };
  responses: Resource;
  withOptions(options: object): this;
}

const chatShape: ListShape = { read: fromOpenAIChat, opensReply: opensWithAssistant };
const responsesShape: ListShape = { read: fromOpenAIResponses, opensReply: opensRun };

function schemaAsTool(format: { type: string } | undefined): ToolDefinition[] {
  return format?.type === "json_schema" ? [{ name: "response_format", parameters: format }] : [];
}

/** OpenAI's reasoning models refuse `max_tokens`, and some compatible servers know only that. */
function capField(model: string): "max_tokens" | "max_completion_tokens" {
  return targetOf(model) === "openai" ? "max_completion_tokens" : "max_tokens";
}

const chat: Endpoint<OpenAI.ChatCompletionCreateParams, OpenAI.ChatCompletion, OpenAI.ChatCompletionChunk> = {
  callOf(body) {
    const tools = (body.tools ?? []).map((tool) => (tool.type === "function" ? tool.function : tool.custom));
    return {
      shape: chatShape,
      items: [...body.messages],
      tools: [...tools, ...(body.functions ?? []), ...schemaAsTool(body.response_format)],
      model: body.model,
    };
  },
  bodyFor(outgoing, body) {
    const field =
      (["max_completion_tokens", "max_tokens"] as const).find((name) => body[name]) ?? capField(body.model);
    return {
      ...body,
      messages: toOpenAIChat(outgoing, { target: targetOf(body.model) }),
      [field]: outputCap(body[field], outgoing),
    };
  },
  outcomeOf: ({ choices, usage }) => ({ reply: choices?.slice(0, 1).map((choice) => choice.message), usage }),
  readStream: readChatStream,
};

const responses: Endpoint<
  OpenAI.Responses.ResponseCreateParams,
  OpenAI.Responses.Response,
  OpenAI.Responses.ResponseStreamEvent
> = {
  callOf(body) {
    if (body.previous_response_id || body.conversation) {
      throw new ContextError(
        "CONFIG_INVALID",
        "With previous_response_id or conversation the server holds the history, and no engine can shape it. Send the items in input instead.",
      );
    }
    const { input = [], instructions, model } = body;
    const items = typeof input === "string" ? [{ role: "user", content: input }] : [...input];
    const tools = (body.tools ?? []).map((tool) =>
      tool.type === "function"
        ? { name: tool.name, description: tool.description ?? undefined, parameters: tool.parameters }
        : { name: tool.type, parameters: tool },
    );
    // As the first system message, `instructions` is counted and extended like any other.
    if (instructions) items.unshift({ role: "system", content: instructions });
    return { shape: responsesShape, items, tools: [...tools, ...schemaAsTool(body.text?.format)], model };
  },
  bodyFor(outgoing, body) {
    const input = toOpenAIResponses<OpenAI.Responses.EasyInputMessage>(outgoing);
    const instructions = body.instructions && (input.shift()!.content as string);
    return { ...body, instructions, input, max_output_tokens: outputCap(body.max_output_tokens, outgoing) };
  },
  outcomeOf: ({ output, usage }) => ({ reply: output, usage }),
  readStream: readResponsesStream,
};

/** A copy of the client whose Chat Completions and Responses prompts are assembled by the session's engine. */
export function withContext<Client extends OpenAIClient>(client: Client, session: Session): Client {
  return patchedClient(client, (copy) => {
    routeThrough(session, copy.chat.completions, chat);
    routeThrough(session, copy.responses, responses);
  });
}

export interface ContextTools extends EngineToolRunner {
  /** For the `tools` of a Chat Completions request. */
  chat: OpenAI.ChatCompletionFunctionTool[];
  /** For the `tools` of a Responses request. */
  responses: OpenAI.Responses.FunctionTool[];
}

/** The engine's tools, to offer beside your own. */
export async function contextTools(session: Session): Promise<ContextTools> {
  const tools = (await session.tools()) as {
    name: string;
    description: string;
    parameters: OpenAI.FunctionParameters;
  }[];
  return {
    ...engineToolRunner(session, tools),
    chat: tools.map((tool) => ({ type: "function", function: tool })),
    responses: tools.map((tool) => ({ type: "function", ...tool, strict: false })),
  };
}

/** One of the client's models as the host's `llm`, through Chat Completions unless `api` says otherwise. */
export function llmFrom(client: OpenAIClient, options: { model: string; api?: "chat" | "responses" }): Llm {
  const plain = originalOf(client) as OpenAI;
  return {
    async complete(params) {
      const { model = options.model, maxTokens, temperature, signal } = params;
      const { system, turns } = splitCompletion(params);
      if (options.api === "responses") {
        const reply = await plain.responses.create(
          {
            model,
            instructions: system,
            input: turns,
            max_output_tokens: maxTokens,
            temperature,
            store: false,
          },
          { signal },
        );
        const usage = { inputTokens: reply.usage?.input_tokens, outputTokens: reply.usage?.output_tokens };
        return { text: reply.output_text, model, usage, stopReason: stopReasonOf(reply.status) };
      }
      const messages = system ? [{ role: "system" as const, content: system }, ...turns] : turns;
      const reply = await plain.chat.completions.create(
        { model, messages, [capField(model)]: maxTokens, temperature },
        { signal },
      );
      const [choice] = reply.choices;
      const usage = { inputTokens: reply.usage?.prompt_tokens, outputTokens: reply.usage?.completion_tokens };
      return {
        text: choice?.message.content ?? "",
        model,
        usage,
        stopReason: stopReasonOf(choice?.finish_reason),
      };
    },
  };
}
