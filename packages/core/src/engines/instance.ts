import type { ContextEngine, ContextEngineInfo, EngineTool } from "@ctxengine/plugin-sdk";
import {
  acceptedParams,
  callContext,
  declaresDurableTurns,
  DEFAULT_CONTEXT_ENGINE_ID,
  describeIssues,
  engineInfoSchema,
  resultSchemas,
  SESSION_METHODS,
  type CallContext,
  type ParamsOf,
  type Registration,
  type ResultOf,
  reasonOf,
} from "@ctxengine/plugin-sdk/internal";
import { z } from "zod";
import { Activity } from "../activity.js";
import type { EngineCall } from "./call.js";

export const ENGINE_METHODS = [
  ...SESSION_METHODS,
  "prepareSubagentSpawn",
  "onSubagentEnded",
  "dispose",
] as const;

export type Method = (typeof ENGINE_METHODS)[number];

export const callable = z.custom((value) => typeof value === "function", "expected a function");
const tool = z.object({
  name: z.string().min(1),
  description: z.string(),
  parameters: z.looseObject({}),
  execute: callable,
});
const engineSchema = z.object({
  info: engineInfoSchema,
  ingest: callable,
  assemble: callable,
  compact: callable,
  tools: z.array(tool).optional(),
});

/** A call of an engine other than legacy that did not end well. */
export class EngineFailure extends Error {
  constructor(
    readonly instance: EngineInstance,
    readonly operation: string,
    cause: unknown,
    /** False where the host's own store or model is to blame. */
    readonly isFault = true,
  ) {
    super(reasonOf(cause), { cause });
  }

  get reason(): string {
    return this.message;
  }
}

/** An engine that has been checked, and the only way to call it. */
export class EngineInstance {
  readonly info: ContextEngineInfo;
  readonly tools: readonly EngineTool[];
  readonly isLegacy: boolean;
  readonly activity = new Activity();
  private readonly methods: ReadonlySet<Method>;

  constructor(
    readonly id: string,
    readonly engine: ContextEngine,
    readonly registration: Registration,
  ) {
    const { data, error } = engineSchema.safeParse(engine);
    if (error) throw new TypeError(`It is not a context engine: ${describeIssues(error)}.`);
    this.info = data.info as ContextEngineInfo;
    this.tools = [...(engine.tools ?? [])];
    this.methods = new Set(ENGINE_METHODS.filter((method) => typeof engine[method] === "function"));
    this.isLegacy = id === DEFAULT_CONTEXT_ENGINE_ID;
  }

  has(method: Method): boolean {
    return this.methods.has(method);
  }

  get worksInBackground(): boolean {
    return this.info.turnMaintenanceMode === "background";
  }

  /** Read anew each time, since an engine that was passed over is tried again on the next turn. */
  get durability(): "full" | "half" | "none" {
    try {
      const { info } = this.engine;
      const { currentTurnFence, turnAdvancementIdempotency } = info.transcriptSemantics ?? {};
      if (!currentTurnFence && !turnAdvancementIdempotency && !this.has("commitTurn")) return "none";
      return declaresDurableTurns(info) && this.has("commitTurn") ? "full" : "half";
    } catch {
      return "half";
    }
  }

  /** Calls a method with the parameters that the engine accepts, and checks its answer. */
  async invoke<Name extends Method>(
    method: Name,
    params: ParamsOf<Name>,
    call: EngineCall,
    context: CallContext,
  ): Promise<ResultOf<Name>> {
    const { engine } = this;
    const args = params ? [acceptedParams(this.info, method, params)] : [];
    const result = await this.run(
      call,
      context,
      () => Reflect.apply(engine[method]!, engine, args) as unknown,
    );
    return this.check(method, () => {
      const { data = result, error } = resultSchemas[method]?.safeParse(result) ?? {};
      if (error) throw new TypeError(describeIssues(error));
      return data as ResultOf<Name>;
    });
  }

  /** Runs the engine's code under the call's deadline. The caller's abort and legacy's errors pass as they are. */
  async run<T>(call: EngineCall, context: CallContext, work: () => T | Promise<T>): Promise<T> {
    try {
      return await this.activity.track(() => call.run(() => callContext().run(context, work)));
    } catch (error) {
      call.callerSignal?.throwIfAborted();
      throw this.isLegacy ? error : new EngineFailure(this, call.operation, error, !call.blamesHost);
    }
  }

  /** Reads an answer. Whatever `read` throws makes the answer malformed. */
  check<T>(operation: string, read: () => T): T {
    try {
      return read();
    } catch (cause) {
      throw this.malformed(operation, reasonOf(cause));
    }
  }

  malformed(operation: string, problem: string): Error {
    const error = new TypeError(`${operation} returned a malformed result: ${problem}`);
    return this.isLegacy ? error : new EngineFailure(this, operation, error);
  }
}
