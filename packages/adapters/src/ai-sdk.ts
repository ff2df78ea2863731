import type { ContextHost, Session } from "@ctxengine/core";
import { countCacheMarks, fromAiSdk, targetOf, toAiSdk } from "@ctxengine/formats";
import type { Llm } from "@ctxengine/plugin-sdk";
import {
  dynamicTool,
  gateway,
  generateText,
  jsonSchema,
  type JSONSchema7,
  type LanguageModel,
  type Tool,
  wrapLanguageModel,
} from "ai";
import { listenForRunEnds, withSessionTag, withSessionTagAtFinish } from "./ai-sdk-runs.js";
import { markStreamedParts, withStoppedRepliesInlined } from "./ai-sdk-unfinished.js";
import { usageAndStopReasonOf, fromV4, toV4 } from "./ai-sdk-versions.js";
import { accountOf } from "./bridge/account.js";
import { Bridge, type InputOptions, type ModelCall, type Outgoing, outputCap } from "./bridge/bridge.js";
import { runEngineTool } from "./bridge/engine-tools.js";
import { type ListShape, opensWithAssistant } from "./bridge/list-reader.js";
import { originalOf, rememberOriginal, splitCompletion, stopReasonOf } from "./bridge/llm.js";
import { checkChoice, checkOptions, sessionOf } from "./bridge/options.js";
import { type Model, readModelStream, replyOf } from "./streams/ai-sdk.js";

export type { InputOptions };

type CallOptions = Parameters<Model["doGenerate"]>[0];

const OPTIONS_PATH = "providerOptions.ctxengine";
const shape: ListShape = { read: (items) => fromAiSdk(toV4(items)), opensReply: opensWithAssistant };

function isDeferred({ providerOptions = {} }: Pick<CallOptions, "providerOptions">): boolean {
  return Object.values(providerOptions).some((options) => options.deferLoading === true);
}

/** The SDK's providers keep their address and key in a private `config`. A missing key is for the call to report. */
async function accountFor({ headers }: CallOptions, model: Model): Promise<string> {
  const { config } = model as { config?: { headers?: unknown; url?: (request: object) => unknown } };
  try {
    const own: unknown = await (typeof config?.headers === "function" ? config.headers() : config?.headers);
    return accountOf(config, { baseURL: config?.url?.({ path: "", modelId: model.modelId }) }, own, headers);
  } catch {
    return accountOf(headers);
  }
}

async function callOf(params: CallOptions, model: Model, options: InputOptions): Promise<ModelCall> {
  const tools: ModelCall["tools"][number][] = (params.tools ?? []).map((tool) =>
    tool.type === "function"
      ? {
          name: tool.name,
          description: tool.description,
          parameters: tool.inputSchema,
          ...(isDeferred(tool) && { deferred: true }),
        }
      : { name: tool.name, parameters: tool.args },
  );
  const format = params.responseFormat;
  if (format?.type === "json" && format.schema)
    tools.push({ name: "response_format", parameters: { ...format.schema } });
  return {
    ...options,
    shape,
    items: params.prompt,
    tools,
    model: model.modelId,
    account: await accountFor(params, model),
    target: targetOf(model.modelId, model.provider),
    maxOutputTokens: params.maxOutputTokens,
    signal: params.abortSignal,
  };
}

function paramsFor(outgoing: Outgoing, params: CallOptions, model: Model): CallOptions {
  const { ctxengine, ...providerOptions } = params.providerOptions ?? {};
  const target = targetOf(model.modelId, model.provider);
  return {
    ...params,
    ...(ctxengine && { providerOptions }),
    prompt: outgoing.isUnchanged
      ? params.prompt
      : outgoing.ownItems(
          fromV4(
            toAiSdk(outgoing, { target, cacheMarks: countCacheMarks(params.tools) }),
            model.specificationVersion,
          ),
        ),
    maxOutputTokens: outputCap(params.maxOutputTokens, outgoing),
  };
}

/**
 * A model whose every prompt is assembled by the session's engine.
 * Given a host, it finds the session in each call's `providerOptions.ctxengine.sessionId`.
 */
export function withContext(
  model: LanguageModel,
  source: Session | ContextHost,
  options: InputOptions = {},
): Model {
  checkOptions(options, ["input"], "withContext");
  checkChoice(options.input, ["history", "new"], "withContext: input");

  if (options.input === "new") listenForRunEnds();
  async function sessionFor({ providerOptions }: CallOptions): Promise<Session> {
    checkOptions(providerOptions?.ctxengine, ["sessionId", "scope"], OPTIONS_PATH);
    const { sessionId: id, scope } = providerOptions?.ctxengine ?? {};
    return sessionOf(
      source,
      { id: [id, `${OPTIONS_PATH}.sessionId`], scope: [scope, `${OPTIONS_PATH}.scope`] },
      options.input !== "new",
    );
  }

  const original =
    typeof model === "string"
      ? (globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway).languageModel(model)
      : originalOf(model);
  const wrapped = wrapLanguageModel({
    model: original,
    middleware: {
      transformParams: async ({ params }) => ({
        ...params,
        prompt: withStoppedRepliesInlined(params.prompt),
      }),
      async wrapGenerate({ params, model }) {
        const session = await sessionFor(params);
        const result = await new Bridge(session, await callOf(params, model, options)).generate(
          (outgoing) => model.doGenerate(paramsFor(outgoing, params, model)),
          (answer) => ({ reply: replyOf(answer.content), ...usageAndStopReasonOf(answer) }),
        );
        return options.input === "new" ? withSessionTag(result, session) : result;
      },
      async wrapStream({ params, model }) {
        let result: Awaited<ReturnType<Model["doStream"]>> | undefined;
        const session = await sessionFor(params);
        const parts = await new Bridge(session, await callOf(params, model, options)).stream(
          async (outgoing) => (result = await model.doStream(paramsFor(outgoing, params, model))).stream,
          readModelStream,
        );
        return {
          ...result,
          stream: ReadableStream.from(
            options.input === "new" ? withSessionTagAtFinish(parts, session) : markStreamedParts(parts),
          ),
        };
      },
    },
  });
  // `ai` 6 calls any wrapped model v3, and would then not convert the answers of an older one.
  if (String(wrapped.specificationVersion) === "v3")
    Object.assign(wrapped, { specificationVersion: original.specificationVersion });
  return rememberOriginal(wrapped, original);
}

export { recordLastResults } from "./ai-sdk-runs.js";

/** The engine's tools, to spread into `tools` beside your own. */
export async function contextTools(session: Session): Promise<Record<string, Tool>> {
  const tools = (await session.tools()).map(({ name, description, parameters }) => [
    name,
    dynamicTool({
      description,
      inputSchema: jsonSchema(structuredClone(parameters) as JSONSchema7),
      execute: (input, { abortSignal }) => runEngineTool(session, name, input, abortSignal),
    }),
  ]);
  return Object.fromEntries(tools);
}

/** A model as the host's `llm`, which engines summarize with. */
export function llmFrom(model: LanguageModel): Llm {
  return {
    async complete(params) {
      const { system, turns } = splitCompletion(params);
      const { text, usage, finishReason } = await generateText({
        model: typeof model === "string" ? model : originalOf(model),
        // The one name for this option that versions 5, 6 and 7 all accept.
        system,
        messages: turns,
        maxOutputTokens: params.maxTokens,
        temperature: params.temperature,
        abortSignal: params.signal,
      });
      const { inputTokens, outputTokens } = usage;
      return { text, usage: { inputTokens, outputTokens }, stopReason: stopReasonOf(finishReason) };
    },
  };
}
