import type { FileChange, Doubt, Read } from "../calls/effects.js";
import { weightPerLine, COLD, type Heat, warmed } from "../memory/heat.js";
import { isDistinctive, linesOf } from "../text.js";
import { withHunk, withReplacement } from "./edits.js";
import {
  contradicts,
  doubted,
  EXACT,
  type Line,
  type Lines,
  withApproximateNumbers,
  numbered,
  withRead,
} from "./lines.js";
import { isAbsolute, mayBeSame, mayCover, resolvePath } from "./paths.js";
import { WEIGHTS } from "../weights.js";

/** A file, or a tool's result, as far as it is known. */
export interface Source {
  readonly name: string;
  readonly lines: Lines;
  readonly heat: Heat;
  readonly change?: "changed" | "deleted";
  /** What may have changed the lines that are `doubted`. */
  readonly doubt?: string;
}

/** The lines on each side of an edit that count as near it. */
const REACH = 10;

function changed(lines: Lines, change: FileChange): Lines {
  switch (change.kind) {
    case "write":
      return change.unsure ? [] : numbered(linesOf(change.text));
    case "replace":
      return withReplacement(lines, change, change.unsure);
    case "patch":
      return change.hunks.reduce((left, hunk) => withHunk(left, hunk, change.unsure), lines);
    case "scramble": {
      // Only what lies above the change is sure to be as it was.
      const from = change.lines?.[0] ?? 0;
      return lines.filter(({ no, frame, doubted }) => frame === EXACT && !doubted && no < from);
    }
    default:
      return [];
  }
}

/** What the transcript tells of each file. */
export class Files {
  constructor(
    readonly byPath = new Map<string, Source>(),
    /** The outermost folder that a command was told to run in. */
    public root = "",
    /** Where the agent's shell has moved to, if it has. */
    public cwd = "",
  ) {}

  /** A folder that is not known gets a name of its own, so that its files are not taken for another's. */
  changeDirectory(to: string | undefined, now: number): void {
    this.cwd = to === undefined ? `$PWD${now}` : resolvePath(this.cwd || this.root, to);
  }

  enter(directory: string): void {
    const path = resolvePath("", directory);
    if (isAbsolute(path) && (this.root === "" || this.root.startsWith(`${path}/`))) this.root = path;
  }

  read(read: Read, now: number): void {
    if (read.lines.length === 0) return;
    let file = this.#at(read.path);
    if (contradicts(file.lines, read))
      file = {
        ...file,
        lines: withApproximateNumbers(doubted(file.lines)),
        doubt: file.doubt ?? "something outside this conversation",
      };
    const shown = new Set(read.lines.map(({ text }) => text));
    const numbers = new Set(read.lines.map(({ no }) => no));
    const weight = read.incidental ? WEIGHTS.glimpse : weightPerLine(read.lines.length);
    const isShown = (line: Line): boolean =>
      read.unplaced ? shown.has(line.text) : line.frame === EXACT && numbers.has(line.no);
    const lines = withRead(file.lines, read).map((line) =>
      isShown(line) ? { ...line, heat: warmed(line.heat, now, weight) } : line,
    );
    const heat = warmed(file.heat, now, read.incidental ? WEIGHTS.glimpse : 1);
    this.#set({ ...file, lines, heat, change: file.change && "changed" });
  }

  change(change: FileChange, now: number): void {
    const file = this.#target(change);
    for (const other of this.byPath.values()) {
      if (other === file) continue;
      // Another spelling may be the same file, and a folder takes its files with it.
      const isInside =
        (change.kind === "delete" || change.kind === "move") && mayCover(file.name, other.name);
      if (isInside || mayBeSame(other.name, file.name))
        this.#set({ ...other, lines: changed(other.lines, { ...change, unsure: true }) });
    }
    if (change.kind === "move") {
      this.change({ kind: "scramble", path: change.to, unsure: change.unsure }, now);
      if (!change.unsure) this.#set({ ...file, name: this.#at(change.to).name, change: "changed" });
    }
    const lines = this.#warmedAround(changed(file.lines, change), change, now);
    const isGone = change.kind === "delete" || change.kind === "move";
    const outcome: Partial<Source> = change.unsure
      ? { lines: doubted(lines), doubt: "a change whose outcome is not known" }
      : { lines, change: isGone ? "deleted" : "changed" };
    this.#set({ ...file, heat: warmed(file.heat, now, 1), ...outcome });
  }

  doubt({ by, paths, rewrites = [] }: Doubt): void {
    const spellings =
      paths && this.cwd ? [...paths, ...paths.map((path) => resolvePath(this.cwd, path))] : paths;
    for (const file of this.byPath.values()) {
      if (spellings && !spellings.some((path) => mayCover(path, file.name))) continue;
      const lines =
        rewrites.length === 0
          ? file.lines
          : file.lines.filter(({ text }) => !rewrites.some((part) => text.includes(part)));
      // A command that names the file is the likelier cause, and may have brought a removed one back.
      const change = paths && file.change ? "changed" : file.change;
      this.#set({ ...file, change, lines: doubted(lines), doubt: paths ? by : (file.doubt ?? by) });
    }
  }

  linesAt(path: string): Lines {
    return this.#at(path).lines;
  }

  #set(file: Source): void {
    this.byPath.set(
      file.name,
      file.lines.some((line) => line.doubted) ? file : { ...file, doubt: undefined },
    );
  }

  #at(path: string): Source {
    const name = resolvePath(this.cwd || this.root, path);
    return this.byPath.get(name) ?? { name, lines: [], heat: COLD };
  }

  /** An edit under a new spelling is of the one known file that the spelling and the old text both fit. */
  #target(change: FileChange): Source {
    const file = this.#at(change.path);
    const old = textsOf(change, "before").filter(isDistinctive);
    if (file.lines.length > 0 || old.length === 0) return file;
    const twins = [...this.byPath.values()].filter(
      ({ name }) => name.includes("/") && mayBeSame(name, file.name),
    );
    const isIt =
      twins.length === 1 &&
      file.name.includes("/") &&
      old.every((part) => twins[0]!.lines.some(({ text }) => text.includes(part)));
    return isIt ? twins[0]! : file;
  }

  /** The next edit is most often at or near the last. */
  #warmedAround(lines: Lines, change: FileChange, now: number): Lines {
    const written = new Set(
      textsOf(change, "after")
        .filter(isDistinctive)
        .map((text) => text.trim()),
    );
    const counts = new Map<string, number>();
    for (const { text } of lines)
      if (written.has(text.trim())) counts.set(text.trim(), (counts.get(text.trim()) ?? 0) + 1);
    const weights = lines.map((): number => (change.kind === "write" ? WEIGHTS.near : 0));
    const places = lines.flatMap(({ text }, index) => (counts.get(text.trim()) === 1 ? index : []));
    for (const index of places) weights.fill(WEIGHTS.near, Math.max(0, index - REACH), index + REACH + 1);
    for (const index of places) weights.fill(1, Math.max(0, index - 1), index + 2);
    return lines.map((line, index) =>
      weights[index] ? { ...line, heat: warmed(line.heat, now, weights[index]) } : line,
    );
  }
}

/** The lines that an edit took out or put in. */
export function textsOf(change: FileChange, side: "before" | "after"): string[] {
  if (change.kind === "replace") return linesOf(side === "before" ? change.old : change.new);
  return change.kind === "patch" ? change.hunks.flatMap((hunk) => hunk[side]) : [];
}
