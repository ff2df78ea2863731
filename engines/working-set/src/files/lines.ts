import type { Read } from "../calls/effects.js";
import { COLD, type Heat } from "../memory/heat.js";
import { isDistinctive } from "../text.js";

/** A line that is known to be in a file. Lists of them are in file order, and are never changed in place. */
export interface Line {
  readonly text: string;
  readonly no: number;
  /** `EXACT` if `no` is its true line number. Otherwise the id of a group whose numbers are right relative to each other. */
  readonly frame: number;
  readonly heat: Heat;
  /** It may be stale: something that could have changed it ran after it was seen. */
  readonly doubted?: boolean;
}

export type Lines = readonly Line[];

export const EXACT = 0;
/** Lines whose position is unknown are numbered from here, so that they come last. */
const UNPLACED = 1e8;

export function hasUnknownNumber({ no }: Line): boolean {
  return no > UNPLACED / 2;
}

export function follows(line: Line, before: Line | undefined): boolean {
  return before?.frame === line.frame && before.no + 1 === line.no;
}

export function isAlike(line: Line, other: Line): boolean {
  return line.heat[0] === other.heat[0] && line.heat[1] === other.heat[1] && line.doubted === other.doubted;
}

export function areEqual(lines: Lines, others: Lines): boolean {
  const isEqual = (line: Line, index: number): boolean => {
    const other = others[index]!;
    return (
      line.no === other.no && line.frame === other.frame && isAlike(line, other) && line.text === other.text
    );
  };
  return lines === others || (lines.length === others.length && lines.every(isEqual));
}

/** The runs of lines that have no gap. */
export function contiguousRuns(lines: Lines): Line[][] {
  const runs: Line[][] = [];
  lines.forEach((line, index) => {
    if (index > 0 && follows(line, lines[index - 1])) runs.at(-1)!.push(line);
    else runs.push([line]);
  });
  return runs;
}

function newFrame(lines: Lines): number {
  return lines.reduce((most, { frame }) => Math.max(most, frame), EXACT) + 1;
}

export function numbered(
  texts: readonly string[],
  no = 1,
  frame = EXACT,
  { heat = COLD, doubted }: Partial<Line> = {},
): Line[] {
  return texts.map((text, index) => ({ text, no: no + index, frame, heat, doubted }));
}

/** After lines were added or removed at an unknown position, no number is exact. */
export function withApproximateNumbers(lines: Lines): Lines {
  const frame = newFrame(lines);
  return lines.map((line) => (line.frame === EXACT ? { ...line, frame } : line));
}

export function doubted(lines: Lines): Lines {
  if (lines.every((line) => line.doubted)) return lines;
  return lines.map((line) => (line.doubted ? line : { ...line, doubted: true }));
}

export function withUnplaced(lines: Lines, texts: readonly string[]): Lines {
  return [...lines, ...numbered(texts, Math.max(UNPLACED, lines.at(-1)?.no ?? 0) + 1, newFrame(lines))];
}

/** Whether a read shows other text where a line was thought to be. */
export function contradicts(lines: Lines, read: Read): boolean {
  if (read.unplaced) return false;
  const shown = new Map(read.lines.map(({ no, text }) => [no, text.trim()]));
  return lines.some(
    ({ no, frame, text }) => frame === EXACT && shown.has(no) && shown.get(no) !== text.trim(),
  );
}

/** Takes in what a read shows, in place of all that may be an older copy of it. */
export function withRead(lines: Lines, read: Read): Lines {
  const texts = read.lines.map(({ text }) => text);
  if (read.unplaced) {
    const known = new Set(lines.filter((line) => !line.doubted).map(({ text }) => text));
    if (texts.every((text) => known.has(text))) return lines;
  }
  const shown = new Set(texts.filter(isDistinctive));
  const numbers = new Set(read.unplaced ? [] : read.lines.map(({ no }) => no));
  const last = read.toEnd && !read.unplaced ? (read.lines.at(-1)?.no ?? Infinity) : Infinity;
  const isWhole = numbers.size === last;
  const kept = lines.filter((line) => {
    if (isWhole || numbers.has(line.no) || (line.no > last && !hasUnknownNumber(line))) return false;
    return (line.frame === EXACT && !line.doubted) || !shown.has(line.text);
  });
  if (read.unplaced) return withUnplaced(kept, texts);

  const earlier = new Map(lines.filter(({ text }) => shown.has(text)).map((line) => [line.text, line]));
  let heat = COLD;
  const fresh = new Map(
    read.lines.map(({ no, text }): [number, Line] => {
      if (shown.has(text)) heat = earlier.get(text)?.heat ?? COLD;
      return [no, { text, no, frame: EXACT, heat, doubted: undefined }];
    }),
  );
  return [...kept, ...fresh.values()].sort((a, b) => a.no - b.no);
}
