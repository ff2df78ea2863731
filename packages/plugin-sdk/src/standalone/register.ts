import type { ContextEngine, ContextEngineFactory, ContextEngineFactoryContext } from "../contract/engine.js";
import type { PluginApi } from "../contract/plugin.js";
import { isOpenClaw, registerTools } from "./openclaw/tools.js";
import { Sessions } from "./session.js";
import { wrapEngine } from "./wrap.js";

/** Registers an engine so that it sees the picture that our host gives, in any host. */
export function registerAnywhere(api: PluginApi, id: string, createEngine: ContextEngineFactory): void {
  const sessions = new Sessions(id, api.logger ?? console);
  const inOpenClaw = isOpenClaw(api);

  const factory = (context: ContextEngineFactoryContext = {}): ReturnType<ContextEngineFactory> => {
    const wrap = (engine: ContextEngine): ContextEngine =>
      wrapEngine(engine, {
        inOpenClaw,
        openSession: (sessionId) => sessions.open(context.agentDir, sessionId),
      });
    const engine = createEngine(context);
    return engine instanceof Promise ? engine.then(wrap) : wrap(engine);
  };

  api.registerContextEngine(id, factory);
  if (inOpenClaw) registerTools(api, id, factory);
}
