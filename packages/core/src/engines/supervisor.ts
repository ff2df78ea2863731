import type { ContextEngineFactoryContext, Rewrite } from "@ctxengine/plugin-sdk";
import {
  DEFAULT_CONTEXT_ENGINE_ID,
  sharedEngineTable,
  type EngineTable,
  type Quarantine,
  type Registration,
  reasonOf,
} from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../errors.js";
import type { Emitter } from "../events/emitter.js";
import { Activity } from "../activity.js";
import { EngineCall } from "./call.js";
import { EngineFailure, EngineInstance } from "./instance.js";
import { ensureContextEnginesInitialized } from "./registry.js";

export interface SupervisorOptions {
  engineId: string;
  /** A host's own plugins, which shadow the process-wide table. */
  ownTable?: EngineTable;
  factoryContext: ContextEngineFactoryContext;
  callMs: number;
  retryAfterMs?: number;
  now?: () => number;
  emitter: Emitter;
}

/** Why legacy serves in the selected engine's place: a quarantine, a failed call, or a lack of durable turns. */
export interface FallbackReason {
  operation: string;
  reason: string;
}

/** Keeps the one instance of the selected engine, its quarantine, and legacy to stand in for it. */
export class Supervisor {
  readonly engineId: string;
  /** How often the engine has begun to serve, new or back from quarantine. Each time it may have missed something. */
  starts = 0;
  private current: { registration: Registration; instance: Promise<EngineInstance | undefined> } | undefined;
  private legacyInstance: Promise<EngineInstance> | undefined;
  private wasQuarantined = false;
  private readonly disposals = new Activity();

  constructor(private readonly options: SupervisorOptions) {
    ensureContextEnginesInitialized();
    this.engineId = options.engineId;
  }

  get isRegistered(): boolean {
    return this.table.registrations.has(this.engineId);
  }

  /** The selected engine's rewrite applies even while legacy serves. */
  get rewrite(): Rewrite | undefined {
    return this.table.registrations.get(this.engineId)?.factory.rewrite;
  }

  /** The quarantine in force. It also emits `release` for one that was lifted elsewhere, or has expired. */
  quarantine(): Quarantine | undefined {
    const { engineId, table } = this;
    const { retryAfterMs = Infinity, now = Date.now, emitter } = this.options;
    const record = table.quarantines.get(engineId);
    if (record && now() - record.failedAt.getTime() >= retryAfterMs) table.quarantines.delete(engineId);
    if (!this.isRegistered) this.startQuarantine("resolve", this.notFound());

    const current = table.quarantines.get(engineId);
    const lifted = this.wasQuarantined && !current;
    this.wasQuarantined = current !== undefined;
    if (lifted) {
      this.starts++;
      emitter.emit({ type: "release", engineId });
    }
    return current;
  }

  /** The selected engine, or why it cannot serve. */
  async selected(): Promise<EngineInstance | Quarantine> {
    if (this.engineId === DEFAULT_CONTEXT_ENGINE_ID) return this.legacy();
    const before = this.quarantine();
    if (before) return before;
    const registration = this.table.registrations.get(this.engineId)!;
    if (this.current?.registration !== registration) this.replace(registration);
    const instance = await this.current!.instance;
    return instance ?? this.table.quarantines.get(this.engineId) ?? this.selected();
  }

  legacy(): Promise<EngineInstance> {
    ensureContextEnginesInitialized();
    const registration = sharedEngineTable().registrations.get(DEFAULT_CONTEXT_ENGINE_ID)!;
    return (this.legacyInstance ??= this.instantiate(DEFAULT_CONTEXT_ENGINE_ID, registration));
  }

  /** Takes on an engine that the caller made, as if it were registered. */
  adopt(instance: EngineInstance): void {
    this.current = { registration: instance.registration, instance: Promise.resolve(instance) };
  }

