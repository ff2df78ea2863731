import type { ContextHost, Session } from "@ctxengine/core";
import { countCacheMarks, fromLangChain, targetOf, toLangChain } from "@ctxengine/formats";
import type { Llm, ToolDefinition } from "@ctxengine/plugin-sdk";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import {
  AIMessage,
  type BaseMessage,
  ChatMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
  type ToolMessageFields,
} from "@langchain/core/messages";
import { isLangChainTool, type StructuredToolInterface, tool } from "@langchain/core/tools";
import { toJsonSchema } from "@langchain/core/utils/json_schema";
import {
  type AgentMiddleware,
  createMiddleware,
  ProviderStrategy,
  ToolInvocationError,
  ToolStrategy,
} from "langchain";
import { accountOf } from "./bridge/account.js";
import { Bridge, type InputOptions } from "./bridge/bridge.js";
import { runEngineTool } from "./bridge/engine-tools.js";
import type { Item, ListShape } from "./bridge/list-reader.js";
import { splitCompletion, stopReasonOf } from "./bridge/llm.js";
import { recordRun } from "./bridge/new-input.js";
import { checkChoice, checkOptions } from "./bridge/options.js";
import { requireWrappedCheckpointer, sessionFor } from "./langchain-checkpointer.js";

export { contextCheckpointer } from "./langchain-checkpointer.js";

export interface ContextMiddlewareOptions extends InputOptions {
  /** False keeps the engine's tools from the agent. */
  tools?: boolean;
}

const shape: ListShape = {
  read: fromLangChain,
  opensReply: (item) => item.type === "ai",
  incidental: ["id", "response_metadata", "additional_kwargs"],
};
/** What a model may be shown. A result's `artifact` is not, and can be any object. */
const FIELDS = `type role content name id additional_kwargs response_metadata tool_calls invalid_tool_calls
  tool_call_id status`.split(/\s+/);
/** Where chat models keep their key and address. */
const SETTINGS_FIELDS = ["clientConfig", "_defaultConfig"];
const definitions = new WeakMap<object, ToolDefinition>();

function fieldsOf(message: BaseMessage): Item {
  const fields: Item = {};
  for (const field of FIELDS) {
    const value: unknown = message[field as keyof BaseMessage];
    if (value !== undefined) fields[field] = value;
  }
  return fields;
}

type Fields = ToolMessageFields & { type: string; role: string };

function messageOf({ type, ...fields }: Fields): BaseMessage {
  if (type === "ai") return new AIMessage(fields);
  if (type === "tool") return new ToolMessage(fields);
  if (type === "system") return new SystemMessage(fields);
  return type === "human" ? new HumanMessage(fields) : new ChatMessage(fields);
}

function definitionOf(offered: object): ToolDefinition {
  if (!isLangChainTool(offered)) return { name: "provider_tool", parameters: offered };
  if (!definitions.has(offered)) {
    const { name, description, schema } = offered;
    definitions.set(offered, { name, description, parameters: toJsonSchema(schema) });
  }
  return definitions.get(offered)!;
}

/** A `responseFormat` is a schema, a strategy that holds one, or a list of either. The model is sent each. */
function formatDefinitions(responseFormat: unknown): ToolDefinition[] {
  return [responseFormat ?? []].flat().map((format) => {
    const isStrategy = format instanceof ToolStrategy || format instanceof ProviderStrategy;
    return { name: "response_format", parameters: isStrategy ? format.schema : toJsonSchema(format) };
  });
}

/** A model that was given as a string keeps its settings in its default config. */
function settingsOf(given: object): { model?: string; maxOutputTokens?: number } {
  const { model, maxTokens } = { ...(given as { _defaultConfig?: Item })._defaultConfig, ...given } as Item;
  return {
    model: typeof model === "string" ? model : undefined,
    maxOutputTokens: typeof maxTokens === "number" && maxTokens > 0 ? maxTokens : undefined,
  };
}

async function engineTools(session: Session): Promise<StructuredToolInterface[]> {
  return (await session.tools()).map(({ name, description, parameters }) =>
    tool((input, { signal }) => runEngineTool(session, name, input, signal), {
      name,
      description,
      schema: structuredClone(parameters) as { type: "object" },
    }),
  );
}

/**
 * Once any middleware wraps tool calls, LangChain ends the run at a tool's error, unless it is of this
 * class. Without this middleware the model would get the error, so it still does, in LangChain's wording.
 */
