import type { Anthropic } from "@anthropic-ai/sdk";
import type { Session } from "@ctxengine/core";
import { type AnthropicWriteOptions, fromAnthropic, targetOf, toAnthropic } from "@ctxengine/formats";
import type { Llm, ToolDefinition } from "@ctxengine/plugin-sdk";
import { outputCap } from "./bridge/bridge.js";
import { type EngineToolRunner, engineToolRunner } from "./bridge/engine-tools.js";
import { type ListShape, opensWithAssistant } from "./bridge/list-reader.js";
import { originalOf, splitCompletion, stopReasonOf } from "./bridge/llm.js";
import { type Endpoint, patchedClient, type Resource, routeThrough } from "./clients/endpoint.js";
import { readMessageStream } from "./streams/anthropic.js";

/** Anthropic's own client, or that for Bedrock, Vertex or Foundry. */
interface MessagesClient {
  messages: Resource;
  beta?: { messages: Resource };
  withOptions(options: object): this;
}

export type ContextOptions = Pick<AnthropicWriteOptions, "cache">;

const shape: ListShape = { read: fromAnthropic, opensReply: opensWithAssistant };
/** The API needs a cap, and the host may give none. */
const DEFAULT_SUMMARY_TOKENS = 4_096;

function messagesEndpoint({
  cache,
}: ContextOptions): Endpoint<
  Anthropic.MessageCreateParams,
  Anthropic.Message,
  Anthropic.RawMessageStreamEvent
> {
  return {
    callOf(body) {
      const { messages: _none, ...system } = fromAnthropic([], body.system);
      const tools: ToolDefinition[] = (body.tools ?? []).map((tool) =>
        "input_schema" in tool
          ? { name: tool.name, description: tool.description, parameters: tool.input_schema }
          : { name: tool.type, parameters: tool },
      );
      const format = body.output_config?.format;
      if (format) tools.push({ name: "response_format", parameters: { ...format } });
      return { shape, items: [...body.messages], system, tools, model: body.model };
    },
    bodyFor(outgoing, body) {
      // A request may have four breakpoints, so a caller who places any places them all.
      const callerCaches = [body, ...(body.tools ?? [])].some((holder) => holder.cache_control);
      const target = targetOf(body.model) === "bedrock" ? "bedrock" : "anthropic";
      const prompt = toAnthropic<Anthropic.MessageParam>(outgoing, { target, cache: !callerCaches && cache });
      return { ...body, ...prompt, max_tokens: outputCap(body.max_tokens, outgoing)! };
    },
    outcomeOf: ({ content, usage }) => ({ reply: [{ role: "assistant", content }], usage }),
    readStream: readMessageStream,
  };
}

/** A copy of the client whose Messages prompts are assembled by the session's engine. */
export function withContext<Client extends MessagesClient>(
  client: Client,
  session: Session,
  options: ContextOptions = {},
): Client {
  const endpoint = messagesEndpoint(options);
  return patchedClient(client, (copy) => {
    routeThrough(session, copy.messages, endpoint);
    if (copy.beta) routeThrough(session, copy.beta.messages, endpoint);
  });
}

export interface ContextTools extends EngineToolRunner {
  /** For a request's `tools`. */
  definitions: Anthropic.Tool[];
}

/** The engine's tools, to offer beside your own. */
export async function contextTools(session: Session): Promise<ContextTools> {
  const tools = await session.tools();
  const definitions = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: parameters as Anthropic.Tool.InputSchema,
  }));
  return { ...engineToolRunner(session, tools), definitions };
}

/** One of the client's models as the host's `llm`, which engines summarize with. */
export function llmFrom(client: MessagesClient, options: { model: string }): Llm {
  return {
    async complete(params) {
      const { model = options.model, maxTokens = DEFAULT_SUMMARY_TOKENS, signal } = params;
      const { system, turns } = splitCompletion(params);
      const reply = await (originalOf(client) as Anthropic).messages.create(
        { model, system, messages: turns, max_tokens: maxTokens },
        { signal },
      );
      return {
        text: reply.content.map((block) => (block.type === "text" ? block.text : "")).join(""),
        model,
        usage: { inputTokens: reply.usage.input_tokens, outputTokens: reply.usage.output_tokens },
        stopReason: stopReasonOf(reply.stop_reason),
      };
    },
  };
}
