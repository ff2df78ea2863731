import type { ContextEngineFactory } from "../contract/engine.js";

export const PUBLIC_CONTEXT_ENGINE_OWNER = "public-sdk";
export const CORE_CONTEXT_ENGINE_OWNER = "core";
export const DEFAULT_CONTEXT_ENGINE_ID = "legacy";

export interface Registration {
  factory: ContextEngineFactory;
  owner: string;
}

export interface Quarantine {
  engineId: string;
  owner?: string;
  operation: string;
  reason: string;
  failedAt: Date;
}

export interface EngineTable {
  registrations: Map<string, Registration>;
  quarantines: Map<string, Quarantine>;
}

export type RegistrationResult = { ok: true } | { ok: false; existingOwner: string };

export function createEngineTable(): EngineTable {
  return { registrations: new Map(), quarantines: new Map() };
}

const TABLE = Symbol.for("ctxengine.engine-table.v1");

/** The process-wide table, shared by every installed copy of these packages. */
export function sharedEngineTable(): EngineTable {
  return ((globalThis as { [TABLE]?: EngineTable })[TABLE] ??= createEngineTable());
}

/** The one rule for who may register an id. */
export function admitEngine(
  table: EngineTable,
  id: string,
  { factory, owner: givenOwner }: Registration,
  { allowSameOwnerRefresh = false }: { allowSameOwnerRefresh?: boolean } = {},
): RegistrationResult {
  if (typeof id !== "string" || !id.trim())
    throw new TypeError("A context engine needs an id that is not blank.");
  const owner = typeof givenOwner === "string" ? givenOwner.trim() : "";
  if (!owner) throw new TypeError(`Context engine "${id}" needs an owner that is not blank.`);
  if (typeof factory !== "function") throw new TypeError(`Context engine "${id}" needs a factory function.`);

  if (id === DEFAULT_CONTEXT_ENGINE_ID && owner !== CORE_CONTEXT_ENGINE_OWNER) {
    return { ok: false, existingOwner: CORE_CONTEXT_ENGINE_OWNER };
  }
  const existing = table.registrations.get(id);
  if (existing && (existing.owner !== owner || !allowSameOwnerRefresh)) {
    return { ok: false, existingOwner: existing.owner };
  }
  table.registrations.set(id, { factory, owner });
  table.quarantines.delete(id);
  return { ok: true };
}

/** Registers an engine for the whole process, always as `PUBLIC_CONTEXT_ENGINE_OWNER`. */
export function registerContextEngine(id: string, factory: ContextEngineFactory): RegistrationResult {
  return admitEngine(sharedEngineTable(), id, { factory, owner: PUBLIC_CONTEXT_ENGINE_OWNER });
}
