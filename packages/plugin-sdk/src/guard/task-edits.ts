import type { Message } from "../contract/messages.js";
import { blocksOf } from "../helpers/content.js";
import { mapText } from "../helpers/map-text.js";

/** Words of prose, and single characters of scripts with no case. Keys, paths and addresses are none. */
const WORD = /(?<![\p{L}\p{N}_@/=+.-])\p{Lu}?\p{Ll}+(?![\p{L}\p{N}_@/=+-]|\.\p{L})|\p{Lo}/gu;
const MAX_PLACEHOLDER_WORDS = 8;

/** All that a model reads in a message. An engine's copy may differ in the fields that it does not read. */
export function readableText(message: Message): string {
  const { native: _native, details: _details, ...fields } = message as Message & { details?: unknown };
  const content = blocksOf(message).map((block) => ({ ...block, native: undefined }));
  const texts: string[] = [];
  mapText({ ...fields, content } as Message, (text) => (texts.push(text), text));
  return texts.join("\n");
}

function keepsHalfTheWords(text: string, original: string): boolean {
  const [kept, words] = [text.match(WORD) ?? [], original.match(WORD) ?? []];
  // A message that is only a key or an address may become a placeholder, but no other request.
  if (words.length === 0) return new Set(kept).size <= MAX_PLACEHOLDER_WORDS;
  const known = new Set<string>(words);
  const shared = kept.filter((word) => known.has(word));
  return shared.length >= words.length / 2 && new Set(shared).size >= known.size / 2;
}

function keepsALine(text: string, original: string): boolean {
  const lines = new Set(original.split("\n").map((line) => line.trim()));
  return text.split("\n").some((line) => line.trim() !== "" && lines.has(line.trim()));
}

/** Its media, its reasoning, and its calls with the names of their arguments. */
function skeletonOf(message: Message): string {
  return blocksOf(message)
    .filter(({ type }) => type !== "text")
    .map((block) =>
      block.type === "toolCall" ? [block.id, block.name, Object.keys(block.arguments)] : block.type,
    )
    .join();
}

/**
 * Whether an engine's version of a message is an edit that still does its job, as a redaction or a tidied
 * log is. A stub, a blank or another text is not. Neither is one that only adds to the original.
 */
export function isAcceptableEdit(proposed: Message, original: Message): boolean {
  const [text, originalText] = [readableText(proposed), readableText(original)];
  if (text.includes(originalText) || skeletonOf(proposed) !== skeletonOf(original)) return false;
  if (keepsHalfTheWords(text, originalText)) return true;
  return original.role !== "user" && keepsALine(text, originalText);
}
