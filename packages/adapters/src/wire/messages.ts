import type { Anthropic } from "@anthropic-ai/sdk";
import {
  type AnthropicWriteOptions,
  bindsThinking,
  countCacheMarks,
  fromAnthropic,
  inTurnsFor,
  type Target,
  targetOf,
  toAnthropic,
} from "@ctxengine/formats";
import { opensWithAssistant } from "../bridge/list-reader.js";
import { mergeMessages, readMessageStream, spliceMessages } from "../streams/messages.js";
import type { Json } from "../streams/splice.js";
import type { Api } from "./api.js";

const TOOL_CHANGES_BETA = "mid-conversation-tool-changes";

function targetFor(model: string): Target {
  return targetOf(model) === "bedrock" ? "bedrock" : "anthropic";
}

/** With thinking on, the reply whose calls are answered must have its own, which may have been too long to keep. */
function lacksItsThinking({ model, thinking, messages }: Anthropic.MessageCreateParams): boolean {
  if (thinking?.type !== "enabled" || bindsThinking(model)) return false;
  // The API joins replies that follow one another.
  const end = messages.findLastIndex(({ role }) => role === "assistant") + 1;
  const start = messages.findLastIndex(({ role }, index) => index < end && role !== "assistant") + 1;
  const types = messages
    .slice(start, end)
    .flatMap(({ content }) => (Array.isArray(content) ? content.map(({ type }): string => type) : "text"))
    .filter((type) => type !== "compaction");
  return types.includes("tool_use") && !types[0]!.endsWith("thinking");
}

/** Adds blocks as a system message before the first reply to a user, where they stay until the next cut. */
function withSystemBlocks(messages: Json[], blocks: Json[]): Json[] {
  const reply = messages.findIndex(
    ({ role }, index) => index > 0 && role === "assistant" && messages[index - 1]!.role !== "assistant",
  );
  const place = reply < 0 ? messages.length : reply;
  const before = messages[place - 1]!;
  if (before.role !== "system" || before.clear_at === "next_user_message")
    return messages.toSpliced(place, 0, { role: "system", content: blocks });
  const own = typeof before.content === "string" ? [{ type: "text", text: before.content }] : before.content;
  return messages.with(place - 1, { ...before, content: [...(own ?? []), ...blocks] });
}

/** `cache` is for cache breakpoints of ours. */
export function messagesApiWith(
  cache: AnthropicWriteOptions["cache"],
): Api<Anthropic.MessageCreateParams, Anthropic.Message, Anthropic.RawMessageStreamEvent> {
  return {
    path: /\/messages$/,
    read: fromAnthropic,
    opensReply: opensWithAssistant,
    serverHistory: (body) => ("thread" in body && body.thread ? "thread" : undefined),
    callOf(body) {
      const { messages: _none, ...system } = fromAnthropic([], body.system);
      const tools = (body.tools ?? []).map((tool) => ({
        ...("input_schema" in tool
          ? { name: tool.name, description: tool.description, parameters: tool.input_schema }
          : {
              name: "name" in tool ? tool.name : tool.type,
              parameters: { ...tool, cache_control: undefined },
            }),
        ...("defer_loading" in tool && tool.defer_loading && { deferred: true }),
      }));
      const format = body.output_config?.format;
      return {
        shape: messagesApi,
        items: body.messages,
        system,
        tools: format ? [...tools, { name: "response_format", parameters: format }] : tools,
        model: body.model,
        target: targetFor(body.model),
        maxOutputTokens: body.max_tokens,
        rewrites: Boolean(cache),
      };
    },
    withPrompt(body, outgoing) {
      const cacheMarks = countCacheMarks([body, body.tools]);
      const fitted = {
        ...body,
        ...toAnthropic<Anthropic.MessageParam>(inTurnsFor(body.model, outgoing), {
          target: targetFor(body.model),
          cache,
          cacheMarks,
          cacheControl: body.cache_control,
        }),
      };
      return lacksItsThinking(fitted) ? { ...fitted, thinking: { type: "disabled" } } : fitted;
    },
    withOutputCap(body, tokens) {
      const { thinking } = body;
      // The API wants the thinking's budget to be under the cap.
      if (thinking?.type !== "enabled" || thinking.budget_tokens < tokens)
        return { ...body, max_tokens: tokens };
      return { ...body, max_tokens: tokens, thinking: { ...thinking, budget_tokens: tokens - 1 } };
    },
    outcomeOf: ({ content, usage, stop_reason: stopReason }) => ({
      reply: [{ role: "assistant", content }],
      usage,
      stopReason,
    }),
    readStream: readMessageStream,
    withTools(body, added, betas) {
      const tools = added.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: parameters,
      }));
      if (!betas.includes(TOOL_CHANGES_BETA)) return { ...body, tools: [...body.tools, ...tools] };
      // A deferred tool is outside the cached prefix of tools and system prompt.
      const additions = tools.map(({ name }) => ({
        type: "tool_addition",
        tool: { type: "tool_reference", name },
      }));
      return {
        ...body,
        tools: [...body.tools, ...tools.map((tool) => ({ ...tool, defer_loading: true }))],
        messages: withSystemBlocks(body.messages, additions),
      };
    },
    noCalls: { tool_choice: { type: "none" } },
    merge: mergeMessages,
    splice: spliceMessages,
  };
}

export const messagesApi = messagesApiWith(false);
