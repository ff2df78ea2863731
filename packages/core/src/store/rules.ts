import { ContextError } from "../errors.js";
import { reasonOf } from "@ctxengine/plugin-sdk/internal";
import type { LogEntry } from "./entries.js";

/** A session's key as it stands in a message. */
export function sessionName(sessionKey: string): string {
  return `Session ${JSON.stringify(sessionKey.length > 80 ? `${sessionKey.slice(0, 80)}…` : sessionKey)}`;
}

export function sessionBusy(sessionKey: string, waitMs: number, holder = "another writer"): ContextError {
  return new ContextError(
    "SESSION_BUSY",
    `${sessionName(sessionKey)} is held by ${holder}, and was not freed within ${waitMs} ms. Try again, or raise timeouts.leaseMs.`,
  );
}

export function leaseLost(sessionKey: string): ContextError {
  return new ContextError(
    "LEASE_LOST",
    `${sessionName(sessionKey)} was not written: the lease was released or taken over, or the session was deleted.`,
  );
}

/** Throws `STORE_CONFLICT` unless the entries go on from `head` with no gap. */
export function checkContinues(sessionKey: string, head: number, entries: readonly LogEntry[]): void {
  const index = entries.findIndex((entry, offset) => entry.seq !== head + 1 + offset);
  if (index < 0) return;
  throw new ContextError(
    "STORE_CONFLICT",
    `${sessionName(sessionKey)} was not written: expected seq ${head + 1 + index}, got ${entries[index]!.seq}.`,
  );
}

/** A state value as JSON text, or undefined for a deletion. */
export function encodeValue(key: string, value: unknown): string | undefined {
  if (value === undefined) return undefined;
  try {
    const json = JSON.stringify(value) as string | undefined;
    if (json === undefined) throw new TypeError(`it is a ${typeof value}`);
    return json;
  } catch (cause) {
    const message = `The value of state key ${JSON.stringify(key)} is not JSON: ${reasonOf(cause)}`;
    throw new ContextError("STORE_FAILED", message, { cause });
  }
}
