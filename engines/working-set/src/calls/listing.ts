import { linesOf } from "../text.js";
import type { Read, Shown } from "./effects.js";

/** `cat -n`, `12→`, `00012| `, `12: `, `L12: ` and `12:`. */
const NUMBERED = /^ *L?(\d{1,7})(\t|→| ?\||:|$)/;
/** What a tool puts where it left text out. */
const OMISSION_MARK =
  /(?:…|\.\.\.|\[|<|\()[^\n]{0,30}\b(?:truncated|omitted|clipped)\b[^\n]{0,40}(?:…|\.\.\.|\]|>|\))|^Warning: truncated/i;
/** The first test spares nearly every line the slower second. */
const isOmission = (line: string): boolean =>
  /truncated|omitted|clipped/i.test(line) && OMISSION_MARK.test(line);
/** What a tool says around a file's text. */
const NOTICE = /^(?=.{0,500}$)[[(<].*\b(?:lines?|offset|truncated)\b.*[\])>]$/i;
const NOT_TEXT =
  /^\s*(?:<tool_use_error>|error\b[: ]|ENOENT|\(?no (?:output|content)|file (?:unchanged|not found|does not exist|is empty)|read image|[\w/]+: .*(?:no such file|is a directory|permission denied))/i;
/** An error with no flag: a trace, or a line or two of prose that says what went wrong. */
const COMPLAINT =
  /^Traceback |^(?=[[(]?[A-Z]\w*:? ).*(?:\b(?:[Ff]ailed|[Cc]annot|[Uu]nable|[Ii]nvalid|denied|not|[Nn]o such|too \w+|exceeds|E[A-Z]{4,}:)|n't\b|Error\b|Exception\b).*(?:\n.*)?\s*$/;

export function isFileText(text: string): boolean {
  const opening = text.slice(0, 400);
  return text.trim() !== "" && !NOT_TEXT.test(opening) && !COMPLAINT.test(opening);
}

export function hasOmission(text: string): boolean {
  return linesOf(text).some(isOmission);
}

/** A cut may fall inside a line, so the neighbours of its mark go with it. */
function intactLines(text: string): string[] {
  const lines = linesOf(text);
  const cuts = lines.map(isOmission);
  const isMark = (index: number): boolean => Boolean(cuts[index]) && !NUMBERED.test(lines[index]!);
  return lines.filter((_, index) => !cuts[index] && !isMark(index - 1) && !isMark(index + 1));
}

/** The lines of a listing that numbers them, or nothing if it is none. `prose` lines may stand around it. */
export function numberedLines(text: string, prose = 8): Shown[] | undefined {
  const all = intactLines(text);
  const matches = all.flatMap((line) => {
    const match = NUMBERED.exec(line);
    return match ? [{ no: Number(match[1]), mark: match[2]!, text: line.slice(match[0].length) }] : [];
  });
  const inOrder = matches.filter(({ no }, index) => no === (matches[index - 1]?.no ?? no - 1) + 1);
  const others = all.filter((line) => line.trim() !== "").length - matches.length;
  if (matches.length === 0 || others > prose || inOrder.length < matches.length * 0.8) return undefined;
  if (others > 0 && matches.length < 2) return undefined;
  const isPadded = matches.every(({ mark, text: rest }) => /^(?: |$)/.test(rest) && !/[\t→]/.test(mark));
  return matches.map(({ no, text: rest }) => ({ no, text: isPadded ? rest.slice(1) : rest }));
}

export interface Range {
  /** Unknown where lines were counted from the end. */
  from?: number;
  count?: number;
}

/** A file's text with no numbers, which starts at `from`. */
export function plainRead(path: string, text: string, { from, count }: Range): Read[] {
  const all = linesOf(text);
  const hasNotice = all.length > 1 && NOTICE.test(all.at(-1)!) && all.at(-2) === "";
  const lines = hasNotice ? all.slice(0, -2) : all;
  const read = (part: string[], first?: number): Read => ({
    kind: "read",
    path,
    lines: part.map((line, index) => ({ no: (first ?? 1) + index, text: line })),
    unplaced: first === undefined,
  });
  const gap = lines.findIndex(isOmission);
  if (gap < 0) return [{ ...read(lines, from), toEnd: !hasNotice && lines.length < (count ?? Infinity) }];
  const rest = lines.slice(lines.findLastIndex(isOmission) + 2);
  return [read(lines.slice(0, Math.max(0, gap - 1)), from), read(rest)];
}

/** The matches of `grep -n` and its like. `only` is the one file searched, which such output does not name. */
export function searchReads(text: string, only: string | undefined): Read[] {
  const found = new Map<string, Shown[]>();
  const lines = intactLines(text);
  const paths = new Set(lines.flatMap((line) => /^([^\s:]{1,300}\.\w+):\d+:/.exec(line)?.[1] ?? []));
  for (const line of lines) {
    const named = /^([^\s:]{1,300}?\.\w+)([:-])(\d+)\2/.exec(line);
    const bare = /^(\d+)[:-]/.exec(line);
    const [path, no, head] =
      named && paths.has(named[1]!) ? [named[1], named[3], named[0]] : [only, bare?.[1], bare?.[0]];
    if (path === undefined || head === undefined) continue;
    if (!found.has(path)) found.set(path, []);
    found.get(path)!.push({ no: Number(no), text: line.slice(head.length) });
  }
  return [...found].map(([path, shown]) => ({ kind: "read", path, lines: shown, incidental: true }));
}
