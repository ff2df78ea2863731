import { hash } from "node:crypto";
import type { Message } from "@ctxengine/plugin-sdk";
import { canonicalForm, unsigned } from "@ctxengine/plugin-sdk/internal";

type Fields = Record<string, unknown>;

/** The version of the hash. An id of another version is never found, which costs one reading of the log. */
const ID_PREFIX = "r1-";
const ID_CHARACTERS = 27;
/** Up to this length, copying ASCII in a loop is quicker than a native call. */
const SHORT_TEXT = 14;
const MAX_BYTES_PER_CHARACTER = 3;

// Values are serialized into one buffer. Strings would make megabytes of garbage for a long list,
// and the garbage collection that follows copies the caller's freshly parsed request.
const reusedBuffer = Buffer.allocUnsafeSlow(2 ** 17);
let buffer = reusedBuffer;
let used = 0;

function reserve(bytes: number): void {
  if (used + bytes <= buffer.length) return;
  const larger = Buffer.allocUnsafeSlow(Math.max(used + bytes, 2 * buffer.length));
  buffer.copy(larger, 0, 0, used);
  buffer = larger;
}

function writeText(text: string): void {
  const { length } = text;
  reserve(length * MAX_BYTES_PER_CHARACTER);
  const bytes = buffer;
  const start = used;
  let index = 0;
  if (length <= SHORT_TEXT)
    for (let code; index < length && (code = text.charCodeAt(index)) < 0x80; index++)
      bytes[start + index] = code;
  used += index === length ? length : bytes.write(text, start);
}

function writeSign(sign: string): void {
  reserve(1);
  buffer[used++] = sign.charCodeAt(0);
}

function writeNumber(number: number): void {
  if (number > 9) writeNumber(Math.trunc(number / 10));
  reserve(1);
  buffer[used++] = 0x30 + (number % 10);
}

/** The length comes first, so that no two values have the same bytes. */
function writeWithLength(separator: string, text: string): void {
  writeNumber(text.length);
  writeSign(separator);
  writeText(text);
}

function isPart(fields: Fields): boolean {
  return "type" in fields || "role" in fields;
}

/** Fields of an item or a part that move from one request to the next. */
function isCacheField(field: string): boolean {
  return field === "cache_control" || field === "providerOptions" || field === "providerMetadata";
}

function writeFields(fields: Fields, skipped: readonly string[] | undefined): void {
  writeSign("{");
  for (const field in fields) {
    let value = fields[field];
    if (value === undefined || (isCacheField(field) && isPart(fields)) || skipped?.includes(field)) continue;
    // A client turns a string into a block for as long as it bears a cache breakpoint.
    if (field === "content" && Array.isArray(value) && value.length === 1)
      if (value[0]?.type === "text" && typeof value[0].text === "string" && isPart(fields))
        value = value[0].text;
    writeWithLength(":", field);
    writeValue(value);
  }
  writeSign("}");
}

/** Serializes a value without cache breakpoints and URLs' signatures. JSON with a replacer is several times slower. */
function writeValue(value: unknown, skipped?: readonly string[]): void {
  if (typeof value === "string") return writeWithLength('"', unsigned(value));
  if (typeof value !== "object" || value === null) return writeText(`${String(value)},`);
  if (Array.isArray(value)) {
    writeSign("[");
    for (const item of value) writeValue(item, skipped);
    return writeSign("]");
  }
  if (value.constructor !== Object) {
    if (value instanceof URL) return writeValue(value.href);
    if (value instanceof Uint8Array) return writeText(`<${hash("sha256", value, "base64")}>`);
    if (value instanceof ArrayBuffer) return writeValue(new Uint8Array(value));
  }
  if ((value as Fields).toJSON !== undefined) return writeValue(JSON.stringify(value));
  writeFields(value as Fields, skipped);
}

/** SHA-1 only tells apart the branches of one session, and SHA-256 takes twice as long on many processors. */
function digest(prefix: string, value: unknown, skipped?: readonly string[]): string {
  used = 0;
  try {
    writeText(prefix);
    writeValue(value, skipped);
    return hash("sha1", buffer.subarray(0, used), "base64url").slice(0, ID_CHARACTERS);
  } finally {
    buffer = reusedBuffer;
  }
}

/** The id of a round that follows the id `previous`, and its size. The items' `skipped` fields do not count. */
export function hashRound(
  previous: string,
  items: readonly unknown[],
  skipped?: readonly string[],
): { id: string; bytes: number } {
  const id = ID_PREFIX + digest(previous, items, skipped);
  return { id, bytes: used - previous.length };
}

/** The proxy's stored conversations are named after this, so it must not change. */
export function openingName(first: Message): string {
  return `l1-${digest("", canonicalForm(first))}`;
}
