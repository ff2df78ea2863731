import { AsyncLocalStorage } from "node:async_hooks";
import { type CompactParams, type CompactResult, delegateCompactionToRuntime } from "@ctxengine/plugin-sdk";
import { callContext } from "@ctxengine/plugin-sdk/internal";

export interface LastRun {
  /** Of a whole prompt. */
  tokenBudget?: number;
  /** The id of the host's model, if it was given one. */
  model?: string;
}

/** What OpenClaw's helpers, which take no engine and no host, must know of the call that they run in. */
export interface PluginCall extends LastRun {
  /** As the plugin knows them. */
  sessionId?: string;
  sessionKey?: string;
  subagentDepth?: number;
  /** OpenClaw hides the current turn from what a plugin reads while a prompt is prepared. */
  isBeforeTurn?: boolean;
  /** The host's own parameters, during `compact`. */
  compaction?: CompactParams;
}

export const currentCall = new AsyncLocalStorage<PluginCall>();

/** A tool is told no budget and no model, so the running session keeps those of its last engine call. */
export function lastRun(): LastRun {
  return (
    callContext()
      .getStore()
      ?.services?.sessionCache("openclaw run", () => ({})) ?? {}
  );
}

export function delegateCompaction(params: CompactParams): Promise<CompactResult> {
  return delegateCompactionToRuntime({ ...currentCall.getStore()?.compaction, ...params });
}
