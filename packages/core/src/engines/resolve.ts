// For hosts that keep their own loop and storage.
import { LegacyContextEngine } from "@ctxengine/legacy-engine";
import {
  PUBLIC_CONTEXT_ENGINE_OWNER,
  type AssembleParams,
  type AssembleResult,
  type ContextEngine,
  type Logger,
  type Message,
} from "@ctxengine/plugin-sdk";
import {
  messageSchema,
  DEFAULT_CONTEXT_ENGINE_ID,
  describeIssues,
  sharedEngineTable,
  type EngineTable,
  type ParamsOf,
} from "@ctxengine/plugin-sdk/internal";
import { rewriteMessage } from "@ctxengine/plugin-sdk/host";
import { sessionlessContext } from "./sessionless.js";
import { ContextError } from "../errors.js";
import { Emitter } from "../events/emitter.js";
import type { HostEvent } from "../events/events.js";
import {
  DEFAULT_CALL_MS,
  resolveCompactionTimeoutMs,
  selectedEngineId,
  type HostConfig,
} from "../plugins/config.js";
import { EngineCall } from "./call.js";
import { ENGINE_METHODS, EngineFailure, EngineInstance, type Method } from "./instance.js";
import { Supervisor } from "./supervisor.js";

export interface ResolveOptions {
  agentDir?: string;
  workspaceDir?: string;
  timeouts?: { callMs?: number; compactMs?: number };
  retryAfterMs?: number;
  logger?: Logger;
  onEvent?: (event: HostEvent) => void;
}

/** What legacy answers for a method that it lacks. */
const EMPTY_RESULTS: Partial<Record<Method, object>> = {
  bootstrap: { bootstrapped: false },
  ingestBatch: { ingestedCount: 0 },
  commitTurn: { status: "committed" },
  maintain: { changed: false, bytesFreed: 0, rewrittenEntries: 0 },
};

type AnyParams = { abortSignal?: AbortSignal; messages?: Message[] };

function checkMessages(result: AssembleResult, params: AssembleParams): void {
  const handed = new Set(params.messages);
  for (const [index, message] of result.messages.entries()) {
    const error = handed.has(message) ? undefined : messageSchema.safeParse(message).error;
    if (error) throw new TypeError(describeIssues(error, `messages.${index}`));
  }
}

class Resolver {
  readonly supervisor: Supervisor;
  private readonly emitter: Emitter;
  private readonly callMs: number;
  private readonly compactMs: number;

  constructor(engineId: string, options: ResolveOptions & { config?: HostConfig }, ownTable?: EngineTable) {
    const { config, agentDir, workspaceDir, timeouts, retryAfterMs } = options;
    const callMs = (this.callMs = timeouts?.callMs ?? DEFAULT_CALL_MS);
    const emitter = (this.emitter = new Emitter(options));
    const factoryContext = { config, agentDir, workspaceDir };
    this.compactMs = timeouts?.compactMs ?? resolveCompactionTimeoutMs(config);
    this.supervisor = new Supervisor({ engineId, ownTable, factoryContext, callMs, retryAfterMs, emitter });
  }

  /** An engine with the same methods, of which none fails through the engine's fault. */
  guard(instance: EngineInstance): ContextEngine {
    const { supervisor } = this;
    const guarded = {
      get info() {
        return supervisor.quarantine() ? new LegacyContextEngine().info : instance.info;
      },
      ...(instance.tools.length > 0 && { tools: instance.tools }),
    };
    const methods = ENGINE_METHODS.filter((method) => instance.has(method)).map((method) => [
      method,
      method === "dispose" ? () => supervisor.dispose() : (params: AnyParams) => this.serve(method, params),
    ]);
    return Object.assign(guarded, Object.fromEntries(methods)) as ContextEngine;
  }

  private async serve(method: Method, given: AnyParams): Promise<unknown> {
    const { supervisor } = this;
    const params = this.rewritten(given);
    const work = (instance: EngineInstance): Promise<unknown> =>
      this.invoke(instance, method, params).catch((error: unknown) => {
        // The safety timeout aborts through the caller's signal, and is the engine's fault all the same.
        if (ContextError.is(error, "DEADLINE_EXCEEDED"))
          supervisor.reportFailure(new EngineFailure(instance, method, error));
        throw error;
      });
    return supervisor.serve(await supervisor.selected(), work, (why) => {
      if (why instanceof EngineFailure) supervisor.reportFailure(why);
      this.emitter.emit({
        type: "fallback",
        engineId: supervisor.engineId,
        operation: method,
        reason: why.reason,
      });
    });
  }

  /** For the selected engine and legacy alike. */
  private rewritten(params: AnyParams): AnyParams {
    const { rewrite } = this.supervisor;
    if (!rewrite || !params.messages) return params;
    const warn = (reason: string): void => this.emitter.logger.warn(reason);
    const messages = params.messages.map((message) => {
      // The caller's own objects must not be frozen.
      const copy = structuredClone(message);
      const changed = rewriteMessage(copy, 0, rewrite, warn);
      return changed === copy ? message : structuredClone(changed);
    });
    return { ...params, messages };
  }

  private async invoke(instance: EngineInstance, method: Method, params: AnyParams): Promise<unknown> {
    if (!instance.has(method)) return structuredClone(EMPTY_RESULTS[method]);
    const isLong = method === "compact" || method === "maintain";
    const call = new EngineCall(method, { ms: isLong ? this.compactMs : this.callMs }, params.abortSignal);
    const own = {
      ...params,
      ...(params.messages && { messages: [...params.messages] }),
      ...(isLong && { abortSignal: call.signal }),
    };
    const result = await instance.invoke(
      method,
      own as ParamsOf<Method>,
      call,
      sessionlessContext(this.compactMs),
    );
    if (method === "assemble")
      instance.check(method, () => checkMessages(result as AssembleResult, params as AssembleParams));
    return result;
  }
}

/** The engine of `plugins.slots.contextEngine`, guarded by quarantine; legacy if it cannot be had. */
export async function resolveContextEngine(
  config?: HostConfig,
  options: ResolveOptions = {},
): Promise<ContextEngine> {
  const resolver = new Resolver(selectedEngineId(config), { ...options, config });
  const selected = await resolver.supervisor.selected();
  if (selected instanceof EngineInstance && !selected.isLegacy) return resolver.guard(selected);
  const legacy = await resolver.supervisor.legacy();
  return resolver.supervisor.rewrite ? resolver.guard(legacy) : legacy.engine;
}

export function resolveDefaultContextEngine(): Promise<ContextEngine> {
  return resolveContextEngine();
}

/**
 * Guards an engine that the caller made. After a throw, a missed deadline or a malformed result its id is
 * quarantined for the process, and legacy finishes that call and serves the later ones.
 */
export function wrapContextEngineWithRuntimeQuarantine(
  engine: ContextEngine,
  options: ResolveOptions & { engineId?: string; config?: HostConfig } = {},
): ContextEngine {
  const id = options.engineId ?? engine.info.id;
  if (id === DEFAULT_CONTEXT_ENGINE_ID) return engine;
  const { registrations, quarantines } = sharedEngineTable();
  const registration = {
    factory: Object.assign(() => engine, { rewrite: registrations.get(id)?.factory.rewrite }),
    owner: registrations.get(id)?.owner ?? PUBLIC_CONTEXT_ENGINE_OWNER,
  };
  const resolver = new Resolver(id, options, { registrations: new Map([[id, registration]]), quarantines });
  const instance = new EngineInstance(id, engine, registration);
  resolver.supervisor.adopt(instance);
  return resolver.guard(instance);
}
