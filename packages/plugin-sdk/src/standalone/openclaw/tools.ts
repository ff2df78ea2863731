import type {
  ContextEngine,
  ContextEngineFactory,
  ContextEngineFactoryContext,
} from "../../contract/engine.js";
import type { PluginApi } from "../../contract/plugin.js";
import type { TurnHooks } from "./current-turn.js";

interface ToolContext extends ContextEngineFactoryContext {
  sessionId?: string;
  sessionKey?: string;
}

interface OpenClawApi extends PluginApi, TurnHooks {
  config: { plugins?: { slots?: { contextEngine?: string } } } | undefined;
  registerTool(factory: (context: ToolContext) => object[], options: { names: string[] }): void;
}

/** Our host takes tools from the engine, and has no `registerTool`. */
export function isOpenClaw(api: PluginApi): api is OpenClawApi {
  return "registerTool" in api;
}

export function isSelected({ config }: OpenClawApi, engineId: string): boolean {
  return !config?.plugins || config.plugins.slots?.contextEngine === engineId;
}

async function useOnce<Result>(
  made: ContextEngine | Promise<ContextEngine>,
  use: (engine: ContextEngine) => Promise<Result>,
): Promise<Result> {
  const engine = await made;
  try {
    return await use(engine);
  } finally {
    await engine.dispose?.();
  }
}

/** OpenClaw takes tools only while a plugin registers, so an engine is made just to list them. */
export function registerTools(api: OpenClawApi, engineId: string, factory: ContextEngineFactory): void {
  const sample = factory({ config: api.config });
  const tools = sample instanceof Promise ? [] : (sample.tools ?? []);
  useOnce(sample, async (engine) => {
    if (tools.length < (engine.tools?.length ?? 0))
      throw new Error("createEngine must be synchronous for that");
  }).catch((error: unknown) =>
    api.logger.warn(`Could not list the tools of "${engineId}": ${String(error)}`),
  );
  if (tools.length === 0) return;

  const toolsFor = ({ sessionId, sessionKey, config, agentDir, workspaceDir }: ToolContext): object[] =>
    tools.map(({ name, description, parameters }) => ({
      name,
      label: name,
      description,
      parameters,
      // Keeps the tool in the model's sight. OpenClaw would otherwise put it behind its tool search.
      catalogMode: "direct-only",
      execute: (_callId: string, args: Record<string, unknown>, abortSignal?: AbortSignal) =>
        useOnce(factory({ config, agentDir, workspaceDir }), async (engine) => {
          const tool = engine.tools?.find((offered) => offered.name === name);
          if (!tool || sessionId === undefined) throw new Error(`${name} works only within a session.`);
          const text = await tool.execute(args, { sessionId, sessionKey, abortSignal });
          return { content: [{ type: "text", text }], details: {} };
        }),
    }));
  api.registerTool(toolsFor, { names: tools.map(({ name }) => name) });
}
