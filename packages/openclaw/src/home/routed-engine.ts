import type { ContextEngine, EngineTool, HostServices } from "@ctxengine/plugin-sdk";
import { callContext } from "@ctxengine/plugin-sdk/internal";
import { withPluginIds } from "../engine/session-ids.js";
import type { RunningEngine } from "./home.js";
import type { Homes } from "./homes.js";

/**
 * The one engine that the host sees. Each call goes to the copy of the plugin that serves its scope, and the
 * methods are those on which our host delivers each message as OpenClaw would.
 */
export async function routedEngine(
  homes: Homes,
  id: string,
  workspaceDir: string | undefined,
): Promise<ContextEngine> {
  const services = (): HostServices | undefined => callContext().getStore()?.services;
  const inScope = <Result>(work: (running: RunningEngine) => Result | Promise<Result>): Promise<Result> =>
    homes.use(services()?.scope, async (home) => work(await home.engine(id, workspaceDir)));

  // A caller with no services, such as a test, has no log to copy and follows a delivery rule of its own.
  function route<Name extends "bootstrap" | "maintain" | "afterTurn" | "commitTurn" | "assemble" | "compact">(
    name: Name,
  ): ContextEngine[Name] {
    const call = (params: never): Promise<unknown> =>
      inScope<unknown>(({ engine, foreign }) => (services() ? foreign : engine)[name]?.(params));
    return call as ContextEngine[Name];
  }

  function routeTool(tool: EngineTool): EngineTool {
    const execute: EngineTool["execute"] = (args, session) =>
      inScope(async ({ foreign, tools }) => {
        const own = tools.find(({ name }) => name === tool.name);
        if (!own) throw new Error(`The plugin does not offer ${tool.name} in this scope.`);
        if (services()) await foreign.join(session);
        return own.execute(args, session);
      });
    return { ...tool, execute };
  }

  const first = await homes.use(undefined, (home) => home.engine(id, workspaceDir));
  const { engine: sample, tools } = first;
  const isWhole =
    sample?.info &&
    (["ingest", "assemble", "compact"] as const).every((name) => typeof sample[name] === "function");
  // The host says what is wrong with it.
  if (!isWhole) return sample;

  return {
    get info() {
      // `ForeignEngine` needs every parameter, and leaves out those that the engine does not accept.
      return { ...sample.info, acceptedHostParams: undefined };
    },
    ...(tools.length > 0 && { tools: tools.map(routeTool) }),
    ingest: async (params) =>
      services() ? { ingested: false } : inScope(({ engine }) => engine.ingest(params)),
    assemble: route("assemble"),
    compact: route("compact"),
    ...(sample.bootstrap && { bootstrap: route("bootstrap") }),
    ...(sample.maintain && { maintain: route("maintain") }),
    ...(sample.commitTurn && { commitTurn: route("commitTurn") }),
    ...(!first.foreign.isDurable && { afterTurn: route("afterTurn") }),
    ...(sample.prepareSubagentSpawn && {
      prepareSubagentSpawn: (params) =>
        inScope(({ engine }) => engine.prepareSubagentSpawn!(withPluginIds(params))),
    }),
    ...(sample.onSubagentEnded && {
      onSubagentEnded: (params) => inScope(({ engine }) => engine.onSubagentEnded!(params)),
    }),
    dispose: () => homes.stopAll(),
  };
}
