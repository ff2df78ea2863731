import { sum } from "../../helpers/shares.js";
import { sentenceEnds } from "../details.js";
import { type Entry, GAP, isResult, KINDS } from "./entry.js";

/** A sentence or a line of an entry, which stays or goes as one. */
export interface Piece {
  /** The index of its entry among those that are being ranked. */
  entry: number;
  /** With the white space after it, so that an entry's pieces add up to its text. */
  text: string;
  /** The sentence that it is, or is a part of. */
  sentence: string;
  /** An estimate. */
  tokens: number;
  /** By its kind and its place in the entry. 0 for the mark of an earlier gap. */
  worth: number;
}

const LABEL_TOKENS = 6;
/** A longer sentence is parted between words, or where it has none between characters. */
const CHUNK = /[^]{1,200}$|[^]{40,140}[\s,;]|[^]{1,140}/gu;
/** The mark of a gap, and a short block of code, which in part would mislead. */
const UNPARTED = /(\[…\]\s*|^ *```(?:(?!\[…\])[^]){0,1000}?^ *```\s*)/m;
/** What an earlier gap is taken to have held, so that thinning again does not favour what follows it. */
const GAP_TOKENS = 150;
/** A sentence that only announces the next call, or a wait. */
const INTENT =
  /^(?:(?:now|next|first|then|also|ok|good|great)[,.!]? )*(?:let me|let's|I['’](?:ll|m \w+ing)|now|still)\b(?![^]*\b(?:because|since|instead|rather)\b)/i;
/** A heading or a numbered point: together they give the outline of a long text. */
const LEADS = /^(?:#+ |\*\*|\d+\. |[-*] \*\*)/;
const INTRODUCES = /^#+ |^.{0,60}:\**$|^\|[-| :]+$/;
const SHORT_CODE_CHARACTERS = 120;
const WORTH = { answersStart: 2, intent: 0.3, code: 0.6, shortRemark: 0.6, shortRemarkTokens: 50 };

/** Close enough to order and share by. What is written is counted. */
export function estimate(text: string): number {
  return Math.ceil((text.length + (Buffer.byteLength(text) - text.length) * 1.2) / 3.8);
}

/** A long import ranks the same entries many times. */
export function remembered<Result>(read: (entry: Entry) => Result): (entry: Entry) => Result {
  const known = new WeakMap<Entry, Result>();
  return (entry) => known.get(entry) ?? known.set(entry, read(entry)).get(entry)!;
}

function sentencesIn({ kind, text }: Entry): { sentence: string; texts: string[] }[] {
  if (kind === "names") return text.split(/(?<= )/).map((name) => ({ sentence: name, texts: [name] }));
  return text.split(UNPARTED).flatMap((stretch, at) => {
    if (at % 2 === 1) return { sentence: stretch, texts: [stretch] };
    return sentenceEnds(stretch)
      .map((end, index, ends) => stretch.slice(ends[index - 1], end))
      .map((sentence) => ({ sentence, texts: sentence.length > 200 ? sentence.match(CHUNK)! : [sentence] }));
  });
}

function worthOfWording({ sentence }: Piece, { kind }: Entry, entryTokens: number): number {
  if (sentence.startsWith(GAP)) return 0;
  if (sentence.trimStart().startsWith("```") && sentence.length > SHORT_CODE_CHARACTERS) return WORTH.code;
  if (kind !== "remark") return 1;
  return INTENT.test(sentence) ? WORTH.intent : entryTokens < WORTH.shortRemarkTokens ? WORTH.shortRemark : 1;
}

/** An entry's start tells most, and then its end: the conclusion, the question or the last lines of a run. */
export const piecesOf: (entry: Entry) => Piece[] = remembered((entry) => {
  const { weight, reach } = KINDS[entry.kind];
  const pieces = sentencesIn(entry).flatMap(({ sentence, texts }) =>
    texts.map((text): Piece => ({ entry: 0, text, sentence, tokens: estimate(text), worth: 0 })),
  );
  const lengthOf = ({ text, tokens }: Piece): number => (text.startsWith(GAP) ? GAP_TOKENS : tokens);
  const total = sum(pieces, lengthOf);
  const isCall = KINDS[entry.kind].label.endsWith("call");
  let start = 0;
  for (const piece of pieces) {
    // The last step of a command may undo its first.
    const fromEnd = isCall
      ? total - start - lengthOf(piece) + reach / 4
      : (total - start) * (isResult(entry) ? 1 : 3);
    const depth = Math.min(start, fromEnd) / (LEADS.test(piece.sentence) ? 2 : 1);
    piece.worth = (weight * worthOfWording(piece, entry, total)) / (1 + depth / reach);
    start += lengthOf(piece);
  }
  if (pieces[0]) pieces[0].tokens += LABEL_TOKENS;
  // A request that has lost all of its answer would look open.
  if (pieces[0] && entry.kind === "answer") pieces[0].worth *= WORTH.answersStart;
  return pieces;
});

/** The entry with only these pieces, and a mark at each gap. Nothing if none stays. */
export function withPieces(
  entry: Entry,
  pieces: readonly Piece[],
  kept: ReadonlySet<Piece>,
): Entry | undefined {
  if (!pieces.some((piece) => kept.has(piece))) return undefined;
  if (pieces.every((piece) => kept.has(piece) || piece.worth === 0)) return entry;
  // A heading, or "Verified with:", says nothing without what follows it.
  const stays = pieces.map((piece) => kept.has(piece));
  const first = entry.kind === "user" ? Infinity : stays.indexOf(true);
  for (let index = pieces.length - 2; index > first; index--)
    if (!stays[index + 1] && INTRODUCES.test(pieces[index]!.text.trim())) stays[index] = false;
  const texts = pieces.map((piece, index) => {
    if (stays[index]) return piece.text;
    return stays[index + 1] === false ? "" : GAP + (piece.text.includes("\n") ? "\n" : " ");
  });
  return { ...entry, text: texts.join("").trim() };
}
