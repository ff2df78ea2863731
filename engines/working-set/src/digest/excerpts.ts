import type { Source } from "../files/files.js";
import { EXACT, follows, isUnplaced, type Line, type Lines, stretchesOf } from "../files/lines.js";
import { fenced } from "../text.js";
import type { Count } from "./page.js";
import type { Passage } from "./passages.js";
import type { Visible } from "./visible.js";

const MARK_TOKENS = 4;
const MARK_CHARACTERS = 30;
/** A shorter line is seldom worth room of its own. */
const LONG_LINE = 20;
/** After a shorter gap, the place is not given again. */
const LONG_GAP = 40;
/** So many passages in a row that do not fit mean that the room is full. */
const MOST_MISFITS = 20;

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
  if (isUnplaced(line)) return "[… place unknown]";
  if (before && line.no - before.no < LONG_GAP) return "…";
  return `[… ${line.frame === EXACT ? "" : "near "}line ${line.no}]`;
}

/** Picks the passages that say most that is new, and shows them under their source, in its order. */
export class Excerpts {
  readonly #chosen = new Map<Source, Set<Line>>();
  readonly #headingTokens = new Map<Source, number>();

  constructor(
    private readonly visible: Visible,
    private readonly count: Count,
  ) {}

  /** Gives the room that is left. To `fill` it, passages of little news are taken too. */
  choose(passages: readonly Passage[], room: number, fill = false): number {
    const shortest = fill ? 1 : LONG_LINE;
    const isNew = (line: string): boolean => line.length >= shortest && !this.visible.has(line);
    const ranked: { passage: Passage; rank: number }[] = [];
    for (const passage of passages) {
      const { piece, trimmed } = passage.content;
      const news = piece.isFragment && !fill ? 0 : trimmed.filter(isNew).length;
      if (news > 0)
        ranked.push({ passage, rank: (passage.worth * news) / (piece.characters + MARK_CHARACTERS) });
    }
    let [left, misfits] = [room, 0];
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
        if (++misfits > MOST_MISFITS) break;
        continue;
      }
      [left, misfits] = [left - cost, 0];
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

  /** The worthiest source comes last, nearest to the conversation; or else the newest does. */
  show(sources: ReadonlyMap<string, Source>, order: "worth" | "time" = "worth"): string {
    const shown = [...this.#chosen].filter(([source]) => sources.get(source.name) === source).reverse();
    const names = [...sources.keys()];
    if (order === "time") shown.sort(([a], [b]) => names.indexOf(a.name) - names.indexOf(b.name));
    const blocks = shown.map(([source, chosen]) => {
      const lines = withoutSmallGaps(source.lines, chosen);
      const stretches = stretchesOf(lines).map(
        (stretch, index, all) => `${gapBefore(stretch[0]!, all[index - 1]?.at(-1))}\n${textOf(stretch)}`,
      );
      return `${headingOf(source, lines)}\n${fenced(stretches.join("\n"))}`;
    });
    return blocks.join("\n");
  }
}
