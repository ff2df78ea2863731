/** Deeper than this, a value is read as its JSON text. Stores and recursive code cannot take any depth. */
export const MAX_NESTING = 64;

function textOf(value: object): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (error instanceof RangeError) return "[nested too deeply to read]";
    throw error;
  }
}

/** A deep copy of arrays and plain objects, in which what lies deeper than `MAX_NESTING` is text. */
export function shallowEnough<Value>(value: Value, depth = 0): Value {
  if (typeof value !== "object" || value === null) return value;
  if (depth >= MAX_NESTING) return textOf(value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => shallowEnough(item, depth + 1)) as Value;
  if (Object.prototype.toString.call(value) !== "[object Object]") return value;
  const copy = { ...value };
  for (const field in copy) copy[field] = shallowEnough(copy[field], depth + 1);
  return copy;
}
