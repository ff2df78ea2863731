import { AsyncLocalStorage } from "node:async_hooks";
import {
  type CompactParams,
  type CompactResult,
  delegateCompactionToRuntime,
  type Llm,
} from "@ctxengine/plugin-sdk";

/** What OpenClaw's helpers, which take no engine and no host, must know of the call that they run in. */
export interface PluginCall {
  sessionId?: string;
  llm?: Llm;
  /** OpenClaw hides the current turn from what a plugin reads while a prompt is prepared. */
  isBeforeTurn?: boolean;
  /** The host's own parameters, during `compact`. */
  compaction?: CompactParams;
}

export const currentCall = new AsyncLocalStorage<PluginCall>();

export function delegateCompaction(params: CompactParams): Promise<CompactResult> {
  return delegateCompactionToRuntime({ ...currentCall.getStore()?.compaction, ...params });
}
