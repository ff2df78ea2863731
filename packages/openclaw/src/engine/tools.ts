import { randomUUID } from "node:crypto";
import type { ContextEngineFactoryContext, EngineTool, Logger, SessionParams } from "@ctxengine/plugin-sdk";
import { unsupportedMember } from "../api/unsupported.js";
import { HOST_MODEL } from "../api/model.js";
import { currentCall, lastRun } from "./call.js";
import { withPluginIds } from "./session-ids.js";

interface OpenClawTool {
  name: string;
  description?: string;
  parameters?: Record<string, unknown>;
  execute(callId: string, args: Record<string, unknown>, signal?: AbortSignal): unknown;
}

type ToolFactory = (context: object) => OpenClawTool | OpenClawTool[] | null | undefined;

export type ToolRegistration = OpenClawTool | ToolFactory | { contextVersion: 2; create: ToolFactory };

function toolsOf(registration: ToolRegistration, context: ContextEngineFactoryContext): OpenClawTool[] {
  const { provider } = HOST_MODEL;
  const modelId = lastRun().model ?? HOST_MODEL.model;
  const full = {
    ...context,
    agentId: "main",
    sandboxed: false,
    hasAuthForProvider: () => false,
    resolveApiKeyForProvider: unsupportedMember("resolveApiKeyForProvider"),
    runtimeConfig: context.config,
    getRuntimeConfig: () => context.config,
    activeModel: { provider, modelId, modelRef: `${provider}/${modelId}` },
    assertInvocationCurrent: () => {},
  };
  if (typeof registration === "function") return [registration(full) ?? []].flat();
  return "contextVersion" in registration ? [registration.create(full) ?? []].flat() : [registration];
}

/** As in OpenClaw, the engine runs without a tool that cannot be made. */
function listTools(
  registration: ToolRegistration,
  context: ContextEngineFactoryContext,
  logger: Logger,
): OpenClawTool[] {
  const listing: SessionParams = { sessionId: "tool-list", sessionKey: "agent:main:tool-list" };
  try {
    return toolsOf(registration, { ...context, ...listing });
  } catch (error) {
    logger.warn(`A tool is left out: ${String(error)}`);
    return [];
  }
}

function textOfResult(result: unknown): string {
  if (typeof result === "string") return result;
  const { content, isError } = (result ?? {}) as {
    content?: { type: string; text?: string }[];
    isError?: boolean;
  };
  const text = Array.isArray(content)
    ? content.map((block) => block.text ?? `[${block.type}]`).join("\n")
    : (JSON.stringify(result) ?? "");
  if (isError) throw new Error(text);
  return text;
}

/** OpenClaw makes tools for each session, and our host lists them once; so each call makes its tool anew. */
export function toEngineTools(
  registrations: readonly ToolRegistration[],
  context: ContextEngineFactoryContext,
  logger: Logger,
): EngineTool[] {
  return registrations.flatMap((registration) =>
    listTools(registration, context, logger).map(({ name, description = name, parameters }) => ({
      name,
      description,
      // TypeBox schemas carry symbols.
      parameters: JSON.parse(JSON.stringify(parameters ?? { type: "object" })) as Record<string, unknown>,
      execute(args, { abortSignal, ...given }) {
        const session = withPluginIds(given);
        return currentCall.run(
          {
            ...currentCall.getStore(),
            sessionId: session.sessionId,
            sessionKey: session.sessionKey,
            ...lastRun(),
          },
          async () => {
            const tool = toolsOf(registration, { ...context, ...session }).find((made) => made.name === name);
            if (!tool) throw new Error(`The plugin does not offer ${name} in this session.`);
            return textOfResult(await tool.execute(randomUUID(), args, abortSignal));
          },
        );
      },
    })),
  );
}
