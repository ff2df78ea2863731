import { hash } from "node:crypto";
import type { Message } from "@ctxengine/plugin-sdk";
import { canonicalForm, unsigned } from "@ctxengine/plugin-sdk/internal";

/** The version of the hash. An id of another version is never found, which costs one reading of the log. */
const ID_PREFIX = "r1-";
const ID_CHARACTERS = 27;
/** Fields of an item or a part that move from one request to the next. */
const MARKS = new Set(["cache_control", "providerOptions", "providerMetadata"]);

function fieldsText(fields: Record<string, unknown>, skipped?: readonly string[]): string {
  const isPart = "type" in fields || "role" in fields;
  let text = "{";
  for (const field in fields) {
    let value = fields[field];
    if (value === undefined || (isPart && MARKS.has(field)) || skipped?.includes(field)) continue;
    // A client turns a string into a block for as long as it bears a cache mark.
    if (isPart && field === "content" && Array.isArray(value) && value.length === 1)
      if (value[0]?.type === "text" && typeof value[0].text === "string") value = value[0].text;
    text += `${field.length}:${field}${canonicalText(value)}`;
  }
  return `${text}}`;
}

/** A unique serialization of a value, without cache breakpoints and URLs' signatures. JSON with a replacer is several times slower. */
export function canonicalText(value: unknown, skipped?: readonly string[]): string {
  if (typeof value === "string") {
    const text = unsigned(value);
    return `${text.length}"${text}`;
  }
  if (typeof value !== "object" || value === null) return `${String(value)},`;
  if (Array.isArray(value)) {
    let text = "[";
    for (const item of value) text += canonicalText(item, skipped);
    return `${text}]`;
  }
  if (value instanceof URL) return canonicalText(value.href);
  if (value instanceof Uint8Array) return `<${hash("sha256", value, "base64")}>`;
  if (value instanceof ArrayBuffer) return canonicalText(new Uint8Array(value));
  if ("toJSON" in value) return canonicalText(JSON.stringify(value));
  return fieldsText(value as Record<string, unknown>, skipped);
}

/** SHA-1 only tells apart the branches of one session, and SHA-256 takes twice as long on many processors. */
function digest(text: string): string {
  return hash("sha1", text, "base64url").slice(0, ID_CHARACTERS);
}

export function chainId(previous: string, text: string): string {
  return ID_PREFIX + digest(previous + text);
}

/** The proxy's stored conversations are named after this, so it must not change. */
export function openingName(first: Message): string {
  return `l1-${digest(canonicalText(canonicalForm(first)))}`;
}
