/** Freezes what a store has just parsed, or what we have just built from frozen parts. */
export function deepFreeze<T>(value: T): T {
  if (isObject(value) && !Object.isFrozen(value) && !ArrayBuffer.isView(value)) {
    for (const inner of Object.values(value)) deepFreeze(inner);
    Object.freeze(value);
  }
  return value;
}

/** An object or an array. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** An object that is not an array. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return isObject(value) && !Array.isArray(value);
}

/** What is wrong with an object of options, if anything. A misspelt `scope` would put two users in one session. */
export function problemWithOptions(options: unknown, known: readonly string[]): string | undefined {
  const choices = known.length > 0 ? `The options are: ${known.join(", ")}.` : "It takes none.";
  if (!isRecord(options)) return `expected an object of options. ${choices}`;
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  return unknown === undefined ? undefined : `unknown option "${unknown}". ${choices}`;
}

/** The message of anything thrown, even of a value that resists being read. */
export function reasonOf(error: unknown): string {
  try {
    return String(error instanceof Error ? error.message : error) || "no reason given";
  } catch {
    return "an unreadable error";
  }
}

/** The object or array that the text is, if it is one. */
export function parseJsonObject(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Every string in a value, at any depth, as in a call's arguments. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return isObject(value) ? Object.values(value).flatMap(stringsIn) : [];
}
