import { rootOf } from "./english.js";

/** A term is known by its hash. Two that collide only lend each other a stray match. */
export type Term = number;
/** Thirty bits stay a small integer, which is the fastest key of a Map. */
export const TERM_VALUES = 2 ** 30;

export interface Token {
  term: Term;
  /** Part of a word, which says less than the whole of it. */
  partial: boolean;
}

/** Scripts in which spaces do not part words, or part them only with their particles attached. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{scx=${script}}`)
  .join("");
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
const WORD = `[${LETTER}--[${UNSPACED}]]{1,256}`;
/** An unspaced run, or words with the marks that join them into a name, a path or an address. */
const RUN = new RegExp(
  String.raw`([${LETTER}&&[${UNSPACED}]]+)|${WORD}(?:[_.\/\\:@\-]{1,3}${WORD}){0,32}`,
  "gv",
);
const JOINER = /[_./\\:@-]+/;
const PATH_SEPARATOR = /[/\\:]+/;
const CAMEL_HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;
const HAN = /\p{sc=Han}/u;
const ACCENT = /[\u0300-\u036f]/g;

/** The start of a word joins its forms in languages that the stemmer does not know. */
const PREFIX_LENGTH = 4;
/** Longer runs are encoded data, which nobody searches by its parts. */
const MAX_SPLIT_WORD_LENGTH = 64;
/** A longer substring would keep the whole text that it was cut from alive. */
const MAX_CACHED_RUN_LENGTH = 12;
const CACHED_RUNS = 50_000;

const cache = new Map<string, Token[]>();

/** FNV-1a. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash ^ (hash >>> 30)) & (TERM_VALUES - 1);
}

function whole(text: string): Token {
  return { term: hashOf(text), partial: false };
}

function wordTokens(word: string): Token[] {
  const root = rootOf(word.toLowerCase().normalize("NFD").replace(ACCENT, ""));
  if (root === undefined) return [];
  if (root.length < PREFIX_LENGTH || /\d/.test(root)) return [whole(root)];
  return [whole(root), { term: hashOf(`${root.slice(0, PREFIX_LENGTH)}*`), partial: true }];
}

/** `src/loadTheme.ts` is found as a whole, by its file name, by `loadTheme` and by `theme`. */
function spacedTokens(run: string): Token[] {
  const words = run.split(JOINER);
  const compounds =
    words.length > 1 ? [run, ...run.split(PATH_SEPARATOR).filter((part) => JOINER.test(part))] : [];
  const tokens = [...new Set(compounds)].map((compound) => whole(compound.toLowerCase()));
  for (const word of words) {
    tokens.push(...wordTokens(word));
    const humps = word.length > MAX_SPLIT_WORD_LENGTH ? [] : word.split(CAMEL_HUMP);
    if (humps.length > 1) tokens.push(...humps.flatMap(wordTokens));
  }
  return tokens;
}

/** Every pair of characters, and each Han character alone, since one can be a word. */
function unspacedTokens(run: string): Token[] {
  const tokens: Token[] = [];
  let previous = "";
  for (const character of run) {
    if (previous) tokens.push(whole(previous + character));
    if (character === run || HAN.test(character)) tokens.push({ term: hashOf(character), partial: true });
    previous = character;
  }
  return tokens;
}

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (const [run, unspaced] of text.normalize("NFKC").matchAll(RUN)) {
    let found = cache.get(run);
    if (!found) {
      found = unspaced ? unspacedTokens(run) : spacedTokens(run);
      if (cache.size >= CACHED_RUNS) cache.clear();
      if (run.length <= MAX_CACHED_RUN_LENGTH) cache.set(run, found);
    }
    for (const token of found) tokens.push(token);
  }
  return tokens;
}

/** The term under which the passages of a speaker are indexed: the first word of the name. */
export function speakerTerm(name: string): Term {
  return hashOf(`@${/[\p{L}\p{N}]+/u.exec(name)?.[0].toLowerCase()}`);
}