  /** Runs `work` with the chosen engine, or else with legacy. `onFallback` comes between, and may throw to stop it. */
  async serve<T>(
    choice: EngineInstance | FallbackReason,
    work: (instance: EngineInstance) => Promise<T>,
    onFallback: (reason: FallbackReason) => void,
  ): Promise<T> {
    if (choice instanceof EngineInstance) {
      try {
        return await work(choice);
      } catch (error) {
        if (!(error instanceof EngineFailure)) throw error;
        onFallback(error);
      }
    } else {
      onFallback(choice);
    }
    return work(await this.legacy());
  }

  reportFailure({ instance, operation, cause, isFault }: EngineFailure, sessionKey?: string): void {
    // A late fault of an instance that has been replaced says nothing about its successor.
    const isCurrent = this.table.registrations.get(this.engineId) === instance.registration;
    if (isFault && isCurrent) this.startQuarantine(operation, cause, sessionKey);
  }

  release(): void {
    this.table.quarantines.delete(this.engineId);
    this.quarantine();
  }

  notFound(): ContextError {
    const tables = [this.options.ownTable, sharedEngineTable()];
    const ids = new Set(tables.flatMap((table) => [...(table?.registrations.keys() ?? [])]));
    const message = `Context engine "${this.engineId}" is not registered. Registered: ${[...ids].join(", ")}.`;
    return new ContextError("ENGINE_NOT_FOUND", message);
  }

  async dispose(): Promise<void> {
    this.disposeWhenIdle(this.current?.instance);
    this.disposeWhenIdle(this.legacyInstance);
    this.current = this.legacyInstance = undefined;
    await this.disposals.idle();
  }

  /** If it is quarantined already, the first reason stays. */
  private startQuarantine(operation: string, error: unknown, sessionKey?: string): void {
    const { engineId, table } = this;
    this.wasQuarantined = true;
    if (table.quarantines.has(engineId)) return;
    const reason = reasonOf(error);
    const owner = table.registrations.get(engineId)?.owner;
    const { now = Date.now, emitter } = this.options;
    const failedAt = new Date(now());
    table.quarantines.set(engineId, { engineId, ...(owner && { owner }), operation, reason, failedAt });
    emitter.logger.error(`Context engine "${engineId}" failed in ${operation} and is quarantined: ${reason}`);
    emitter.emit({ type: "quarantine", sessionKey, engineId, operation, reason });
  }

  /** A quarantine lies in the table that holds the registration. */
  private get table(): EngineTable {
    const { ownTable } = this.options;
    return ownTable?.registrations.has(this.engineId) ? ownTable : sharedEngineTable();
  }

  private replace(registration: Registration): void {
    this.disposeWhenIdle(this.current?.instance);
    this.starts++;
    const instance = this.instantiate(this.engineId, registration).catch((error: unknown) => {
      if (this.current?.registration !== registration) return undefined;
      this.current = undefined;
      this.startQuarantine("factory", error);
      return undefined;
    });
    this.current = { registration, instance };
  }

  private instantiate(id: string, registration: Registration): Promise<EngineInstance> {
    const { callMs, factoryContext } = this.options;
    const call = new EngineCall("factory", { ms: callMs });
    return call.run(async () => {
      const instance = new EngineInstance(
        id,
        await registration.factory({ ...factoryContext }),
        registration,
      );
      // An engine that is created after the deadline is never used.
      if (call.ended) this.disposeWhenIdle(Promise.resolve(instance));
      return instance;
    });
  }

  private disposeWhenIdle(pending: Promise<EngineInstance | undefined> | undefined): void {
    const dispose = async (): Promise<void> => {
      const instance = await pending;
      if (!instance?.has("dispose")) return;
      await instance.activity.idle();
      await instance.invoke("dispose", undefined, new EngineCall("dispose", { ms: this.options.callMs }), {});
    };
    void this.disposals.track(dispose).catch((error: unknown) => this.options.emitter.fail("dispose", error));
  }
}
