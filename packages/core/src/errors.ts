/** Each code has an entry, with its remedy, in docs/errors.md. */
export type ErrorCode =
  | "BUDGET_TOO_SMALL"
  | "CONFIG_INVALID"
  | "CONTEXT_OVERFLOW"
  | "DEADLINE_EXCEEDED"
  | "ENGINE_FAILED"
  | "ENGINE_NOT_FOUND"
  | "HOST_DISPOSED"
  | "HOST_UNSUPPORTED"
  | "IMPORT_INVALID"
  | "LEASE_LOST"
  | "MESSAGE_INVALID"
  | "MESSAGE_NOT_FOUND"
  | "MESSAGE_TOO_LARGE"
  | "SCOPE_MISMATCH"
  | "SERVICE_UNAVAILABLE"
  | "SESSION_BUSY"
  | "SESSION_CLOSED"
  | "SESSION_DELETED"
  | "SESSION_EXISTS"
  | "SESSION_NOT_FOUND"
  | "STORE_CONFLICT"
  | "STORE_FAILED"
  | "STORE_VERSION_UNSUPPORTED"
  | "TOOL_NOT_FOUND";

const BRAND = Symbol.for("ctxengine.error");

export class ContextError extends Error {
  override readonly name = "ContextError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** Unlike `instanceof`, this also knows the errors of another installed copy. */
  static is(error: unknown, code?: ErrorCode): error is ContextError {
    return (
      error instanceof Error && BRAND in error && (!code || (error as unknown as ContextError).code === code)
    );
  }
}
