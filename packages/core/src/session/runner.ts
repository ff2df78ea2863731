import type {
  BootstrapParams,
  CompactionRequest,
  CompactParams,
  CompactResult,
  HostOperation,
  RuntimeContext,
  RuntimeSettings,
  SessionParams,
  SessionTarget,
} from "@ctxengine/plugin-sdk";
import {
  type CallContext,
  DEFAULT_CONTEXT_ENGINE_ID,
  type ParamsOf,
  reasonOf,
  type ResultOf,
} from "@ctxengine/plugin-sdk/internal";
import { EngineCall } from "../engines/call.js";
import { EngineFailure, EngineInstance, type Method } from "../engines/instance.js";
import { checkRequirements } from "../engines/requirements.js";
import type { FallbackReason } from "../engines/supervisor.js";
import { ContextError } from "../errors.js";
import { Services } from "./services.js";
import type { PromptLimits, SessionState } from "./state.js";
import type { ToolCall, ToolResult } from "./types.js";

interface CallSettings {
  signal?: AbortSignal;
  /** Under `compactMs`, not `callMs`. */
  long?: boolean;
  /** Where the turn that the call is about began. */
  turnFirstSeq?: number;
  /** These two replace the runner's own for this call. */
  onRequest?: (request: CompactionRequest) => void;
  compactNatively?: (params: CompactParams, call: EngineCall) => Promise<CompactResult>;
}

/** Calls the selected engine for one session, and hands the work to legacy where it must. */
export class EngineRunner {
  private turnFallback: { turn: number; why: FallbackReason } | undefined;

  constructor(
    private readonly state: SessionState,
    private readonly defaults: Required<Pick<CallSettings, "onRequest" | "compactNatively">>,
  ) {}

  /** Work that must be done: by the selected engine, or else by legacy. */
  async withEngineOrLegacy<T>(operation: string, work: (instance: EngineInstance) => Promise<T>): Promise<T> {
    return this.state.environment.supervisor.serve(await this.choose(), work, (why) =>
      why instanceof EngineFailure ? this.handleEngineFailure(why) : this.fallBack(operation, why),
    );
  }

  /** Work for the selected engine only, skipped when legacy serves. An engine that misses it catches up when it serves again. */
  async withEngine<T>(work: (instance: EngineInstance) => Promise<T>): Promise<T | undefined> {
    const choice = await this.choose();
    if (!(choice instanceof EngineInstance) || choice.isLegacy) return undefined;
    try {
      return await work(choice);
    } catch (error) {
      this.handleEngineFailure(error);
      return undefined;
    }
  }

  invoke<Name extends Method>(
    instance: EngineInstance,
    method: Name,
    paramsFor: (call: EngineCall) => ParamsOf<Name>,
    settings: CallSettings = {},
  ): Promise<ResultOf<Name>> {
    return this.call(instance, method, settings, (call, context) =>
      instance.invoke(method, paramsFor(call), call, context),
    );
  }

  /** For an engine's code that is not a method: a tool, a rollback. */
  run<T>(
    instance: EngineInstance,
    operation: string,
    work: (call: EngineCall) => T | Promise<T>,
    settings: CallSettings = {},
  ): Promise<T> {
    return this.call(instance, operation, settings, (call, context) =>
      instance.run(call, context, () => work(call)),
    );
  }

  /** A tool that fails is an error result for the model and no fault: the model chose the arguments. */
  async runTool(instance: EngineInstance, call: ToolCall, signal?: AbortSignal): Promise<ToolResult> {
    const tool = instance.tools.find(({ name }) => name === call.name);
    if (!tool) {
      const offered = instance.tools.map(({ name }) => name).join(", ") || "none";
      throw new ContextError(
        "TOOL_NOT_FOUND",
        `Context engine "${instance.id}" has no tool "${call.name}". It offers: ${offered}.`,
      );
    }
    try {
      const text: unknown = await this.run(
        instance,
        `tool ${tool.name}`,
        ({ signal: abortSignal }) =>
          tool.execute(structuredClone(call.arguments ?? {}), { ...sessionParams(this.state), abortSignal }),
        { signal },
      );
      return typeof text === "string"
        ? toolResult(call, text, false)
        : toolResult(call, "The tool answered with no text.", true);
    } catch (error) {
      if (!(error instanceof EngineFailure)) throw error;
      this.state.fail(error.operation, error);
      return toolResult(call, reasonOf(error), true);
    }
  }

