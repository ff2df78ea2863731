import {
  type CompactParams,
  type CompactResult,
  type ContextEngine,
  delegateCompactionToRuntime,
} from "@ctxengine/plugin-sdk";
import { callContext, type CallContext } from "@ctxengine/plugin-sdk/internal";
import { DEFAULT_COMPACT_MS } from "../plugins/config.js";
import { Budgets } from "../tokens/budget.js";
import { createCounter } from "../tokens/counter.js";
import { boundLlm, EngineCall } from "./call.js";

async function compactMessages(params: CompactParams, compactMs: number): Promise<CompactResult> {
  const { messages, runtimeContext, abortSignal } = params;
  if (!messages) {
    return {
      ok: false,
      compacted: false,
      reason: "Native compaction needs `messages` where no session holds them.",
    };
  }
  const { compactNatively } = await import("../compaction/native.js");
  const budget = params.tokenBudget ?? new Budgets(undefined, undefined).of(undefined, new Map()).tokens;
  const call = new EngineCall("compact", { ms: compactMs }, abortSignal);
  const llm = runtimeContext?.llm && boundLlm(runtimeContext.llm, call, compactMs);
  return call.run(() =>
    compactNatively(
      { ...params, messages, tokenBudget: budget, abortSignal: call.signal },
      { counter: createCounter(), settings: {}, modelBudget: budget, llm },
    ),
  );
}

/** For a host with its own storage: native compaction reads `messages`, and the host applies the result. */
export function sessionlessContext(compactMs: number): CallContext {
  return { compactNatively: (params) => compactMessages(params, compactMs) };
}

/** Runs `work` where `delegateCompactionToRuntime` finds a host: the one that is calling, or else this. */
export function withNativeCompaction<T>(work: () => T, compactMs: number = DEFAULT_COMPACT_MS): T {
  const context = callContext().getStore();
  return context?.compactNatively
    ? work()
    : callContext().run({ ...context, ...sessionlessContext(compactMs) }, work);
}

/** Native compaction itself. Inside an engine's call it compacts that session, and elsewhere `params.messages`. */
export function compactEmbeddedAgentSessionDirect(params: CompactParams): Promise<CompactResult> {
  return withNativeCompaction(() => delegateCompactionToRuntime(params));
}

/** Runs `compact`. After `timeoutMs` it aborts the engine's signal and fails with `DEADLINE_EXCEEDED`. */
export function compactContextEngineWithSafetyTimeout(
  engine: Pick<ContextEngine, "compact">,
  params: CompactParams,
  timeoutMs: number = DEFAULT_COMPACT_MS,
  abortSignal?: AbortSignal,
): Promise<CompactResult> {
  const signals = [abortSignal, params.abortSignal].filter((signal) => signal !== undefined);
  const call = new EngineCall("compact", { ms: timeoutMs }, AbortSignal.any(signals));
  return call.run(() =>
    withNativeCompaction(() => engine.compact({ ...params, abortSignal: call.signal }), timeoutMs),
  );
}
