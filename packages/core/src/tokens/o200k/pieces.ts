// o200k's splitting pattern as a scanner. The pattern itself overflows the stack on a run of a few million letters.
import { O200K_TOKEN_SPLIT_REGEX } from "gpt-tokenizer/encodingParams/constants";

/** A byte that UTF-8 never holds. It must follow the text, and belongs to no class. */
export const END_OF_TEXT = 0xff;

const UPPER = 1;
const LOWER = 2;
const DIGIT = 4;
const SYMBOL = 8;
const SPACE = 16;
const NEWLINE = 32;
const KNOWN = 64;

/** The pattern is asked for a character's classes, so they follow its Unicode version and not the runtime's. */
const PROBES: [flag: number, before: string, after: string][] = [
  [UPPER, "AA", "Aa"],
  [LOWER, "aa", ""],
  [DIGIT, "1", ""],
  [SYMBOL, "!!", "!"],
  [SPACE, "\t\t", ""],
];
const CONTRACTION = /^'(?:[sdmtſ]|ll|ve|re)/i;
const [BLANK, APOSTROPHE, SLASH] = Buffer.from(" '/");

function classify(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  let classes = "\r\n".includes(character) ? KNOWN | NEWLINE : KNOWN;
  for (const [flag, before, after] of PROBES) {
    if ((before + character + after).match(O200K_TOKEN_SPLIT_REGEX)?.length === 1) classes |= flag;
  }
  return classes;
}

const known = new Uint8Array(0x110000);
for (let codePoint = 0; codePoint < 0x80; codePoint++) known[codePoint] = classify(codePoint);

function widthOf(lead: number): number {
  return lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

function classesAt(bytes: Buffer, at: number): number {
  const lead = bytes[at]!;
  return lead < 0x80 ? known[lead]! : wideClassesAt(bytes, at, lead);
}

function wideClassesAt(bytes: Buffer, at: number, lead: number): number {
  if (lead === END_OF_TEXT) return 0;
  const width = widthOf(lead);
  let codePoint = lead & (0x7f >> width);
  for (let index = 1; index < width; index++) codePoint = (codePoint << 6) | (bytes[at + index]! & 0x3f);
  return (known[codePoint] ||= classify(codePoint));
}

function skip(bytes: Buffer, at: number, classes: number): number {
  for (;;) {
    const lead = bytes[at]!;
    if (!((lead < 0x80 ? known[lead]! : wideClassesAt(bytes, at, lead)) & classes)) return at;
    at += lead < 0x80 ? 1 : widthOf(lead);
  }
}

/** Capitals and then at least one small letter, or 0. Letters without case, and marks, serve as either. */
function wordEnd(bytes: Buffer, at: number): number {
  let afterCaseless = 0;
  let classes;
  while ((classes = classesAt(bytes, at)) & UPPER) {
    at += widthOf(bytes[at]!);
    if (classes & LOWER) afterCaseless = at;
  }
  return classes & LOWER ? skip(bytes, at, LOWER) : afterCaseless;
}

function withContraction(bytes: Buffer, at: number): number {
  if (bytes[at] !== APOSTROPHE) return at;
  return at + Buffer.byteLength(CONTRACTION.exec(bytes.toString("utf8", at, at + 3))?.[0] ?? "");
}

function digitsEnd(bytes: Buffer, at: number): number {
  for (let digits = 0; digits < 3 && classesAt(bytes, at) & DIGIT; digits++) at += widthOf(bytes[at]!);
  return at;
}

function symbolsEnd(bytes: Buffer, start: number): number {
  let at = skip(bytes, start, SYMBOL);
  while (bytes[at] === SLASH || classesAt(bytes, at) & NEWLINE) at++;
  return at;
}

/** Up to the last line break; with none, the last space is left to lead what follows. */
function spacesEnd(bytes: Buffer, start: number): number {
  let at = start;
  let last = start;
  let afterNewline = 0;
  let classes;
  while ((classes = classesAt(bytes, at)) & SPACE) {
    last = at;
    at += widthOf(bytes[at]!);
    if (classes & NEWLINE) afterNewline = at;
  }
  return afterNewline || (last === start || bytes[at] === END_OF_TEXT ? at : last);
}

/** The end of the piece that begins at `start`. No token spans two pieces. */
export function pieceEnd(bytes: Buffer, start: number): number {
  const first = classesAt(bytes, start);
  if (first & DIGIT) return digitsEnd(bytes, start);

  const leads = first & (SYMBOL | SPACE) && !(first & NEWLINE);
  const body = leads ? start + widthOf(bytes[start]!) : start;
  const word = wordEnd(bytes, body) || (leads && first & LOWER && wordEnd(bytes, start));
  if (word) return withContraction(bytes, word);

  const next = classesAt(bytes, body);
  if (next & UPPER) return withContraction(bytes, skip(bytes, body, UPPER));
  if (first & SYMBOL || (bytes[start] === BLANK && next & SYMBOL)) return symbolsEnd(bytes, body);
  return spacesEnd(bytes, start);
}
