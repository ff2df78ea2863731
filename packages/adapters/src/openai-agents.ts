import type { Session } from "@ctxengine/core";
import { type Target, targetOf, toOpenAIAgents } from "@ctxengine/formats";
import { type Llm, textOf } from "@ctxengine/plugin-sdk";
import {
  type AgentInputItem,
  type Model,
  type ModelRequest,
  NoopTrace,
  Runner,
  type StreamEvent,
  type Tool,
  tool,
  withTrace,
} from "@openai/agents";
import { markUnconfirmed, shape } from "./agents-session.js";
import { accountOf } from "./bridge/account.js";
import { Bridge, type ModelCall, type Outgoing, outputCap } from "./bridge/bridge.js";
import { runEngineTool } from "./bridge/engine-tools.js";
import { originalOf, rememberOriginal, splitCompletion, stopReasonOf } from "./bridge/llm.js";
import { sessionCacheOf } from "./bridge/session-cache.js";
import { checkOptions, nameOf } from "./bridge/options.js";
import type { StreamReader } from "./bridge/stream.js";
import { hasOutput } from "./streams/chat.js";

const readAgentStream: StreamReader<StreamEvent> = (progress) => (event) => {
  if (event.type === "output_text_delta") progress.started = true;
  if (event.type === "model") {
    const raw = event.event ?? {};
    if (raw.type === "error") progress.failure = raw;
    if (raw.type === "response.failed") progress.failure ??= raw.response?.error;
    progress.stopReason = raw.choices?.[0]?.finish_reason ?? progress.stopReason;
    progress.started ||= raw.type === "response.output_item.added" || hasOutput(raw.choices?.[0]?.delta);
  }
  if (event.type !== "response_done") return;
  progress.reply = event.response.output;
  progress.usage = event.response.usage;
};

function isOnServer({ previousResponseId, conversationId }: ModelRequest, session: Session): boolean {
  if (!previousResponseId && !conversationId) return false;
  session.reportBypass(
    "With previousResponseId or conversationId the provider holds the history, so such requests go through unchanged.",
  );
  return true;
}

/** The Agents SDK's items go to either of OpenAI's APIs, or by an extension to any other. */
function targetFor(model: string | undefined): Target {
  const target = targetOf(model);
  return target === "compatible" ? "openai-responses" : target;
}

function callOf(request: ModelRequest, model: string | undefined, session: Session): ModelCall {
  const { input, outputType, systemInstructions: systemPrompt, signal } = request;
  const tools: ModelCall["tools"] = [
    ...request.tools.map((offered) =>
      offered.type === "function"
        ? {
            name: offered.name,
            description: offered.description,
            parameters: offered.parameters,
            ...(offered.deferLoading && { deferred: true }),
          }
        : { name: offered.name },
    ),
    ...request.handoffs.map((handoff) => ({
      name: handoff.toolName,
      description: handoff.toolDescription,
      parameters: handoff.inputJsonSchema,
    })),
    ...(outputType === "text" ? [] : [{ name: "response_format", parameters: outputType.schema }]),
  ];
  const items = typeof input === "string" ? [{ role: "user", content: input }] : input;
  return {
    shape,
    items,
    system: { systemPrompt },
    tools,
    model,
    target: targetFor(model),
    maxOutputTokens: request.modelSettings.maxTokens,
    signal,
    // A reply that the output guardrail blocks must not come back in the next run.
    leavesLastReply: sessionCacheOf(session).confirmedId !== undefined,
  };
}

function requestFor(outgoing: Outgoing, request: ModelRequest, model: string | undefined): ModelRequest {
  const { modelSettings } = request;
  const { isUnchanged, messages, systemPrompt } = outgoing;
  return {
    ...request,
    systemInstructions: systemPrompt || undefined,
    input: isUnchanged
      ? request.input
      : outgoing.ownItems(toOpenAIAgents<AgentInputItem>({ messages }, { target: targetFor(model) })),
    modelSettings: { ...modelSettings, maxTokens: outputCap(modelSettings.maxTokens, outgoing) },
  };
}

