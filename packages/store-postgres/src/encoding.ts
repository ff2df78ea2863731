import { createHash } from "node:crypto";
import { ContextError } from "@ctxengine/core";

/** How much of a sort key is indexed. An index row must stay under about 2,700 bytes. */
export const INDEXED_BYTES = 1024;

/** A fixed-size name for strings of any length and content. */
export function idOf(...parts: string[]): Buffer {
  return createHash("sha256").update(JSON.stringify(parts)).digest().subarray(0, 16);
}

/** Two bytes a code unit, with surrogates lifted above the rest, so that byte order is code point order. */
export function sortKey(key: string): Buffer {
  const bytes = Buffer.alloc(key.length * 2);
  for (let index = 0; index < key.length; index++) {
    const unit = key.charCodeAt(index);
    const shift = unit < 0xe000 ? 0x2000 : -0x800;
    bytes.writeUInt16BE(unit < 0xd800 ? unit : unit + shift, index * 2);
  }
  return bytes;
}

/** Stored as `text`: `jsonb` would reorder keys, and refuse NUL and lone surrogates. */
export function toJson(value: unknown, what: string): string {
  try {
    const json = JSON.stringify(value) as string | undefined;
    if (json === undefined) throw new TypeError(`it is a ${typeof value}`);
    return json;
  } catch (cause) {
    throw new ContextError("STORE_FAILED", `${what} is not JSON: ${(cause as Error).message}`, { cause });
  }
}

/** SQL's "no bound" is null. */
export function bound(value: number | undefined): number | null {
  return value === undefined || value >= Number.MAX_SAFE_INTEGER ? null : Math.max(value, 0);
}
