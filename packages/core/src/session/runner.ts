import type { CompactionRequest, CompactParams, CompactResult, HostOperation } from "@ctxengine/plugin-sdk";
import { type CallContext, reasonOf } from "@ctxengine/plugin-sdk/internal";
import { EngineCall } from "../engines/call.js";
import { EngineFailure, Instance, type Method, type ParamsOf, type ResultOf } from "../engines/instance.js";
import { checkRequirements } from "../engines/requirements.js";
import type { FallbackReason } from "../engines/supervisor.js";
import { ContextError } from "../errors.js";
import { sessionParams } from "./params.js";
import { Services } from "./services.js";
import type { SessionState } from "./state.js";
import type { ToolCall, ToolResult } from "./types.js";

export interface CallSettings {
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
export class Runner {
  private turnFallback: { turn: number; why: FallbackReason } | undefined;

  constructor(
    private readonly state: SessionState,
    private readonly defaults: Required<Pick<CallSettings, "onRequest" | "compactNatively">>,
  ) {}

  /** Work that must be done: by the selected engine, or else by legacy. */
  async serve<T>(operation: string, work: (instance: Instance) => Promise<T>): Promise<T> {
    return this.state.environment.supervisor.serve(await this.choose(), work, (why) =>
      why instanceof EngineFailure ? this.handleEngineFailure(why) : this.fallBack(operation, why),
    );
  }

  /** Work for the selected engine only, skipped when legacy serves. An engine that misses it catches up when it serves again. */
  async notify<T>(work: (instance: Instance) => Promise<T>): Promise<T | undefined> {
    const choice = await this.choose();
    if (!(choice instanceof Instance) || choice.isLegacy) return undefined;
    try {
      return await work(choice);
    } catch (error) {
      this.handleEngineFailure(error);
      return undefined;
    }
  }

  invoke<Name extends Method>(
    instance: Instance,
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
    instance: Instance,
    operation: string,
    work: (call: EngineCall) => T | Promise<T>,
    settings: CallSettings = {},
  ): Promise<T> {
    return this.call(instance, operation, settings, (call, context) =>
      instance.run(call, context, () => work(call)),
    );
  }

  require(instance: Instance, operation: HostOperation): void {
    const { environment, llm, writer } = this.state;
    const has = { llm: llm !== undefined, rewrite: writer.rewriter !== undefined };
    checkRequirements(instance, operation, environment.options.capabilities, has);
  }

  /** Rethrows whatever is not an engine's failure. */
  handleEngineFailure(error: unknown): void {
    if (!(error instanceof EngineFailure)) throw error;
    const { supervisor, options } = this.state.environment;
    supervisor.blame(error, this.state.key);
    if (options.strict && !error.isFault) throw error.cause;
    this.fallBack(error.operation, error, error.cause);
  }

  private async call<T>(
    instance: Instance,
    operation: string,
    settings: CallSettings,
    work: (call: EngineCall, context: CallContext) => Promise<T>,
  ): Promise<T> {
    const { callMs, compactMs } = this.state.environment.timeouts;
    const call = new EngineCall(
      operation,
      { ms: settings.long ? compactMs : callMs, longestMs: compactMs },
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

  private async choose(): Promise<Instance | FallbackReason> {
    const { environment, writer } = this.state;
    const selected = await environment.supervisor.selected();
    if (!(selected instanceof Instance) || selected.isLegacy) return selected;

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

/** A tool that fails is an error result for the model and no fault: the model chose the arguments. */
export async function runTool(
  state: SessionState,
  runner: Runner,
  instance: Instance,
  call: ToolCall,
  signal?: AbortSignal,
): Promise<ToolResult> {
  const tool = instance.tools.find(({ name }) => name === call.name);
  if (!tool) {
    const offered = instance.tools.map(({ name }) => name).join(", ") || "none";
    throw new ContextError(
      "TOOL_NOT_FOUND",
      `Context engine "${instance.id}" has no tool "${call.name}". It offers: ${offered}.`,
    );
  }
  try {
    const text: unknown = await runner.run(
      instance,
      `tool ${tool.name}`,
      ({ signal: abortSignal }) =>
        tool.execute(structuredClone(call.arguments ?? {}), { ...sessionParams(state), abortSignal }),
      { signal },
    );
    return typeof text === "string"
      ? toolResult(call, text, false)
      : toolResult(call, "The tool answered with no text.", true);
  } catch (error) {
    if (!(error instanceof EngineFailure)) throw error;
    state.fail(error.operation, error);
    return toolResult(call, reasonOf(error), true);
  }
}
