import pLimit from "p-limit";
import { ContextError } from "../errors.js";
import type { ContextStore, StoredSession } from "./store.js";

export const SCOPE_KEY = "host/scope";
const READS_AT_ONCE = 8;

/** A scope as it is stored. A number that has been rounded may stand for two users, and is refused. */
export function scopeName(scope: unknown): string {
  if (typeof scope === "string") return scope;
  if (typeof scope === "number" && Math.abs(scope) <= Number.MAX_SAFE_INTEGER) return String(scope);
  const given = typeof scope === "number" || scope === null ? String(scope) : typeof scope;
  throw new ContextError("CONFIG_INVALID", `scope: expected a string or an exact number, got ${given}.`);
}

export async function scopeOfSession(store: ContextStore, sessionKey: string): Promise<string | undefined> {
  const log = store.open(sessionKey);
  return (await log.state.get(SCOPE_KEY).finally(() => log.close())) as string | undefined;
}

/** A scope's sessions, those with no entry too. Each is checked, since a store may ignore the filter. */
export async function sessionsOfScope(store: ContextStore, scope: string): Promise<StoredSession[]> {
  const listed = await store.list({ having: { key: SCOPE_KEY, value: scope } });
  const scopes = await pLimit(READS_AT_ONCE).map(listed, ({ sessionKey }) =>
    scopeOfSession(store, sessionKey),
  );
  return listed.filter((_, index) => scopes[index] === scope);
}