/** A name is looked up at each call in the SDK's default provider, as an agent's is. */
function modelOf(given: Model | string): Model {
  if (typeof given !== "string") return originalOf(given);
  let found: Model | undefined;
  const find = async (): Promise<Model> => (found = await new Runner().config.modelProvider.getModel(given));
  return {
    getRetryAdvice: (failure) => found?.getRetryAdvice?.(failure),
    getResponse: async (request) => (await find()).getResponse(request),
    async *getStreamedResponse(request) {
      yield* (await find()).getStreamedResponse(request);
    },
  };
}

/**
 * A model whose every prompt is assembled by the session's engine. Unlike an input filter, it leaves
 * what the SDK stores alone. `name` picks the sequence rules, and keys the limits that the host learns.
 */
export function withContext(given: Model | string, session: Session, options: { name?: string } = {}): Model {
  checkOptions(options, ["name"], "withContext");
  const model = modelOf(given);
  // The SDK's Responses model keeps its name here. Its other models hide it, so it is taken from the first reply.
  const stated =
    nameOf(options.name, "withContext: name") ??
    (typeof given === "string" ? given : (Reflect.get(model, "_model") as string | undefined));
  const modelName = (): string | undefined => stated ?? sessionCacheOf(session).model;
  function rememberName(reply: { model?: unknown } | undefined): void {
    if (typeof reply?.model === "string") sessionCacheOf(session).model = reply.model;
  }
  async function bridgeFor(request: ModelRequest): Promise<Bridge> {
    await markUnconfirmed(session);
    return new Bridge(session, {
      ...callOf(request, modelName(), session),
      account: accountOf(Reflect.get(model, "_client")),
    });
  }
  const wrapped: Model = {
    supportsPromptModelSelection: model.supportsPromptModelSelection,
    getRetryAdvice: model.getRetryAdvice?.bind(model),
    async getResponse(request) {
      if (isOnServer(request, session)) return model.getResponse(request);
      return (await bridgeFor(request)).generate(
        (outgoing) => model.getResponse(requestFor(outgoing, request, modelName())),
        ({ output, usage, providerData }) => {
          rememberName(providerData);
          return { reply: output, usage, stopReason: providerData?.choices?.[0]?.finish_reason };
        },
      );
    },
    async *getStreamedResponse(request) {
      if (isOnServer(request, session)) return yield* model.getStreamedResponse(request);
      yield* await (
        await bridgeFor(request)
      ).stream(
        (outgoing) => model.getStreamedResponse(requestFor(outgoing, request, modelName())),
        (progress) => {
          const read = readAgentStream(progress);
          return (event) => {
            if (event.type === "model") rememberName(event.event);
            read(event);
          };
        },
      );
    },
  };
  return rememberOriginal(wrapped, model);
}

export { contextSession } from "./agents-session.js";

/** The engine's tools, to list in the agent's `tools` beside your own. */
export async function contextTools(session: Session): Promise<Tool[]> {
  return (await session.tools()).map(({ name, description, parameters }) =>
    tool({
      name,
      description,
      parameters: structuredClone(parameters) as {
        type: "object";
        properties: object;
        required: [];
        additionalProperties: true;
      },
      strict: false,
      execute: (input, _context, details) => runEngineTool(session, name, input, details?.signal),
    }),
  );
}

/** A model as the host's `llm`, which engines summarize with. */
export function llmFrom(given: Model | string): Llm {
  const model = modelOf(given);
  return {
    async complete(params) {
      const { system, turns } = splitCompletion(params);
      // The SDK's models need a trace, and a background summary has none.
      const { output, usage, providerData } = await withTrace(new NoopTrace(), () =>
        model.getResponse({
          systemInstructions: system,
          input: toOpenAIAgents<AgentInputItem>({ messages: turns }),
          modelSettings: { maxTokens: params.maxTokens, temperature: params.temperature },
          tools: [],
          handoffs: [],
          outputType: "text",
          tracing: false,
          signal: params.signal,
        }),
      );
      const { inputTokens, outputTokens } = usage;
      const stopReason = stopReasonOf(providerData?.status ?? providerData?.choices?.[0]?.finish_reason);
      return {
        text: shape.read(output).messages.map(textOf).join(""),
        usage: { inputTokens, outputTokens },
        stopReason,
      };
    },
  };
}
