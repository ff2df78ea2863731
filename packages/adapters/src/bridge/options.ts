import { ContextError, type ContextHost, type Session } from "@ctxengine/core";
import { problemWithOptions } from "@ctxengine/plugin-sdk/internal";
import { isStoreFault } from "./store-fault.js";

function invalid(message: string): ContextError {
  return new ContextError("CONFIG_INVALID", message);
}

function kindOf(value: unknown): string {
  if (value === null || typeof value === "number") return String(value);
  return Array.isArray(value) ? "an array" : `a value of type ${typeof value}`;
}

export function checkOptions(options: unknown, known: readonly string[], where: string): void {
  const problem = options !== undefined && problemWithOptions(options, known);
  if (problem) throw invalid(`${where}: ${problem}`);
}

export function checkChoice(value: unknown, choices: readonly unknown[], where: string): void {
  if (value === undefined || choices.includes(value)) return;
  const given = typeof value === "string" ? JSON.stringify(value) : kindOf(value);
  throw invalid(
    `${where}: expected ${choices.map((one) => JSON.stringify(one)).join(" or ")}, got ${given}.`,
  );
}

/** A session's id, a scope or another name. A number that has been rounded may stand for two users, and is refused. */
export function nameOf(value: unknown, where: string): string | undefined {
  if (value === undefined || typeof value === "string") return value;
  if (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  throw invalid(`${where}: expected a string or an exact number, got ${kindOf(value)}.`);
}

/** How a call names its session: each value, and the place where the caller sets it. */
interface SessionReference {
  id: [value: unknown, where: string];
  scope: [value: unknown, where: string];
}

/**
 * The session that the call names. A call through a given session may name only that one. With `allowsStandby`, for a
 * caller that sends its whole history, a session in memory stands in if the store fails.
 */
export async function sessionOf(
  source: Session | ContextHost,
  reference: SessionReference,
  allowsStandby = false,
): Promise<Session> {
  const [id, scope] = [nameOf(...reference.id), nameOf(...reference.scope)];
  if ("session" in source) {
    if (!id)
      throw new ContextError("SESSION_NOT_FOUND", `The call names no session: set ${reference.id[1]}.`);
    return source.session(id, { scope }).catch((error: unknown) => {
      if (allowsStandby && isStoreFault(error)) return source.standby(id, error, { scope });
      throw error;
    });
  }
  if (id !== undefined && id !== source.id)
    throw invalid(`${reference.id[1]} names another session than "${source.id}". Give the adapter the host.`);
  if (scope !== undefined && scope !== source.scope)
    throw new ContextError(
      "SCOPE_MISMATCH",
      `${reference.scope[1]} names another scope than that of session "${source.id}".`,
    );
  return source;
}
