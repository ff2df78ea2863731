import { MAX_CHARACTERS } from "../calls/limits.js";
import { headAndTail } from "../text.js";

/** Letters are those of scripts that put spaces between words, so a name ends where Chinese text goes on. */
const LETTER = String.raw`[\w\u00c0-\u052f$@~./\\-]`;
/** Every name has one of these, and most words have none. */
const SIGN = String.raw`[_/\\]|[A-Za-z\d][A-Z]|[A-Z]\d`;
const WORD = new RegExp(`(?<!${LETTER})(?=${LETTER}*?(?:${SIGN}))${LETTER}{4,}`, "g");
const PART = /[\w\u00c0-\u052f]{4,}/g;
const FILE_NAME = /\w\.[a-z][a-z\d]{0,4}$/;
/** Made of several words, or of capitals and digits as a booking code is. */
const COMPOUND = /[^_]_+[^_]|[a-z]\d*[A-Z]|[A-Z]{2}[a-z]{2}|^(?=.*\d)(?=.*[A-Z])[A-Z\d]{5,12}$/;
const ESCAPE = /\\+(?:[nrtbsdw]|u[\da-f]{4}|x[\da-f]{2})?/;
/** A terminal's code for a colour, raw or quoted, and a URL's escape. */
const CODES = /\[[\d;]{1,20}m|%[2-7][\dA-F]/g;
const LONGEST_PATH = 200;
const LONGEST_IDENTIFIER = 80;
const MAX_CACHED_WORDS = 10_000;

export function isPath(name: string): boolean {
  return /[/\\]/.test(name);
}

/** In `C:\repo\tests\a.py` a backslash divides folders; in quoted output, `\tStdout` has an escape. */
function unescaped(word: string): string[] {
  if (!word.includes("\\")) return [word];
  const folders = word.split(/\\+/);
  const isWindowsPath =
    FILE_NAME.test(word) &&
    !word.includes("/") &&
    folders.length > (folders[0] === "" ? 2 : 1) &&
    !folders.some((folder) => /^[nrt]$/.test(folder));
  return isWindowsPath ? [word] : word.split(ESCAPE);
}

/** A provider's id for a call is of no use. A stretch of base64 or of a hash changes between small letters, capitals and digits at almost every step. */
function isNoise(name: string): boolean {
  if (/^(?:toolu|call|msg)_\w*\d\w{12,}$/.test(name)) return true;
  if (name.includes("_") || !/[a-z]/.test(name)) return false;
  return (
    /^\d/.test(name) ||
    (name.length >= 12 && name.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)!.length * 2.5 > name.length)
  );
}

function namesInWord(word: string): string[] {
  return unescaped(word).flatMap((unquoted) => {
    const bare = unquoted.replace(/^(?:-+|\/\/)|\.+$/g, "");
    if (isPath(bare) && FILE_NAME.test(bare)) return bare;
    return (bare.match(PART) ?? []).filter(
      (part) => part.length <= LONGEST_IDENTIFIER && COMPOUND.test(part) && !isNoise(part),
    );
  });
}

const namesByWord = new Map<string, readonly string[]>();

function cachedNamesIn(word: string): readonly string[] {
  let names = namesByWord.get(word);
  if (!names) {
    if (namesByWord.size >= MAX_CACHED_WORDS) namesByWord.clear();
    // A match is a slice, which would keep all of its text in memory.
    const copy = Buffer.from(word).toString();
    namesByWord.set(copy, (names = namesInWord(copy)));
  }
  return names;
}

/** The paths and identifiers of a text: what cannot be guessed, unlike a plain word. */
export function namesIn(text: string): Set<string> {
  const names = new Set<string>();
  for (const word of headAndTail(text, MAX_CHARACTERS, "\n").replace(CODES, " ").match(WORD) ?? [])
    if (word.length <= LONGEST_PATH) for (const name of cachedNamesIn(word)) names.add(name);
  return names;
}

/** What a reader of this path also knows: its shorter spellings and the identifiers in it. */
export function impliedBy(name: string): string[] {
  if (!isPath(name)) return [];
  const parts = name.split("/");
  return [...parts.map((_, index) => parts.slice(index).join("/")), ...(name.match(PART) ?? [])];
}
