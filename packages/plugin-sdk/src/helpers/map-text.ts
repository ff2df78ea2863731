import type { Message } from "../contract/messages.js";
import { fileIn } from "./encoded.js";
import { isObject } from "./values.js";

/** Fields that say what a message or block is, or tie it to another. */
const STRUCTURAL_FIELD =
  /^(?:role|type|customType|id|name|toolName|status|api|provider|model|stopReason|mimeType|media_type|synthetic|cache_control)$|[a-z]Id$|_id$|[sS]ignature|[eE]ncrypted/;
/** The same in a converter's `native` record. */
const CONVERTER_FIELD = /^(?:format|form|intact|over|path|gives|needs|awaits|positional)$/;
const MEDIA_FIELD = /data|url|result/i;

/** Which strings of a value are text: in a call's arguments all, in an engine's state only its `text` fields. */
type Zone = "message" | "native" | "arguments" | "state";

function zoneOf(field: string, holder: Record<string, unknown>, zone: Zone): Zone | undefined {
  if (zone === "arguments" || zone === "state") return zone;
  if (field === "arguments" || field === "input") return "arguments";
  if (field === "details" && holder.role === "compactionSummary") return "state";
  if (STRUCTURAL_FIELD.test(field) || (zone === "native" && CONVERTER_FIELD.test(field))) return undefined;
  // A converter's edit holds the value of the provider's field that its path names.
  if (zone === "native" && field === "value" && Array.isArray(holder.path))
    return zoneOf(String(holder.path.at(-1)), {}, "message");
  return field === "native" ? "native" : zone;
}

function isText(holder: object, field: string, zone: Zone): boolean {
  if (zone === "state") return field === "text";
  return zone === "arguments" || !(MEDIA_FIELD.test(field) && fileIn(holder, field));
}

/**
 * Applies `change` to every text that a model could read in a message: what it says, its reasoning, its calls'
 * arguments, and a provider's own fields. Ids, signatures and media stay. With no change it is the same object.
 */
export function mapText<Item extends Message>(message: Item, change: (text: string) => string): Item {
  function visit(value: unknown, field: string, zone: Zone, parent: object): unknown {
    if (typeof value === "string") return isText(parent, field, zone) ? change(value) : value;
    if (!isObject(value)) return value;
    const isList = Array.isArray(value);
    const entries = Object.entries(value).map(([key, inner]): [string, unknown] => {
      const innerZone = isList ? zone : zoneOf(key, value, zone);
      return [key, innerZone ? visit(inner, isList ? field : key, innerZone, value) : inner];
    });
    if (entries.every(([key, inner]) => inner === value[key])) return value;
    return isList ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
  }
  return visit(message, "", "message", {}) as Item;
}
