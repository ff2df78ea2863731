import {
  type AfterTurnParams,
  type AssembleParams,
  type AssembleResult,
  type ContextEngine,
  type EngineTool,
  type HostServices,
  hostServices,
} from "@ctxengine/plugin-sdk";
import { callContext, type ParamsOf, type ResultOf } from "@ctxengine/plugin-sdk/internal";
import { invoke, type PluginEngine } from "./engine/invoke.js";
import { plainCopy } from "./engine/messages.js";
import { filledFields, toCompactResult } from "./engine/results.js";
import { bootstrap, deliverTurn, isDurable, syncSession, withSession } from "./engine/session.js";
import { withPluginIds } from "./engine/session-ids.js";
import { assembleBefore } from "./engine/view.js";
import type { InstancePool } from "./instance/pool.js";

type Method = "bootstrap" | "maintain" | "commitTurn" | "afterTurn" | "assemble" | "compact";

async function afterTurn(plugin: PluginEngine, params: Omit<AfterTurnParams, "sessionFile">): Promise<void> {
  const session = await syncSession(plugin, params, { withCurrentTurn: true, active: params.messages });
  const { transcript } = hostServices();
  const seqs = params.messages.map((message) => transcript.seqOf(message) ?? 0);
  const delivered = seqs.findLastIndex((seq) => seq <= session.deliveredSeq) + 1;
  const prePromptMessageCount = Math.max(params.prePromptMessageCount, delivered);
  if (prePromptMessageCount >= seqs.length) return;
  await deliverTurn(plugin, { ...params, prePromptMessageCount }, session);
  session.deliveredSeq = seqs.at(-1)!;
}

async function assemble(plugin: PluginEngine, params: AssembleParams): Promise<AssembleResult> {
  const { sessionId, sessionKey, runtimeSettings, runtimeContext, messages, tokenBudget } = params;
  const common = { sessionId, sessionKey, runtimeSettings, runtimeContext };
  const session = await syncSession(plugin, params, { active: messages });
  const { settledSeq, path: storePath } = session.file;
  if (settledSeq > session.bootstrappedSeq) {
    const sessionTarget = { agentId: "main", sessionId, sessionKey, storePath };
    await bootstrap(plugin, { ...common, sessionTarget }, session);
  }

  const { transcript } = hostServices();
  const countUpTo = (lastSeq: number): number =>
    messages.findLastIndex((message) => {
      const seq = transcript.seqOf(message);
      return seq === undefined ? message.role === "compactionSummary" : seq <= lastSeq;
    }) + 1;

  // Only an engine of the older contract that owns compaction sees the current turn. It is delivered first.
  const seesTurn = !isDurable(plugin) && plugin.engine.info.ownsCompaction === true;
  const shown = messages.slice(0, countUpTo(seesTurn ? Infinity : settledSeq));
  if (seesTurn)
    await afterTurn(plugin, {
      ...common,
      tokenBudget,
      messages: shown,
      prePromptMessageCount: countUpTo(settledSeq),
    });
  const result = await assembleBefore(
    messages.slice(shown.length),
    plugin,
    { ...params, messages: shown },
    !seesTurn,
  );
  session.view = result?.messages;
  return result;
}

/** For each call of our host, the calls that OpenClaw would make of the plugin. */
const AS_OPENCLAW: {
  [Name in Method]: (plugin: PluginEngine, params: ParamsOf<Name>) => Promise<ResultOf<Name>>;
} = {
  assemble,
  afterTurn,
  bootstrap: async (plugin, params) => bootstrap(plugin, params, await syncSession(plugin, params)),

  async maintain(plugin, params) {
    const result = await invoke(plugin, "maintain", withSession(params, await syncSession(plugin, params)));
    return { changed: false, bytesFreed: 0, rewrittenEntries: 0, ...filledFields(result) };
  },

  async commitTurn(plugin, params) {
    const { deliveredSeq } = await syncSession(plugin, params);
    if (params.terminal.rawSeq <= deliveredSeq) return { status: "duplicate" };
    return (await invoke(plugin, "commitTurn", { ...params, messages: params.messages.map(plainCopy) }))!;
  },

  async compact(plugin, params) {
    const { messages: active, ...rest } = params;
    const session = await syncSession(plugin, params, { withCurrentTurn: true, active });
    const answer = await invoke(
      plugin,
      "compact",
      { ...rest, sessionFile: session.file.path },
      { compaction: params },
    );
    if (answer?.compacted) session.view = undefined;
    return toCompactResult(answer, active);
  },
};

/** The one engine that our host sees. Each call goes to the plugin's instance for the session's scope. */
export async function createForeignEngine(
  pool: InstancePool,
  id: string,
  workspaceDir: string | undefined,
): Promise<ContextEngine> {
  const services = (): HostServices | undefined => callContext().getStore()?.services;
  const inScope = <Result>(work: (plugin: PluginEngine) => Result | Promise<Result>): Promise<Result> =>
    pool.use(services()?.scope, async (instance) => work(await instance.engine(id, workspaceDir)));

  // A caller with no services, such as a test, has no log to copy, so its calls are passed on as they are.
  function route<Name extends Method>(name: Name): ContextEngine[Name] {
    const call = (params: never): Promise<unknown> =>
      inScope<unknown>((plugin) =>
        services() ? AS_OPENCLAW[name](plugin, params) : plugin.engine[name]?.(params),
      );
    return call as ContextEngine[Name];
  }

  function routeTool(tool: EngineTool): EngineTool {
    const execute: EngineTool["execute"] = (args, session) =>
      inScope(async (plugin) => {
        const own = plugin.tools.find(({ name }) => name === tool.name);
        if (!own) throw new Error(`The plugin does not offer ${tool.name} in this scope.`);
        if (services()) await syncSession(plugin, session);
        return own.execute(args, session);
      });
    return { ...tool, execute };
  }

  const unscoped = await pool.use(undefined, (instance) => instance.engine(id, workspaceDir));
  const { engine: sample, tools } = unscoped;
  const isValid =
    sample?.info &&
    (["ingest", "assemble", "compact"] as const).every((name) => typeof sample[name] === "function");
  // The host says what is wrong with it.
  if (!isValid) return sample;

  return {
    get info() {
      // This wrapper needs every parameter. `invoke` leaves out those that the plugin does not accept.
      return { ...sample.info, acceptedHostParams: undefined };
    },
    ...(tools.length > 0 && { tools: tools.map(routeTool) }),
    // OpenClaw delivers whole turns, so the messages wait for `commitTurn` or `afterTurn`.
    ingest: async (params) =>
      services() ? { ingested: false } : inScope(({ engine }) => engine.ingest(params)),
    assemble: route("assemble"),
    compact: route("compact"),
    ...(sample.bootstrap && { bootstrap: route("bootstrap") }),
    ...(sample.maintain && { maintain: route("maintain") }),
    ...(sample.commitTurn && { commitTurn: route("commitTurn") }),
    ...(!isDurable(unscoped) && { afterTurn: route("afterTurn") }),
    ...(sample.prepareSubagentSpawn && {
      prepareSubagentSpawn: (params) =>
        inScope(({ engine }) => engine.prepareSubagentSpawn!(withPluginIds(params))),
    }),
    ...(sample.onSubagentEnded && {
      onSubagentEnded: (params) => inScope(({ engine }) => engine.onSubagentEnded!(params)),
    }),
    dispose: () => pool.stopAll(),
  };
}
