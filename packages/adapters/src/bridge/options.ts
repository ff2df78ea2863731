import { ContextError, type ContextHost, type Session } from "@ctxengine/core";
import { isStoreFault } from "./store-fault.js";

function invalid(message: string): ContextError {
  return new ContextError("CONFIG_INVALID", message);
}

function kindOf(value: unknown): string {
  if (value === null || typeof value === "number") return String(value);
  return Array.isArray(value) ? "an array" : `a value of type ${typeof value}`;
}

/** Refuses a key that we do not know: a misspelt `scope` would otherwise put two users in one session. */
export function checkOptions(options: unknown, known: readonly string[], where: string): void {
  if (options === undefined) return;
  if (typeof options !== "object" || options === null || Array.isArray(options))
    throw invalid(`${where}: expected an object, got ${kindOf(options)}.`);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const choices = known.length > 0 ? `The options are: ${known.join(", ")}.` : "It takes none.";
  throw invalid(`${where}: unknown option "${unknown}". ${choices}`);
}

export function checkChoice(value: unknown, choices: readonly unknown[], where: string): void {
  if (value === undefined || choices.includes(value)) return;
  const given = typeof value === "string" ? JSON.stringify(value) : kindOf(value);
  throw invalid(
    `${where}: expected ${choices.map((one) => JSON.stringify(one)).join(" or ")}, got ${given}.`,
  );
}

/** A session's id or a scope. A number that has been rounded may stand for two users, and is refused. */
export function nameOf(value: unknown, where: string): string | undefined {
  if (value === undefined || typeof value === "string") return value;
  if (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  throw invalid(`${where}: expected a string or an exact number, got ${kindOf(value)}.`);
}

/** How a call names its session: each value, and the place where the caller sets it. */
export interface Naming {
  id: [value: unknown, where: string];
  scope: [value: unknown, where: string];
}

/** The session that the call names. A call through a given session may name only that one. `mayStandBy` is for a caller that sends its whole history. */
export async function sessionOf(
  source: Session | ContextHost,
  naming: Naming,
  mayStandBy = false,
): Promise<Session> {
  const [id, scope] = [nameOf(...naming.id), nameOf(...naming.scope)];
  if ("session" in source) {
    if (!id) throw new ContextError("SESSION_NOT_FOUND", `The call names no session: set ${naming.id[1]}.`);
    return source.session(id, { scope }).catch((error: unknown) => {
      if (mayStandBy && isStoreFault(error)) return source.standby(id, error, { scope });
      throw error;
    });
  }
  if (id !== undefined && id !== source.id)
    throw invalid(`${naming.id[1]} names another session than "${source.id}". Give the adapter the host.`);
  if (scope !== undefined && scope !== source.scope)
    throw new ContextError(
      "SCOPE_MISMATCH",
      `${naming.scope[1]} names another scope than that of session "${source.id}".`,
    );
  return source;
}
