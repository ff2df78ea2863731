import {
  countCacheMarks,
  fromOpenAIChat,
  fromOpenAIResponses,
  inTurnsFor,
  opensReplyItems,
  targetOf,
  toOpenAIChat,
  toOpenAIResponses,
} from "@ctxengine/formats";
import type { ToolDefinition } from "@ctxengine/plugin-sdk";
import type { OpenAI } from "openai";
import type { ModelCall } from "../bridge/bridge.js";
import { opensWithAssistant } from "../bridge/list-reader.js";
import { mergeChat, readChatStream, spliceChat } from "../streams/chat.js";
import {
  mergeResponses,
  readResponsesStream,
  resumeResponse,
  spliceResponses,
} from "../streams/responses.js";
import type { Json } from "../streams/splice.js";
import type { Api } from "./api.js";

function schemaAsTool(format: { type: string } | undefined): ToolDefinition[] {
  return format?.type === "json_schema" ? [{ name: "response_format", parameters: format }] : [];
}

/** OpenAI's reasoning models refuse `max_tokens`, and some compatible servers know only that. */
export function capField(model: string): "max_tokens" | "max_completion_tokens" {
  return targetOf(model) === "openai" ? "max_completion_tokens" : "max_tokens";
}

export const chatApi: Api<
  OpenAI.ChatCompletionCreateParams,
  OpenAI.ChatCompletion,
  OpenAI.ChatCompletionChunk
> = {
  path: /\/chat\/completions$/,
  read: fromOpenAIChat,
  opensReply: opensWithAssistant,
  callOf(body) {
    const tools = (body.tools ?? []).map((tool) =>
      tool.type === "function" ? tool.function : (tool.custom ?? { name: tool.type, parameters: tool }),
    );
    return {
      shape: chatApi,
      items: body.messages,
      tools: [...tools, ...(body.functions ?? []), ...schemaAsTool(body.response_format)],
      model: body.model,
      target: targetOf(body.model),
      maxOutputTokens: body.max_completion_tokens ?? body.max_tokens,
    };
  },
  withPrompt: (body, outgoing) => ({
    ...body,
    messages: toOpenAIChat(outgoing, {
      target: targetOf(body.model),
      cacheMarks: countCacheMarks(body.tools),
    }),
  }),
  withOutputCap(body, tokens) {
    const used = (["max_completion_tokens", "max_tokens"] as const).find((name) => body[name]);
    return { ...body, [used ?? capField(body.model)]: tokens };
  },
  outcomeOf: ({ choices, usage }) => ({
    reply: choices?.slice(0, 1).map((choice) => choice.message),
    usage,
    stopReason: choices?.[0]?.finish_reason,
  }),
  readStream: readChatStream,
  withTools: (body, tools) => ({
    ...body,
    tools: [...body.tools, ...tools.map((tool) => ({ type: "function", function: tool }))],
  }),
  merge: mergeChat,
  splice: spliceChat,
};

function responsesTools(tools: readonly OpenAI.Responses.Tool[]): ModelCall["tools"] {
  return tools.flatMap((tool) => {
    if (tool.type === "namespace") return responsesTools(tool.tools as OpenAI.Responses.Tool[]);
    const deferred = "defer_loading" in tool && tool.defer_loading && { deferred: true };
    if (tool.type !== "function")
      return [{ name: "name" in tool ? tool.name : tool.type, parameters: tool, ...deferred }];
    return [
      {
        name: tool.name,
        description: tool.description ?? undefined,
        parameters: tool.parameters,
        ...deferred,
      },
    ];
  });
}

function isToolList(item: Json | null): boolean {
  return item?.type === "additional_tools";
}

/** The tools that the input opens with, as Codex's does. Later lists are messages, and are counted as such. */
function openingTools(items: readonly Json[]): OpenAI.Responses.Tool[] {
  const end = items.findIndex((item) => item?.role !== "developer" && item?.role !== "system");
  return items
    .slice(0, end < 0 ? undefined : end)
    .filter(isToolList)
    .flatMap(({ tools }) => tools);
}

export const responsesApi: Api<
  OpenAI.Responses.ResponseCreateParams,
  OpenAI.Responses.Response,
  OpenAI.Responses.ResponseStreamEvent
> = {
  path: /\/responses$/,
  read: fromOpenAIResponses,
  opensReply: opensReplyItems,
  serverHistory: (body) => (["previous_response_id", "conversation"] as const).find((field) => body[field]),
  callOf(body) {
    const { input = [], instructions, model } = body;
    const items = typeof input === "string" ? [{ role: "user", content: input }] : input;
    return {
      shape: responsesApi,
      // As the first system message, `instructions` is counted and extended like any other.
      items: instructions ? [{ role: "system", content: instructions }, ...items] : items,
      tools: [
        ...responsesTools([...(body.tools ?? []), ...openingTools(items)]),
        ...schemaAsTool(body.text?.format),
      ],
      model,
      target: "openai-responses",
      maxOutputTokens: body.max_output_tokens,
    };
  },
  withPrompt(body, outgoing) {
    const input = toOpenAIResponses<OpenAI.Responses.EasyInputMessage>(inTurnsFor(body.model, outgoing));
    const instructions = body.instructions && (input.shift()!.content as string);
    if (targetOf(body.model) === "openai") return { ...body, instructions, input };
    // llama.cpp refuses a reply that has no type.
    const typed = input.map((item) =>
      item.role === "assistant" ? { type: "message" as const, ...item } : item,
    );
    return { ...body, instructions, input: typed };
  },
  withOutputCap: (body, tokens) => ({ ...body, max_output_tokens: tokens }),
  outcomeOf: ({ output, usage, incomplete_details: why }) => ({
    reply: output,
    usage,
    stopReason: why?.reason,
  }),
  readStream: readResponsesStream,
  withTools(body, added) {
    const tools = added.map((tool) => ({ type: "function", ...tool, strict: false }));
    const input: Json[] = body.input;
    // Only a request that lists tools in its input shows that its server knows such items.
    if (!input.some(isToolList)) return { ...body, tools: [...(body.tools ?? []), ...tools] };
    // Before the first reply, it follows the cached opening and stays in one place until the next cut.
    const place = input.findIndex(
      (item, index) =>
        item.type === "compaction_trigger" || (index > 0 && opensReplyItems(item, input[index - 1]!)),
    );
    const item = { type: "additional_tools", role: "developer", tools };
    return { ...body, input: input.toSpliced(place < 0 ? input.length : place, 0, item) };
  },
  merge: mergeResponses,
  splice: spliceResponses,
  resume: resumeResponse,
};
