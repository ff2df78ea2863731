import type { Source } from "../files/files.js";
import type { Lines } from "../files/lines.js";
import { type Piece, piecesOf } from "../files/pieces.js";
import { heatAt, meanHeat } from "../memory/heat.js";
import type { Memory } from "../memory/memory.js";
import { namesIn } from "../memory/names.js";
import { WEIGHTS } from "../weights.js";

/** What a piece says, whenever it is looked at. */
interface Content {
  piece: Piece;
  names: string[];
  /** For each name, how many of the source's pieces hold it. */
  holders: number[];
  /** Its lines without their indentation, but for the blank ones. */
  trimmed: string[];
  /** Edits often insert at it. */
  isAnchor: boolean;
}

/** A piece of a source, with what it is likely to be worth to the next calls. */
export interface Passage {
  source: Source;
  content: Content;
  worth: number;
}

const IMPORT = /^(?:import|from|use|using|#include)\b/;

const known = new WeakMap<Lines, Content[]>();

/** The slow part of `passagesOf`, which is done once for each list of lines. */
export function contentsOf({ lines }: Source): Content[] {
  let contents = known.get(lines);
  if (contents) return contents;
  const holders = new Map<string, number>();
  contents = piecesOf(lines).map((piece) => {
    const texts = piece.lines.map(({ text }) => text);
    const names = [...namesIn(texts.join("\n"))];
    for (const name of names) holders.set(name, (holders.get(name) ?? 0) + 1);
    const trimmed = texts.map((text) => text.trim()).filter(Boolean);
    return { piece, names, holders: [], trimmed, isAnchor: piece.isFrame || IMPORT.test(texts[0]!) };
  });
  for (const content of contents) content.holders = content.names.map((name) => holders.get(name)!);
  known.set(lines, contents);
  return contents;
}

/** A passage is worth more the more it and its file were used, and the more its rarer names are. */
export function passagesOf(source: Source, { now, used }: Memory): Passage[] {
  const sourceHeat = heatAt(source.heat, now);
  return contentsOf(source).map((content) => {
    const { piece, names, holders, isAnchor } = content;
    const named = names.reduce((sum, name, index) => {
      const heat = used.get(name);
      return heat ? sum + heatAt(heat, now) / holders[index]! : sum;
    }, 0);
    const worth =
      (isAnchor ? WEIGHTS.anchor : 1) * sourceHeat * (meanHeat(piece.lines, now) + WEIGHTS.near * named);
    return { source, content, worth };
  });
}
