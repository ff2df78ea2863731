import { ContextError } from "@ctxengine/core";

/** A store may throw errors of its own. A `ContextError` that is not about the store goes to the caller. */
export function isStoreFault(error: unknown): boolean {
  if (ContextError.is(error)) return /^(STORE_|LEASE_LOST|SESSION_BUSY)/.test(error.code);
  // The formats package throws a `TypeError` for a malformed message.
  return !(error instanceof TypeError);
}
