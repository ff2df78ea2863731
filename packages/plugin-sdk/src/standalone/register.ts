import type {
  ContextEngine,
  ContextEngineFactory,
  ContextEngineFactoryContext,
  ContextEngineInfo,
  HostCapability,
  EngineTool,
  SessionParams,
} from "../contract/engine.js";
import type { PluginApi } from "../contract/plugin.js";
import { SESSION_METHODS } from "../contract/schemas.js";
import { DURABLE_TURNS } from "../helpers/durable-turns.js";
import { callContext } from "../runtime/call-context.js";
import { registerTurnHooks, type TurnHookOptions } from "./openclaw/current-turn.js";
import { onSessionDeleted } from "./openclaw/deletion.js";
import { OpenClawHost } from "./openclaw/host.js";
import { isOpenClaw, isSelected, registerTools } from "./openclaw/tools.js";
import { withSessionServices } from "./services.js";
import { type Session, Sessions } from "./session.js";
import { StandaloneHost } from "./host.js";

/** Without `commitTurn` OpenClaw bypasses an engine; the other two bring messages and a model. */
const ADDED_IN_OPENCLAW = new Set(["commitTurn", "afterTurn", "maintain"]);

/** The standalone host's commit is atomic and idempotent for any engine, and it needs every one of the host's parameters. */
function infoForOpenClaw({ acceptedHostParams: _, ...info }: ContextEngineInfo): ContextEngineInfo {
  return { ...info, transcriptSemantics: DURABLE_TURNS };
}

/** A host that does not know of `rewrite` would send the originals, so it has to refuse the engine. */
function requiringRewrite(info: ContextEngineInfo): ContextEngineInfo {
  const own = info.hostRequirements?.["agent-run"];
  // It is not in the public type, which has to stay the same as OpenClaw's.
  const requiredCapabilities = [...(own?.requiredCapabilities ?? []), "rewrite-messages" as HostCapability];
  return {
    ...info,
    hostRequirements: { ...info.hostRequirements, "agent-run": { ...own, requiredCapabilities } },
  };
}

/** The same engine, for which a call that comes with no services gets them from the standalone host. */
function wrapEngine(
  engine: ContextEngine,
  inOpenClaw: boolean,
  turnHooks: TurnHookOptions,
  openSession: (sessionId: string) => Promise<Session>,
): ContextEngine {
  const host = inOpenClaw ? new OpenClawHost(engine, turnHooks) : new StandaloneHost(engine, turnHooks);

  function route<Result>(
    about: SessionParams,
    direct: (() => Promise<Result>) | undefined,
    standalone: (session: Session) => Promise<Result> = direct!,
  ): Promise<Result> {
    if (direct && callContext().getStore()?.services) return direct();
    const { sessionId, sessionKey = sessionId } = about;
    return openSession(sessionId).then((session) =>
      withSessionServices(session, sessionKey, () => standalone(session)),
    );
  }

  function wrapTool(tool: EngineTool): EngineTool {
    const { name, description, parameters } = tool;
    const execute: EngineTool["execute"] = (args, context) => {
      const run = (): Promise<string> => tool.execute(args, context);
      return route(context, run, (session) => run().finally(() => session.storeRequest()));
    };
    return { name, description, parameters, execute };
  }

  const wrapped = {
    get info() {
      if (inOpenClaw) return infoForOpenClaw(engine.info);
      return turnHooks.rewrite ? requiringRewrite(engine.info) : engine.info;
    },
    ...(engine.tools && { tools: engine.tools.map(wrapTool) }),
  } as ContextEngine;

  for (const name of SESSION_METHODS) {
    const method = engine[name]?.bind(engine) as ((params: never) => Promise<unknown>) | undefined;
    if (!method && !(inOpenClaw && ADDED_IN_OPENCLAW.has(name))) continue;
    wrapped[name] = (params: SessionParams): Promise<never> =>
      route(params, method && (() => method(params as never)), (session) =>
        host[name](session, params as never),
      ) as Promise<never>;
  }
  if (engine.prepareSubagentSpawn) {
    wrapped.prepareSubagentSpawn = (params) => {
      const { parentSessionKey: sessionKey, parentSessionId: sessionId = sessionKey } = params;
      return route({ sessionId, sessionKey }, () => engine.prepareSubagentSpawn!(params));
    };
  }
  if (engine.onSubagentEnded) {
    wrapped.onSubagentEnded = (params) =>
      route({ sessionId: params.childSessionKey }, () => engine.onSubagentEnded!(params));
  }
  if (engine.dispose || inOpenClaw) {
    wrapped.dispose = async () => {
      if (host instanceof OpenClawHost) host.closeTurns();
      await engine.dispose?.();
    };
  }
  return wrapped;
}

/** Registers an engine so that it gets our host's services in any host. */
export function registerInAnyHost(
  api: PluginApi,
  id: string,
  createEngine: ContextEngineFactory,
  turnHooks: TurnHookOptions,
): void {
  const sessions = new Sessions(id, api.logger ?? console, turnHooks.rewrite);
  const inOpenClaw = isOpenClaw(api);
  const factory = (context: ContextEngineFactoryContext = {}): ReturnType<ContextEngineFactory> => {
    const wrap = (engine: ContextEngine): ContextEngine =>
      wrapEngine(engine, inOpenClaw, turnHooks, (sessionId) => sessions.open(context.agentDir, sessionId));
    const engine = createEngine(context);
    return engine instanceof Promise ? engine.then(wrap) : wrap(engine);
  };
  api.registerContextEngine(id, Object.assign(factory, { rewrite: turnHooks.rewrite }));
  if (inOpenClaw) onSessionDeleted(api, (agentDir, sessionId) => sessions.delete(agentDir, sessionId));
  if (!inOpenClaw || !isSelected(api, id)) return;
  registerTurnHooks(api, turnHooks);
  registerTools(api, id, factory);
}
