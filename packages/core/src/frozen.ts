import { type Message } from "@ctxengine/plugin-sdk";
import { messageSchema, describeIssues } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "./errors.js";

const MAX_CHARACTERS = 32 * 2 ** 20;
const MAX_DEPTH = 200;
const CHARACTERS_PER_VALUE = 4;
const BYTES_PER_VALUE = 16;

/** A deep, frozen copy that holds what JSON would, so that every store gives the same message back. */
export function frozenCopy<T>(root: T, name: string): T {
  let characters = 0;
  const path: (string | number)[] = [];

  function refuse(problem: string): never {
    throw new ContextError("MESSAGE_INVALID", `${[name, ...path.slice(0, 8)].join(".")} ${problem}.`);
  }

  function copyAt(key: string | number, value: unknown): unknown {
    path.push(key);
    const copied = copy(value);
    path.pop();
    return copied;
  }

  function copy(value: unknown): unknown {
    characters += typeof value === "string" ? value.length : CHARACTERS_PER_VALUE;
    if (characters > MAX_CHARACTERS) {
      throw new ContextError(
        "MESSAGE_TOO_LARGE",
        `${name} is over the limit of ${MAX_CHARACTERS} characters.`,
      );
    }
    if (typeof value === "number") return Number.isFinite(value) ? value : null;
    if (typeof value === "bigint") refuse("is a BigInt, which JSON cannot hold: pass a string");
    if (typeof value === "function" || typeof value === "symbol") return undefined;
    if (typeof value !== "object" || value === null) return value;
    if (path.length > MAX_DEPTH) refuse(`refers to itself or is nested deeper than ${MAX_DEPTH} levels`);

    if (Array.isArray(value)) {
      const items: unknown[] = [];
      for (let index = 0; index < value.length; index++) items.push(copyAt(index, value[index]) ?? null);
      return Object.freeze(items);
    }
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) refuse("is binary: pass it as base64");
    if (value instanceof Map || value instanceof Set) refuse("is a Map or a Set: pass an object or an array");
    if ("toJSON" in value && typeof value.toJSON === "function") return copyAt("toJSON()", value.toJSON());

    const copied: Record<string, unknown> = {};
    for (const key of Object.keys(value)) {
      characters += key.length;
      const inner = copyAt(key, (value as Record<string, unknown>)[key]);
      if (inner === undefined) continue;
      if (key === "__proto__") Object.defineProperty(copied, key, { value: inner, enumerable: true });
      else copied[key] = inner;
    }
    return Object.freeze(copied);
  }

  return copy(root) as T;
}

/** About the bytes that a JSON value takes in memory. */
export function sizeOf(value: unknown): number {
  if (typeof value === "string") return BYTES_PER_VALUE + value.length;
  let size = BYTES_PER_VALUE;
  if (typeof value === "object")
    for (const key in value) size += sizeOf((value as Record<string, unknown>)[key]);
  return size;
}

/** A checked, frozen copy of a message from outside. */
export function parseMessage(value: unknown, name: string): Message {
  const message = frozenCopy(value, name);
  const { error } = messageSchema.safeParse(message);
  if (error) throw new ContextError("MESSAGE_INVALID", `${describeIssues(error, name)}.`);
  return message as Message;
}
