import { type Counter, createTokenCounter } from "../helpers/pricing.js";

/** A run of letters and digits, or of marks; the space before a word; white space; any other character. */
const PIECES = /( ?[A-Za-z\d]+)|( ?[!-/:-@[-`{-~]+)|( (?=\p{L}))|([ \t\r\n]+)|([^])/gu;
const WORDS_AND_NUMBERS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const CONSONANT_RUNS = /[^aeiouy]{3,}/gi;
const REPEATS = /(.)\1{3,}/g;

/** Tokens for a character of each block. Other characters cost their UTF-8 bytes. */
const BLOCK_PRICES: readonly (readonly [first: number, last: number, tokens: number])[] = [
  [0x00a0, 0x024f, 1], // Latin with accents
  [0x0370, 0x06ff, 0.5], // Greek, Cyrillic, Armenian, Hebrew, Arabic
  [0x0900, 0x0e7f, 0.6], // the scripts of India, Thai
  [0x10a0, 0x10ff, 0.7], // Georgian
  [0x1e00, 0x1eff, 1], // Vietnamese
  [0x2010, 0x203f, 1], // dashes and quotation marks
  [0x2190, 0x27bf, 2], // arrows, box drawing, symbols
  [0x3000, 0x30ff, 1], // CJK punctuation, kana
  [0x4e00, 0x9fff, 2.1], // ideographs, but for the common ones
  [0xac00, 0xd7af, 1.2], // Hangul
  [0xff00, 0xff5f, 1.2], // full-width forms
  [0x1f000, 0x1faff, 3], // emoji
];
const COMMON_IDEOGRAPH_TOKENS = 1.3;

let commonIdeographs: Set<string> | undefined;

/** The first level of GB 2312 is a list of the 3,755 ideographs in most use, and Node has it. */
function isCommonIdeograph(character: string): boolean {
  if (!commonIdeographs) {
    const bytes: number[] = [];
    for (let row = 0xb0; row <= 0xd7; row++)
      for (let cell = 0xa1; cell <= 0xfe; cell++) bytes.push(row, cell);
    commonIdeographs = new Set(new TextDecoder("gbk").decode(Uint8Array.from(bytes)));
  }
  return commonIdeographs.has(character);
}

function priceCharacter(character: string): number {
  const code = character.codePointAt(0)!;
  if (code >= 0x4e00 && code <= 0x9fff && isCommonIdeograph(character)) return COMMON_IDEOGRAPH_TOKENS;
  return (
    BLOCK_PRICES.find(([first, last]) => first <= code && code <= last)?.[2] ?? Buffer.byteLength(character)
  );
}

/** A short word is one token. Length, capitals and letters that no language joins all split it. */
function priceWord(word: string): number {
  const isCapitals = word.length > 1 && word === word.toUpperCase();
  let tokens =
    1 + Math.max(0, word.length - (isCapitals ? 2 : 5)) * 0.3 + Math.max(0, word.length - 12) * 0.3;
  for (const run of word.match(CONSONANT_RUNS) ?? []) tokens += (run.length - 2) * 0.45;
  return Math.min(tokens, 1 + word.length * 0.65);
}

function priceAlphanumeric(run: string): number {
  const parts = run.match(WORDS_AND_NUMBERS) ?? [];
  // Digits never share a token with the space before them.
  let tokens = /^ \d/.test(run) ? 1 : 0;
  for (const part of parts) tokens += part[0]! <= "9" ? Math.ceil(part.length / 3) : priceWord(part);
  // Many short parts in one run are base64, a hash or an id.
  const isEncoded = parts.length >= 3 && run.length / parts.length < 3.5;
  return isEncoded ? Math.max(tokens, run.length * 0.74) : tokens;
}

function priceMarks(marks: string): number {
  const short = marks.trimStart().replace(REPEATS, "$1$1");
  return Math.max(1, short.length * (short.length > 5 ? 0.7 : 0.5)) + (marks.length - short.length) / 8;
}

/** An estimate of o200k tokens that errs high, also on CJK, JSON and base64, with no vocabulary to load. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [, alphanumeric, marks, wordSpace, space, other] of text.matchAll(PIECES)) {
    if (alphanumeric) tokens += priceAlphanumeric(alphanumeric);
    else if (marks) tokens += priceMarks(marks);
    else if (wordSpace) tokens += 0.4;
    else if (space) tokens += (/\n./.test(space) ? 2 : 1) + space.length / 16;
    else tokens += priceCharacter(other!);
  }
  return Math.ceil(tokens);
}

export const estimator: Counter = createTokenCounter(estimateTokens);
