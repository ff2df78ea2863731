import { hash } from "node:crypto";
import { isRecord } from "@ctxengine/plugin-sdk";

/** A provider's message, or a part of one. */
export type Wire = Record<string, unknown>;

export { isRecord };

export function recordOf(value: unknown): Wire {
  return isRecord(value) ? value : {};
}

export function stringOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function digest(value: unknown, length: number): string {
  return hash("sha256", JSON.stringify(value)).slice(0, length);
}

/** The items of a list that must hold objects. */
export function recordsOf(list: unknown, label: string): Wire[] {
  if (!Array.isArray(list)) throw new TypeError(`${label} must be an array`);
  const bad = list.findIndex((item) => !isRecord(item));
  if (bad >= 0) throw new TypeError(`${label}[${bad}] must be an object`);
  return list;
}

export function requiredString(value: unknown, label: string): string {
  if (typeof value !== "string") throw new TypeError(`${label} must be a string`);
  return value;
}

/** Reads each message of a list, and names the one that cannot be read. */
export function readEach<Result>(list: unknown, read: (wire: Wire, index: number) => Result): Result[] {
  return recordsOf(list, "messages").map((wire, index) => {
    try {
      return read(wire, index);
    } catch (cause) {
      if (!(cause instanceof TypeError)) throw cause;
      throw new TypeError(`messages[${index}]: ${cause.message}`, { cause });
    }
  });
}