  checkRequirements(instance: EngineInstance, operation: HostOperation): void {
    const { environment, llm, writer } = this.state;
    const has = { llm: llm !== undefined, rewrite: writer.rewriter !== undefined };
    checkRequirements(instance, operation, environment.options.capabilities, has);
  }

  /** Rethrows whatever is not an engine's failure. */
  handleEngineFailure(error: unknown): void {
    if (!(error instanceof EngineFailure)) throw error;
    const { supervisor, options } = this.state.environment;
    supervisor.reportFailure(error, this.state.key);
    if (options.strict && !error.isFault) throw error.cause;
    this.fallBack(error.operation, error, error.cause);
  }

  private async call<T>(
    instance: EngineInstance,
    operation: string,
    settings: CallSettings,
    work: (call: EngineCall, context: CallContext) => Promise<T>,
  ): Promise<T> {
    const { callMs, compactMs } = this.state.environment.timeouts;
    const call = new EngineCall(
      operation,
      { ms: settings.long ? compactMs : callMs, maxMs: compactMs },
      settings.signal,
    );
    const services = new Services(
      this.state,
      call,
      { kind: "engine", id: instance.id },
      settings.turnFirstSeq,
    );
    const { onRequest = this.defaults.onRequest, compactNatively = this.defaults.compactNatively } = settings;
    const result = await work(call, {
      services,
      async compactNatively(params) {
        call.throwIfEnded();
        return call.awaitModel(() => compactNatively(params, call));
      },
    });
    if (services.request) onRequest(services.request);
    return result;
  }

  private async choose(): Promise<EngineInstance | FallbackReason> {
    const { environment, writer } = this.state;
    const selected = await environment.supervisor.selected();
    if (!(selected instanceof EngineInstance) || selected.isLegacy) return selected;

    // A turn that began on legacy stays there, through its retries too.
    const turn = writer.active.lastTurnSeq;
    if (this.turnFallback?.turn === turn) return this.turnFallback.why;
    const { durability } = selected;
    if (durability === "full" || (durability === "none" && !environment.options.requireDurableTurns))
      return selected;
    const reason =
      "It does not declare durable turns in full: both transcriptSemantics values, and commitTurn.";
    this.turnFallback = { turn, why: { operation: "resolve", reason } };
    return this.turnFallback.why;
  }

  private fallBack(operation: string, why: FallbackReason, cause?: unknown): void {
    const { supervisor, options } = this.state.environment;
    const { engineId } = supervisor;
    if (options.strict) {
      if (!supervisor.isRegistered) throw supervisor.notFound();
      const message = `Context engine "${engineId}" failed in ${why.operation}: ${why.reason}`;
      throw new ContextError("ENGINE_FAILED", message, { cause });
    }
    this.state.noteFallback({ engineId, operation, reason: why.reason });
  }
}

export function toolResult({ id, name }: ToolCall, text: string, isError: boolean): ToolResult {
  return { role: "toolResult", toolCallId: id, toolName: name, content: [{ type: "text", text }], isError };
}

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
  instance: EngineInstance,
  { modelBudget: budget, overflowed }: PromptLimits,
): RuntimeSettings {
  const { engineId } = state.environment.supervisor;
  const isFallback = instance.id !== engineId;
  const model = budget.model ?? null;
  return {
    schemaVersion: 1,
    runtime: {
      host: HOST_NAME,
      mode: overflowed ? "degraded" : isFallback ? "fallback" : "normal",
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
      fallbackReason: isFallback ? "runtime_unavailable" : null,
      degradedReason: overflowed ? "context_overflow" : null,
    },
  };
}

/** With `call`, the engine is offered the host's model for that call. */
export function runtimeContext(
  state: SessionState,
  { messageTokens: tokenBudget, billing }: PromptLimits,
  call?: EngineCall,
): RuntimeContext {
  const { options } = state.environment;
  const context: RuntimeContext = { tokenBudget, ...(billing && { billing }) };
  if (options.workspaceDir !== undefined) context.cwd = options.workspaceDir;
  if (call && state.llm) context.llm = state.llmFor(call);
  return context;
}

/** What `bootstrap`, `afterTurn`, `maintain` and `compact` all get. */
export function lifecycleParams(
  state: SessionState,
  instance: EngineInstance,
  call: EngineCall,
  limits: PromptLimits = state.lastLimits,
): BootstrapParams {
  return {
    ...sessionParams(state),
    sessionTarget: sessionTarget(state),
    sessionFile: state.writer.sessionFile,
    runtimeSettings: runtimeSettings(state, instance, limits),
    runtimeContext: runtimeContext(state, limits, call),
  };
}
