import type { Anthropic } from "@anthropic-ai/sdk";
import type { Session } from "@ctxengine/core";
import type { AnthropicWriteOptions } from "@ctxengine/formats";
import type { Llm } from "@ctxengine/plugin-sdk";
import { type EngineToolRunner, engineToolRunner } from "./bridge/engine-tools.js";
import { originalOf, splitCompletion, stopReasonOf } from "./bridge/llm.js";
import { checkChoice, checkOptions } from "./bridge/options.js";
import { routedClient } from "./wire/client.js";
import { messagesApiWith } from "./wire/messages.js";

/** Anthropic's own client, or that for Bedrock, Vertex or Foundry. */
interface MessagesClient {
  messages: object;
  withOptions(options: object): this;
}

export type ContextOptions = Pick<AnthropicWriteOptions, "cache">;

/** The API needs a cap, and the host may give none. */
const DEFAULT_SUMMARY_TOKENS = 4_096;

/** A copy of the client whose Messages prompts are assembled by the session's engine. */
export function withContext<Client extends MessagesClient>(
  client: Client,
  session: Session,
  options: ContextOptions = {},
): Client {
  checkOptions(options, ["cache"], "withContext");
  const { cache } = options;
  if (cache && typeof cache === "object") {
    checkOptions(cache, ["ttl"], "withContext: cache");
    checkChoice(cache.ttl, ["5m", "1h"], "withContext: cache.ttl");
  } else checkChoice(cache, [true, false], "withContext: cache");
  return routedClient(client, session, [messagesApiWith(cache)]);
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
