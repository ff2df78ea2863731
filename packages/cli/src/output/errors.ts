import { getSystemErrorMap } from "node:util";

/** Anything thrown, as one line that is safe to print on a terminal. */
export function describeError(error: unknown): string {
  // A refused connection to a name with several addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return error.errors.map(describeError).join("; ");
  if (!(error instanceof Error)) return oneLine(String(error));
  const { path } = error as NodeJS.ErrnoException;
  return oneLine(path ? `${path}: ${causeOf(error)}` : error.message);
}

/** For a failed system call, the system's words alone, without its code, call and path. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** Text from a file or a plugin can hold line breaks and escape sequences. */
export function oneLine(text: string): string {
  return text.replace(/\s*\p{Cc}[\s\p{Cc}]*/gu, " ").trim();
}
