import type { CompactionRequest, CompactParams, CompactResult, HostOperation } from "@ctxengine/plugin-sdk";
import type { CallContext } from "@ctxengine/plugin-sdk/internal";
import { EngineCall } from "../engines/call.js";
import { EngineFailure, Instance, type Method, type ParamsOf, type ResultOf } from "../engines/instance.js";
import { checkRequirements } from "../engines/requirements.js";
import { ContextError } from "../errors.js";
import { Services, type ServicesNeeds } from "./services.js";
import type { Needs } from "./state.js";

type RunnerNeeds = Needs<"key" | "journal" | "llm" | "noteFallback", "options" | "timeouts" | "supervisor"> &
  ServicesNeeds;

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

/** Why legacy serves in the selected engine's place. */
interface Excuse {
  operation: string;
  reason: string;
}

/** Calls the selected engine for one session, and hands the work to legacy where it must. */
export class Runner {
  private passedOver: { turn: number; excuse: Excuse } | undefined;

  constructor(
    private readonly state: RunnerNeeds,
    private readonly defaults: Required<Pick<CallSettings, "onRequest" | "compactNatively">>,
  ) {}

  /** Work that must be done: by the selected engine, or else by legacy. */
  async serve<T>(operation: string, work: (instance: Instance) => Promise<T>): Promise<T> {
    const { supervisor } = this.state.environment;
    const choice = await this.choose();
    if (choice instanceof Instance) {
      try {
        return await work(choice);
      } catch (error) {
        this.absorb(error);
      }
    } else {
      this.fallBack(operation, choice);
    }
    return work(await supervisor.legacy());
  }

  /** Work that legacy has no need of. An engine that misses it catches up when it serves again. */
  async notify<T>(work: (instance: Instance) => Promise<T>): Promise<T | undefined> {
    const choice = await this.choose();
    if (!(choice instanceof Instance) || choice.isLegacy) return undefined;
    try {
      return await work(choice);
    } catch (error) {
      this.absorb(error);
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
    const { environment, llm, journal } = this.state;
    const has = { llm: llm !== undefined, rewrite: journal.rewriter !== undefined };
    checkRequirements(instance, operation, environment.options.capabilities, has);
  }

  /** Rethrows whatever is not an engine's failure. */
  absorb(error: unknown): void {
    if (!(error instanceof EngineFailure)) throw error;
    const { supervisor, options } = this.state.environment;
    supervisor.blame(error, this.state.key);
    if (options.strict && !error.isFault) throw error.cause;
    this.fallBack(error.operation, { operation: error.operation, reason: error.message }, error.cause);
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

  private async choose(): Promise<Instance | Excuse> {
    const { environment, journal } = this.state;
    const selected = await environment.supervisor.selected();
    if (!(selected instanceof Instance) || selected.isLegacy) return selected;

    // A turn that began on legacy stays there, through its retries too.
    const turn = journal.active.lastTurnSeq;
    if (this.passedOver?.turn === turn) return this.passedOver.excuse;
    const { durability } = selected;
    if (durability === "full" || (durability === "none" && !environment.options.requireDurableTurns))
      return selected;
    const reason =
      "It does not declare durable turns in full: both transcriptSemantics values, and commitTurn.";
    this.passedOver = { turn, excuse: { operation: "resolve", reason } };
    return this.passedOver.excuse;
  }

  private fallBack(operation: string, excuse: Excuse, cause?: unknown): void {
    const { supervisor, options } = this.state.environment;
    const { engineId } = supervisor;
    if (options.strict) {
      if (!supervisor.isRegistered) throw supervisor.notFound();
      const message = `Context engine "${engineId}" failed in ${excuse.operation}: ${excuse.reason}`;
      throw new ContextError("ENGINE_FAILED", message, { cause });
    }
    this.state.noteFallback({ engineId, operation, reason: excuse.reason });
  }
}
