import type { Hunk, Replacement } from "../calls/effects.js";
import { isDistinctive, linesOf } from "../text.js";
import {
  EXACT,
  follows,
  type Line,
  type Lines,
  withApproximateNumbers,
  numbered,
  contiguousRuns,
  withUnplaced,
} from "./lines.js";

/** Known lines that agree with an edit's old text: with all of it, or with the part that is not in a gap. */
interface Match {
  lines: Line[];
  whole: boolean;
}

type Fits = (text: string, part: string, index: number, count: number) => boolean;

/** A replacement may start and end inside a line. */
const fitsText: Fits = (text, part, index, count) => {
  if (count === 1) return text.includes(part);
  if (index === 0) return text.endsWith(part);
  return index === count - 1 ? text.startsWith(part) : text === part;
};
/** Many tools forgive other spacing, quotes and dashes. */
const squeezed = (text: string): string => text.replace(/[\s'"`‘’“”\\–—-]+/g, "");
const fitsLine: Fits = (text, part) => text.trim() === part.trim();

function matchesOf(lines: Lines, parts: string[], fits: Fits): Match[] {
  const matches: Match[] = [];
  for (const run of contiguousRuns(lines)) {
    for (let start = 1 - parts.length; start < run.length; start++) {
      const [from, to] = [Math.max(start, 0), Math.min(start + parts.length, run.length)];
      let at = from;
      while (at < to && fits(run[at]!.text, parts[at - start]!, at - start, parts.length)) at++;
      if (at === to) matches.push({ lines: run.slice(from, to), whole: to - from === parts.length });
    }
  }
  return matches;
}

function without(lines: Lines, matches: Match[], spared: Lines = []): Lines {
  const gone = new Set(matches.flatMap((match) => match.lines));
  for (const line of spared) gone.delete(line);
  return lines.filter((line) => !gone.has(line));
}

function spliced(lines: Lines, old: Lines, texts: string[]): Lines {
  const first = old[0]!;
  const start = lines.indexOf(first);
  const growth = texts.length - old.length;
  const all = [
    ...lines.slice(0, start),
    ...numbered(texts, first.no, first.frame, first),
    ...lines.slice(start + old.length).map((line) => (growth ? { ...line, no: line.no + growth } : line)),
  ];
  return growth !== 0 && first.frame !== EXACT ? withApproximateNumbers(all) : all;
}

/** For an edit that cannot be placed: forgets every line that it may have touched. */
function withoutAffectedLines(lines: Lines, before: string[], after: string[]): Lines {
  const parts = before.map(squeezed);
  const stays = new Set(after.map(squeezed));
  const removed = new Set(parts.filter((part) => isDistinctive(part) && !stays.has(part)));
  const plain = new Map(lines.map(({ text }) => [text, squeezed(text)]));
  const matches = matchesOf(lines, parts, (text, ...rest) => fitsText(plain.get(text)!, ...rest));
  const left = without(lines, matches).filter(({ text }) => !removed.has(plain.get(text)!));
  return before.length === after.length ? left : withApproximateNumbers(left);
}

/** `unsure`: it may not have taken place, so neither the old text nor the new is known. */
export function withReplacement(lines: Lines, edit: Replacement, unsure = false): Lines {
  const [old, replacement] = [edit.old, edit.new].map((text) => text.replaceAll("\r\n", "\n")) as [
    string,
    string,
  ];
  const [before, after] = [old.split("\n"), replacement.split("\n")];
  // Where both end a line, the next line has no part in the edit, and need not be known.
  const endsLine = old.endsWith("\n") && replacement.endsWith("\n");
  const parts = endsLine ? old.split(/(?<=\n)/) : before;
  const matches = unsure
    ? []
    : matchesOf(lines, parts, (text, ...rest) => fitsText(endsLine ? `${text}\n` : text, ...rest));
  const whole = matches.filter((match) => match.whole);
  const rewritten = (match: Match): string[] => {
    const text = match.lines.map((line) => `${line.text}\n`).join("");
    return linesOf(text[edit.all ? "replaceAll" : "replace"](old, () => replacement));
  };
  if (edit.all && before.length === 1 && !unsure) {
    const changes = new Map(whole.map((match) => [match.lines[0], rewritten(match)]));
    let growth = 0;
    const all = lines.flatMap((line) => {
      const texts = changes.get(line) ?? [line.text];
      const no = line.no + growth;
      growth += texts.length - 1;
      return texts.map((text, index) => ({ ...line, text, no: no + index }));
    });
    return after.length === 1 ? all : withApproximateNumbers(all);
  }
  if (whole.length === 1 && !edit.all) {
    return spliced(without(lines, matches, whole[0]!.lines), whole[0]!.lines, rewritten(whole[0]!));
  }
  // The new text's first and last lines may be only parts of lines.
  return withUnplaced(withoutAffectedLines(lines, before, after), unsure ? [] : after.slice(1, -1));
}

function firstBelow(lines: Lines, anchor: string, matches: Match[]): Match | undefined {
  const anchors = lines.filter(({ text }) => text.trim() === anchor);
  if (anchors.length !== 1) return undefined;
  const starts = new Map(matches.map((match) => [match.lines[0], match]));
  for (let at = lines.indexOf(anchors[0]!) + 1; at < lines.length && follows(lines[at]!, lines[at - 1]); at++)
    if (starts.has(lines[at])) return starts.get(lines[at]);
  return undefined;
}

export function withHunk(lines: Lines, { before, after, anchor }: Hunk, unsure = false): Lines {
  if (before.length === 0) return withUnplaced(withApproximateNumbers(lines), unsure ? [] : after);
  const matches = unsure ? [] : matchesOf(lines, before, fitsLine);
  const whole = matches.filter((match) => match.whole);
  const anchored = anchor === undefined ? undefined : firstBelow(lines, anchor, whole);
  if (anchored) return spliced(lines, anchored.lines, after);
  const first = whole[0]?.lines[0];
  // A patch takes the first place that fits, and a bare brace fits in many that were never read.
  const isSure =
    whole.length === 1 &&
    (before.some(isDistinctive) || (first!.frame === EXACT && lines[first!.no - 1] === first));
  if (isSure) return spliced(without(lines, matches, whole[0]!.lines), whole[0]!.lines, after);
  return withUnplaced(withoutAffectedLines(lines, before, after), unsure ? [] : after);
}
