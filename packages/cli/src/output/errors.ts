import { getSystemErrorMap } from "node:util";
import { oneLine } from "./format.js";

/** Anything thrown, as one line that is safe to print on a terminal. */
export function describeError(error: unknown): string {
  // A refused connection to a name with several addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return error.errors.map(describeError).join("; ");
  if (!(error instanceof Error)) return oneLine(String(error));
  const { path } = error as NodeJS.ErrnoException;
  return oneLine(path ? `${path}: ${causeOf(error)}` : error.message);
}

/** For a failed system call, only its description, without the code, the call and the path. */
function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** The same error, with the file or the setting that it is about in front. */
export function errorAt(location: string, cause: unknown): Error {
  const isFolder = (cause as NodeJS.ErrnoException).code === "EISDIR";
  return new Error(`${location}: ${isFolder ? "a folder, not a file" : causeOf(cause)}`, { cause });
}
