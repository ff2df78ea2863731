import type {
  ContextEngine,
  EngineTool,
  Llm,
  RuntimeContext,
  RuntimeSettings,
  SessionParams,
  SessionTarget,
} from "@ctxengine/plugin-sdk";
import {
  acceptedParams,
  type ParamsOf,
  type ResultOf,
  type SESSION_METHODS,
} from "@ctxengine/plugin-sdk/internal";
import { currentLlm, HOST_MODEL } from "../api/model.js";
import type { Folders } from "../instance/folders.js";
import { currentCall, type LastRun, lastRun, type PluginCall } from "./call.js";
import { withPluginIds } from "./session-ids.js";

/** An engine as one instance of the plugin made it, with what its calls say of the OpenClaw around it. */
export interface PluginEngine {
  engine: ContextEngine;
  tools: EngineTool[];
  folders: Folders;
  config: object;
  /** Serves where the host has no model. */
  llm: Llm | undefined;
}

export interface RunParams extends SessionParams {
  runtimeContext?: RuntimeContext;
  runtimeSettings?: RuntimeSettings;
  sessionTarget?: SessionTarget;
  currentTokenCount?: number;
}

/** Adds the fields of `runtimeContext` that the contract leaves open and OpenClaw fills. */
function withRuntime<Params extends RunParams>(
  params: Params,
  { folders, config, llm: fallback }: PluginEngine,
  { model = HOST_MODEL.model, tokenBudget }: LastRun,
): Params {
  const { sessionKey, sessionTarget, runtimeContext, runtimeSettings, currentTokenCount } = params;
  if (!runtimeContext) return params;
  const { provider } = HOST_MODEL;
  const llm = currentLlm(fallback);
  return {
    ...params,
    ...(runtimeSettings && {
      runtimeSettings: { ...runtimeSettings, model: { ...runtimeSettings.model, provider } },
    }),
    runtimeContext: {
      sessionKey,
      sessionTarget,
      config,
      provider,
      model,
      modelId: model,
      modelContextWindow: tokenBudget,
      agentHarnessId: provider,
      agentDir: folders.agentDir,
      workspaceDir: folders.workspaceDir,
      cwd: folders.workspaceDir,
      ...(currentTokenCount !== undefined && { currentTokenCount }),
      ...(runtimeSettings?.diagnostics.degradedReason === "context_overflow" && { trigger: "overflow" }),
      ...runtimeContext,
      ...(llm && { llm }),
    },
  };
}

/** Calls one method of the plugin's engine, with the ids and the fields that OpenClaw would give it. */
export async function invoke<Name extends (typeof SESSION_METHODS)[number]>(
  plugin: PluginEngine,
  name: Name,
  params: ParamsOf<Name> & RunParams,
  call: PluginCall = {},
): Promise<ResultOf<Name> | undefined> {
  const { engine } = plugin;
  const run = lastRun();
  run.tokenBudget = params.runtimeSettings?.limits.promptTokenBudget ?? run.tokenBudget;
  run.model = params.runtimeSettings?.model.resolved ?? run.model;
  const full = withRuntime(withPluginIds(params), plugin, run);
  // The name that `runtimeContext` had in the first version of the contract, which some plugins still read.
  if (name === "compact") Object.assign(full, { legacyParams: full.runtimeContext });
  const accepted = acceptedParams(engine.info, name, full);
  const context = { ...call, ...run, sessionId: full.sessionId, sessionKey: full.sessionKey };
  return currentCall.run(context, () => engine[name]?.(accepted as never)) as Promise<ResultOf<Name>>;
}
