import type {
  BootstrapParams,
  RuntimeContext,
  RuntimeSettings,
  SessionParams,
  SessionTarget,
} from "@ctxengine/plugin-sdk";
import { DEFAULT_CONTEXT_ENGINE_ID } from "@ctxengine/plugin-sdk/internal";
import type { EngineCall } from "../engines/call.js";
import type { Instance } from "../engines/instance.js";
import { boundLlm } from "../engines/llm.js";
import type { RunBudget, SessionState } from "./state.js";

export const AGENT_ID = "main";
const HOST_NAME = "ctxengine";

export function sessionParams({ writer, key }: SessionState): Required<SessionParams> {
  return { sessionId: writer.sessionId, sessionKey: key };
}

export function sessionTarget(state: SessionState): SessionTarget {
  return { agentId: AGENT_ID, ...sessionParams(state), storePath: state.writer.sessionFile };
}

export function runtimeSettings(
  state: SessionState,
  instance: Instance,
  { budget, overflowed }: RunBudget,
): RuntimeSettings {
  const { engineId } = state.environment.supervisor;
  const standsIn = instance.id !== engineId;
  const model = budget.model ?? null;
  return {
    schemaVersion: 1,
    runtime: {
      host: HOST_NAME,
      mode: overflowed ? "degraded" : standsIn ? "fallback" : "normal",
      harnessId: null,
      runtimeId: null,
    },
    model: { requested: model, resolved: model, provider: null, family: null },
    contextEngineSelection: {
      selectedId: engineId,
      source: engineId === DEFAULT_CONTEXT_ENGINE_ID ? "default" : "configured",
    },
    executionHost: { id: HOST_NAME, label: null },
    limits: { promptTokenBudget: budget.tokens, maxOutputTokens: budget.maxOutputTokens ?? null },
    diagnostics: {
      fallbackReason: standsIn ? "runtime_unavailable" : null,
      degradedReason: overflowed ? "context_overflow" : null,
    },
  };
}

/** With `call`, the engine is offered the host's model for that call. */
export function runtimeContext(
  state: SessionState,
  { tokenBudget, billing }: RunBudget,
  call?: EngineCall,
): RuntimeContext {
  const { options, timeouts } = state.environment;
  const context: RuntimeContext = { tokenBudget, ...(billing && { billing }) };
  if (options.workspaceDir !== undefined) context.cwd = options.workspaceDir;
  if (call && state.llm) context.llm = boundLlm(state.llm, call, timeouts.compactMs);
  return context;
}

/** What `bootstrap`, `afterTurn`, `maintain` and `compact` all get. */
export function lifecycleParams(
  state: SessionState,
  instance: Instance,
  call: EngineCall,
  run: RunBudget = state.lastRun,
): BootstrapParams {
  return {
    ...sessionParams(state),
    sessionTarget: sessionTarget(state),
    sessionFile: state.writer.sessionFile,
    runtimeSettings: runtimeSettings(state, instance, run),
    runtimeContext: runtimeContext(state, run, call),
  };
}
