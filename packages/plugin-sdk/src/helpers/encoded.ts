import type { ContentBlock } from "../contract/messages.js";
import { isObject } from "./values.js";

/** A file inside a block, as base64. */
export interface EncodedFile {
  base64: string;
  mimeType: string | undefined;
}

const DATA_URL = /^data:([^,]{0,200});base64,/;
/** Fields that the model reads as text, even if a program printed base64 there. */
const TEXT_FIELD = /^(?:text|stdout|stderr)$/;
const BYTES_FIELD = /base64|b64|bytes|blob|file_?data/i;
/** The first bytes of PNG, JPEG, GIF, RIFF and PDF, for providers that return a file without naming its type. */
const FILE_SIGNATURE = /^(?:iVBORw0KGg|\/9j\/|R0lGOD|UklGR|JVBERi)[A-Za-z\d+/]{40}/;
const TEXT_TYPE =
  /^text\/|^application\/(?:.+\+|x-)?(?:(?:nd)?jsonl?|xml|yaml|toml|csv|sql|sh|python|(?:java|type)script)(?:;|$)/i;

/**
 * The file in one field of a block, if the block says that the field holds one.
 * The characters alone do not decide it: a list of ids looks like base64 too.
 */
export function fileIn(holder: object, field: string): EncodedFile | undefined {
  const fields = holder as Record<string, unknown>;
  const value = fields[field];
  if (typeof value !== "string" || TEXT_FIELD.test(field) || fields.type === "text") return undefined;
  const header = DATA_URL.exec(value);
  if (header) return { base64: value.slice(header[0].length), mimeType: header[1] };
  const stated =
    fields.mimeType ?? fields.mediaType ?? fields.mime_type ?? fields.media_type ?? fields.format;
  const mimeType = typeof stated === "string" ? stated : undefined;
  const isData =
    field === "data" && (mimeType !== undefined || /base64|image|audio|file/.test(String(fields.type)));
  return isData || BYTES_FIELD.test(field) || FILE_SIGNATURE.test(value)
    ? { base64: value, mimeType }
    : undefined;
}

/** The text of a file whose media type says that it is text. */
export function decodedText(file: EncodedFile | undefined): string | undefined {
  return file && TEXT_TYPE.test(file.mimeType ?? "")
    ? Buffer.from(file.base64, "base64").toString()
    : undefined;
}

/** The first file in a block, wherever its shape keeps it. One that is given by address has none. */
export function firstFileIn(value: unknown): EncodedFile | undefined {
  if (!isObject(value)) return undefined;
  for (const [field, inner] of Object.entries(value)) {
    const file = field === "native" ? undefined : (fileIn(value, field) ?? firstFileIn(inner));
    if (file) return file;
  }
  return undefined;
}

export function isAttachment(block: ContentBlock): boolean {
  return block.type === "image" || isFile(block);
}

export function isFile({ type }: ContentBlock): boolean {
  return type === "file" || type === "audio" || type === "video" || type === "document";
}

/** Undefined unless the block is a file whose media type says that it is text. */
export function textOfFile(block: ContentBlock): string | undefined {
  return isFile(block) ? decodedText(firstFileIn(block)) : undefined;
}
