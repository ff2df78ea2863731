import { createHash } from "node:crypto";
import type { ToolCallBlock } from "@ctxengine/plugin-sdk";
import { type Rules, rulesOf } from "@ctxengine/plugin-sdk/internal";
import { shallowEnough } from "./nesting.js";

/** A provider's message, or a part of one. */
export type Wire = Record<string, unknown>;

export function isRecord(value: unknown): value is Wire {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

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

/** A call's arguments. Those that are no JSON object, as when a reply was cut off, stay as `input`. */
export function argumentsOf(given: unknown): Wire {
  const value = typeof given === "string" ? shallowEnough(parseJson(given)) : given;
  if (isRecord(value)) return value;
  return given == null || given === "" ? {} : { input: given };
}

/** Arguments this much longer than their JSON are padded or escaped, and are priced as they are spelled. */
const SPELLING_SLACK = { share: 1.25, characters: 64 };

export function spellingOf(given: unknown): Rules | undefined {
  if (typeof given !== "string" || given.length <= SPELLING_SLACK.characters) return undefined;
  const plain = JSON.stringify(argumentsOf(given)).length;
  return given.length > plain * SPELLING_SLACK.share + SPELLING_SLACK.characters
    ? { spelled: given }
    : undefined;
}

export function writeArguments(call: ToolCallBlock): string {
  const [json, { spelled }] = [JSON.stringify(call.arguments ?? {}), rulesOf(call)];
  return spelled && JSON.stringify(argumentsOf(spelled)) === json ? spelled : json;
}

export function digest(value: unknown, length: number): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, length);
}

/** The items of a list that must hold objects. */
export function recordsOf(list: unknown, place: string): Wire[] {
  if (!Array.isArray(list)) throw new TypeError(`${place} must be an array`);
  const bad = list.findIndex((item) => !isRecord(item));
  if (bad >= 0) throw new TypeError(`${place}[${bad}] must be an object`);
  return list;
}

export function requiredString(value: unknown, place: string): string {
  if (typeof value !== "string") throw new TypeError(`${place} must be a string`);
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
