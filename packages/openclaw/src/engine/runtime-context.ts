import type {
  Llm,
  RuntimeContext,
  RuntimeSettings,
  SessionParams,
  SessionTarget,
} from "@ctxengine/plugin-sdk";
import { currentLlm, HOST_MODEL } from "../api/model.js";
import type { Folders } from "../home/folders.js";
import type { LastRun } from "./call.js";

/** What an engine's calls tell of the OpenClaw around it. */
export interface PluginEnvironment {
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
export function withRuntime<Params extends RunParams>(
  params: Params,
  { folders, config, llm: otherwise }: PluginEnvironment,
  { model = HOST_MODEL.model, tokenBudget }: LastRun,
): Params {
  const { sessionKey, sessionTarget, runtimeContext, runtimeSettings, currentTokenCount } = params;
  if (!runtimeContext) return params;
  const { provider } = HOST_MODEL;
  const llm = currentLlm(otherwise);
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
