import type { Source } from "../files/files.js";
import { EXACT, follows, hasUnknownNumber, type Line, type Lines, contiguousRuns } from "../files/lines.js";
import { fenced } from "../text.js";
import type { CountText } from "./context.js";
import type { Passage } from "./passages.js";
import type { PromptContents } from "./prompt-contents.js";

const MARK_TOKENS = 4;
const MARK_CHARACTERS = 30;
/** A shorter line is seldom worth room of its own. */
const LONG_LINE = 20;
/** After a shorter gap, the line number is not given again. */
const LONG_GAP = 40;
/** So many passages in a row that do not fit mean that the room is full. */
const MAX_MISSES = 20;

function textOf(lines: Lines): string {
  return lines.map(({ text }) => text).join("\n");
}

function headingOf({ name, doubt }: Source, lines: Lines): string {
  return `### ${name}${lines.some((line) => line.doubted) ? ` (may have been changed since by: ${doubt})` : ""}`;
}

/** A mark for a gap would cost as much as a blank line or two. */
function withoutSmallGaps(all: Lines, chosen: ReadonlySet<Line>): Lines {
  const shown: Line[] = [];
  /** The blank lines since the last chosen one, while nothing else has come between. */
  let blanks: Line[] | undefined;
  all.forEach((line, index) => {
    if (!follows(line, all[index - 1])) blanks = undefined;
    if (!/\S/.test(line.text)) return void blanks?.push(line);
    if (chosen.has(line)) shown.push(...(blanks ?? []), line);
    blanks = chosen.has(line) ? [] : undefined;
  });
  return shown;
}

function gapBefore(line: Line, before: Line | undefined): string {
  if (hasUnknownNumber(line)) return "[… place unknown]";
  if (before && line.no - before.no < LONG_GAP) return "…";
  return `[… ${line.frame === EXACT ? "" : "near "}line ${line.no}]`;
}

/** Picks the passages that say most that is new, and shows them under their source, in its order. */
export class Excerpts {
  readonly #chosen = new Map<Source, Set<Line>>();
  readonly #headingTokens = new Map<Source, number>();

  constructor(
    private readonly visible: PromptContents,
    private readonly count: CountText,
  ) {}

  /** Returns the tokens that are left. With `fill`, fragments and passages of short lines are taken too. */
  choose(passages: readonly Passage[], room: number, fill = false): number {
    const shortest = fill ? 1 : LONG_LINE;
    const isNew = (line: string): boolean => line.length >= shortest && !this.visible.has(line);
    const ranked: { passage: Passage; rank: number }[] = [];
    for (const passage of passages) {
      const { piece, trimmed } = passage.content;
      const newLines = piece.isFragment && !fill ? 0 : trimmed.filter(isNew).length;
      if (newLines > 0)
        ranked.push({ passage, rank: (passage.worth * newLines) / (piece.characters + MARK_CHARACTERS) });
    }
    let [left, misses] = [room, 0];
    for (const { passage } of ranked.sort((a, b) => b.rank - a.rank)) {
      const { source, content } = passage;
      const { lines } = content.piece;
      if (!content.trimmed.some(isNew)) continue;
      const text = textOf(lines);
      const heading = this.#chosen.has(source) ? 0 : this.#headingTokensOf(source);
      const cost = text.length > left * 10 ? Infinity : this.count(text) + MARK_TOKENS + heading;
      // A line or two are not worth the heading of another source.
      if (!fill && heading > cost / 2) continue;
      if (cost > left) {
        if (++misses > MAX_MISSES) break;
        continue;
      }
      [left, misses] = [left - cost, 0];
      if (!this.#chosen.has(source)) this.#chosen.set(source, new Set());
      for (const line of lines) this.#chosen.get(source)!.add(line);
      if (heading) this.visible.add(source.name);
      this.visible.add(text, content.names);
    }
    return left;
  }

  #headingTokensOf(source: Source): number {
    if (!this.#headingTokens.has(source))
      this.#headingTokens.set(source, this.count(headingOf(source, source.lines)) + 2 * MARK_TOKENS);
    return this.#headingTokens.get(source)!;
  }

  /** The most useful source comes last, nearest to the conversation. By `time`, the newest does. */
  show(sources: ReadonlyMap<string, Source>, order: "worth" | "time" = "worth"): string {
    const shown = [...this.#chosen].filter(([source]) => sources.get(source.name) === source).reverse();
    const names = [...sources.keys()];
    if (order === "time") shown.sort(([a], [b]) => names.indexOf(a.name) - names.indexOf(b.name));
    const blocks = shown.map(([source, chosen]) => {
      const lines = withoutSmallGaps(source.lines, chosen);
      const runs = contiguousRuns(lines).map(
        (run, index, all) => `${gapBefore(run[0]!, all[index - 1]?.at(-1))}\n${textOf(run)}`,
      );
      return `${headingOf(source, lines)}\n${fenced(runs.join("\n"))}`;
    });
    return blocks.join("\n");
  }
}
