import type { ContextEngine, ContextEngineInfo, EngineTool } from "../contract/engine.js";
import { DURABLE_TURNS } from "../helpers/durable-turns.js";
import { callContext } from "../runtime/call-context.js";
import { StandInHost, type StandInOptions } from "./stand-in-host.js";

type Method = Exclude<keyof ContextEngine, "info" | "tools" | "dispose">;
type AnyCall = (params: never) => Promise<unknown>;

/** Without `commitTurn` OpenClaw bypasses an engine; the other two bring messages and a model. */
const ADDED_IN_OPENCLAW = new Set<Method>(["commitTurn", "afterTurn", "maintain"]);

function hostHasServices(): boolean {
  return callContext().getStore()?.services !== undefined;
}

function standInMethods(engine: ContextEngine, host: StandInHost): Required<Pick<ContextEngine, Method>> {
  return {
    bootstrap: (params) => host.bootstrap(params),
    ingest: (params) => host.ingest(params),
    ingestBatch: (params) => host.ingestBatch(params),
    assemble: (params) => host.assemble(params),
    compact: (params) => host.compact(params),
    commitTurn: (params) => host.commitTurn(params),
    afterTurn: (params) => host.afterTurn(params),
    maintain: (params) => host.maintain(params),
    prepareSubagentSpawn: (params) =>
      host.withServices(
        { sessionId: params.parentSessionId ?? params.parentSessionKey, sessionKey: params.parentSessionKey },
        () => engine.prepareSubagentSpawn!(params),
      ),
    onSubagentEnded: (params) =>
      host.withServices({ sessionId: params.childSessionKey }, () => engine.onSubagentEnded!(params)),
  };
}

function wrapTool(tool: EngineTool, host: StandInHost): EngineTool {
  return {
    name: tool.name,
    description: tool.description,
    parameters: tool.parameters,
    execute: (args, context) =>
      hostHasServices()
        ? tool.execute(args, context)
        : host.withServices(context, (session) =>
            tool.execute(args, context).finally(() => session.storeRequest()),
          ),
  };
}

/** The layer's commit is atomic and idempotent for any engine, and it needs every one of the host's parameters. */
function infoForOpenClaw({ acceptedHostParams: _, ...info }: ContextEngineInfo): ContextEngineInfo {
  return { ...info, transcriptSemantics: DURABLE_TURNS };
}

/** The same engine, for which a call that comes with no services gets them from this layer. */
export function wrapEngine(engine: ContextEngine, options: StandInOptions): ContextEngine {
  const host = new StandInHost(engine, options);
  const wrapped: Record<string, unknown> = {
    get info() {
      return options.inOpenClaw ? infoForOpenClaw(engine.info) : engine.info;
    },
  };
  if (engine.tools) wrapped.tools = engine.tools.map((tool) => wrapTool(tool, host));
  if (engine.dispose) wrapped.dispose = () => engine.dispose!();

  for (const [name, standIn] of Object.entries(standInMethods(engine, host)) as [Method, AnyCall][]) {
    if (typeof engine[name] === "function") {
      wrapped[name] = (params: never) => (hostHasServices() ? engine[name]!(params) : standIn(params));
    } else if (options.inOpenClaw && ADDED_IN_OPENCLAW.has(name)) {
      wrapped[name] = standIn;
    }
  }
  return wrapped as unknown as ContextEngine;
}
