/** Anything thrown, as one line that is safe to print on a terminal. */
export function describeError(error: unknown): string {
  // A refused connection to a name with several addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return error.errors.map(describeError).join("; ");
  return oneLine(error instanceof Error ? error.message : String(error));
}

/** Text from a file or a plugin can hold line breaks and escape sequences. */
export function oneLine(text: string): string {
  return text.replace(/\s*\p{Cc}[\s\p{Cc}]*/gu, " ").trim();
}
