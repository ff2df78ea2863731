import { AsyncLocalStorage } from "node:async_hooks";
import type { CompactParams, CompactResult } from "../contract/engine.js";
import type { HostServices } from "../contract/services.js";

/** What a host puts around each call of an engine. */
export interface CallContext {
  /** Absent in a host that keeps its own loop and storage. */
  readonly services?: HostServices;
  compactNatively?(params: CompactParams): Promise<CompactResult>;
}

const STORAGE = Symbol.for("ctxengine.call-context.v1");

/** Shared by symbol, so that a copy of the SDK inlined in an engine finds the host that called it. */
export function callContext(): AsyncLocalStorage<CallContext> {
  return ((globalThis as { [STORAGE]?: AsyncLocalStorage<CallContext> })[STORAGE] ??=
    new AsyncLocalStorage());
}

/** The services for the session of the engine call in progress. They expire with that call. */
export function hostServices(): HostServices {
  const services = callContext().getStore()?.services;
  if (!services) {
    throw new Error(
      "hostServices() needs a call about a session: use it inside a method of an engine that a " +
        "ctxengine host runs or that defineEnginePlugin made.",
    );
  }
  return services;
}