function asToolFailure(error: unknown, toolCall: ToolInvocationError["toolCall"]): unknown {
  const isInterrupt = error instanceof Error && "is_bubble_up" in error;
  if (isInterrupt || ToolInvocationError.isInstance(error)) return error;
  return Object.assign(new ToolInvocationError(error, toolCall), {
    message: `${String(error)}\n Please fix your mistakes.`,
  });
}

/**
 * Has the session's engine assemble every prompt of a `createAgent` agent. List it last, so that it
 * counts what other middleware adds. Given a host, it finds the session by `configurable.thread_id`.
 */
export function contextMiddleware(
  source: Session | ContextHost,
  options: ContextMiddlewareOptions = {},
): AgentMiddleware {
  checkOptions(options, ["input", "tools"], "contextMiddleware");
  const { tools = true, input } = options;
  checkChoice(input, ["history", "new"], "contextMiddleware: input");
  checkChoice(tools, [true, false], "contextMiddleware: tools");

  const wrapToolCall: AgentMiddleware["wrapToolCall"] = async (request, handler) => {
    const { toolCall, runtime } = request;
    const found =
      request.tool ??
      (await engineTools(await sessionFor(source, runtime))).find(({ name }) => name === toolCall.name);
    try {
      const result = await handler({ ...request, tool: found });
      // Such a result ends the run, and so is in no model call.
      if (input === "new" && (found as Item | undefined)?.returnDirect && ToolMessage.isInstance(result)) {
        const call = request.state.messages.findLast((message) => AIMessage.isInstance(message));
        await recordRun(
          await sessionFor(source, runtime),
          shape.read([call ?? [], result].flat().map(fieldsOf)).messages,
        );
      }
      return result;
    } catch (error) {
      throw runtime.signal?.aborted ? error : asToolFailure(error, toolCall);
    }
  };

  return createMiddleware({
    name: "ctxengine",
    ...((tools || input === "new") && { wrapToolCall }),
    async wrapModelCall(request, handler) {
      requireWrappedCheckpointer(request.runtime);
      const session = await sessionFor(source, request.runtime, input !== "new");
      const added = tools ? await engineTools(session) : [];
      const offered = [
        ...request.tools,
        ...added.filter(({ name }) => !request.tools.some((own) => own.name === name)),
      ];
      const { model, maxOutputTokens } = settingsOf(request.model);
      const target = targetOf(model);
      const { systemMessage } = request;
      const listed = systemMessage.text ? [systemMessage, ...request.messages] : request.messages;

      return new Bridge(session, {
        target,
        maxOutputTokens,
        shape,
        items: listed.map(fieldsOf),
        tools: [...offered.map(definitionOf), ...formatDefinitions(request.responseFormat)],
        model,
        account: accountOf(
          request.model,
          ...SETTINGS_FIELDS.map((field) => Reflect.get(request.model, field)),
        ),
        signal: request.runtime.signal,
        input,
        fixedOutputCap: true,
      }).generate(
        async (outgoing) => {
          if (outgoing.isUnchanged) return handler({ ...request, tools: offered });
          const messages = outgoing
            .ownItems(
              toLangChain<Fields>(outgoing, {
                target,
                cacheMarks: countCacheMarks(offered.map((each) => (each as Item).extras)),
              }),
            )
            .map(messageOf);
          const system = systemMessage.text ? (messages.shift() as SystemMessage) : systemMessage;
          return handler({ ...request, tools: offered, systemMessage: system, messages });
        },
        // With a `responseFormat`, the handler answers with several messages.
        (response: AIMessage | { messages?: BaseMessage[] }) => {
          const messages = AIMessage.isInstance(response) ? [response] : (response.messages ?? []);
          const first = messages[0] as AIMessage | undefined;
          const metadata: Item = { ...first?.additional_kwargs, ...first?.response_metadata };
          return {
            reply: messages.map(fieldsOf),
            usage: first?.usage_metadata,
            stopReason: metadata.finish_reason ?? metadata.stop_reason,
          };
        },
      );
    },
  });
}

/** A chat model as the host's `llm`. Its output reaches none of the agent's streams or callbacks. */
export function llmFrom(model: Pick<BaseChatModel, "invoke">): Llm {
  return {
    async complete(params) {
      const { system, turns } = splitCompletion(params);
      const messages = system ? [{ role: "system", content: system }, ...turns] : turns;
      const reply = await model.invoke(messages, {
        signal: params.signal,
        callbacks: [],
        tags: ["nostream"],
      });
      const metadata: Item = { ...reply.additional_kwargs, ...reply.response_metadata };
      return {
        text: reply.text,
        stopReason: stopReasonOf(metadata.finish_reason ?? metadata.stop_reason ?? metadata.status),
      };
    },
  };
}
