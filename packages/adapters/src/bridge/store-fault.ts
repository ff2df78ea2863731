import { ContextError } from "@ctxengine/core";

/** A store may throw errors of its own. Any of ours that is not about the store is the caller's to hear. */
export function isStoreFault(error: unknown): boolean {
  if (ContextError.is(error)) return /^(STORE_|LEASE_LOST|SESSION_BUSY)/.test(error.code);
  // The formats refuse a bad message so.
  return !(error instanceof TypeError);
}
