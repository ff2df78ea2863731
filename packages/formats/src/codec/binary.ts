import { isRecord, parseJson, type Wire } from "./json.js";

export const BYTES = "ctxengine:bytes";
export const ADDRESS = "ctxengine:url";

/** Past this depth `JSON.stringify` takes over, and reports a cycle. */
const MAX_DEPTH = 200;

/**
 * The value as JSON would give it back, except for the objects that `replace` has an answer for. It shares its
 * strings with the original, which makes it several times quicker than a round trip through text.
 */
function jsonCopy(value: unknown, replace: (object: Wire) => unknown, depth = 0): unknown {
  if (typeof value === "string" || value === undefined) return value;
  if (depth < MAX_DEPTH && Array.isArray(value))
    return value.map((item) => jsonCopy(item, replace, depth + 1) ?? null);
  const replaced = isRecord(value) && replace(value);
  if (replaced) return replaced;
  if (depth >= MAX_DEPTH || !isRecord(value) || value.toJSON) return parseJson(JSON.stringify(value));
  const copy: Wire = {};
  for (const key of Object.keys(value)) {
    const inner = jsonCopy(value[key], replace, depth + 1);
    if (inner === undefined) continue;
    if (key === "__proto__") Object.defineProperty(copy, key, { value: inner, enumerable: true });
    else copy[key] = inner;
  }
  return copy;
}

function tagged(object: object): Wire | undefined {
  if (object instanceof ArrayBuffer) return tagged(new Uint8Array(object));
  if (object instanceof Uint8Array) return { [BYTES]: Buffer.from(object).toString("base64") };
  return object instanceof URL ? { [ADDRESS]: object.href } : undefined;
}

function untagged({ [BYTES]: bytes, [ADDRESS]: address }: Wire): Uint8Array | URL | undefined {
  if (typeof bytes === "string") return new Uint8Array(Buffer.from(bytes, "base64"));
  return typeof address === "string" ? new URL(address) : undefined;
}

/** A JSON copy of a framework's message, in which bytes and URL objects are tagged strings. */
export function toJson(wire: Wire): Wire {
  return jsonCopy(wire, tagged) as Wire;
}

/** Undoes `toJson`. The copy shares no object with the history, so a framework may change it. */
export function fromJson<Written>(wires: readonly Wire[]): Written[] {
  return jsonCopy(wires, untagged) as Written[];
}
