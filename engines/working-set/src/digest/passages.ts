import type { Source } from "../files/files.js";
import { type Piece, piecesOf } from "../files/pieces.js";
import { COLD, heatAt, meanHeat } from "../memory/heat.js";
import type { Memory } from "../memory/memory.js";
import { namesIn } from "../memory/names.js";
import { WEIGHTS } from "../weights.js";

/** A piece of a source, with what it is likely to be worth to the next calls. */
export interface Passage extends Piece {
  source: Source;
  names: string[];
  worth: number;
}

const IMPORT = /^(?:import|from|use|using|#include)\b/;

const namesByPiece = new WeakMap<Piece, string[]>();

function namesOf(piece: Piece): string[] {
  if (!namesByPiece.has(piece))
    namesByPiece.set(piece, [...namesIn(piece.lines.map(({ text }) => text).join("\n"))]);
  return namesByPiece.get(piece)!;
}

/** The slow part of `passagesOf`, which is remembered. */
export function findNames(source: Source): void {
  for (const piece of piecesOf(source.lines)) namesOf(piece);
}

/** A passage is worth more the more it and its file were used, and the more its rarer names are. */
export function passagesOf(source: Source, { now, used }: Memory): Passage[] {
  const pieces = piecesOf(source.lines);
  const holders = new Map<string, number>();
  for (const piece of pieces)
    for (const name of namesOf(piece)) holders.set(name, (holders.get(name) ?? 0) + 1);
  const useOf = (name: string): number => heatAt(used.get(name) ?? COLD, now) / holders.get(name)!;
  return pieces.map((piece) => {
    const { lines, isFragment, isFrame } = piece;
    const names = namesOf(piece);
    const own = meanHeat(lines, now);
    const named = names.reduce((sum, name) => sum + useOf(name), 0);
    const anchors = isFrame || IMPORT.test(lines[0]!.text) ? WEIGHTS.anchor : 1;
    return {
      source,
      lines,
      isFragment,
      names,
      worth: anchors * heatAt(source.heat, now) * (own + WEIGHTS.near * named),
    };
  });
}
