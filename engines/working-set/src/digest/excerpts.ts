import type { Source } from "../files/files.js";
import { EXACT, isUnplaced, type Line, type Lines, stretchesOf } from "../files/lines.js";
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
  return stretchesOf(all).flatMap((stretch) => {
    const written = stretch.filter(({ text }) => text.trim() !== "");
    const places = new Map(stretch.map((line, index) => [line, index]));
    return written.flatMap((line, index) => {
      const next = written[index + 1];
      if (!chosen.has(line)) return [];
      return next && chosen.has(next) ? stretch.slice(places.get(line), places.get(next)) : line;
    });
  });
}

function gapBefore(line: Line, before: Line | undefined): string {
  if (isUnplaced(line)) return "[… place unknown]";
  if (before && line.no - before.no < LONG_GAP) return "…";
  return `[… ${line.frame === EXACT ? "" : "near "}line ${line.no}]`;
}

/** Picks the passages that say most that is new, and shows them under their source, in its order. */
export class Excerpts {
  readonly #chosen = new Map<Source, Set<Line>>();

  constructor(
    private readonly visible: Visible,
    private readonly count: Count,
  ) {}

  /** Gives the room that is left. To `fill` it, passages of little news are taken too. */
  choose(passages: readonly Passage[], room: number, fill = false): number {
    const isNew = ({ text }: Line): boolean =>
      text.trim().length >= (fill ? 1 : LONG_LINE) && !this.visible.has(text);
    const ranked = passages.flatMap(({ source, lines, worth, isFragment }) => {
      if (isFragment && !fill) return [];
      const news = lines.filter(isNew).length;
      const size = lines.reduce((sum, { text }) => sum + text.length + 1, MARK_CHARACTERS);
      return news > 0 ? { source, lines, rank: (worth * news) / size } : [];
    });
    let [left, misfits] = [room, 0];
    for (const { source, lines } of ranked.sort((a, b) => b.rank - a.rank)) {
      if (!lines.some(isNew)) continue;
      const text = textOf(lines);
      const heading = this.#chosen.has(source)
        ? 0
        : this.count(headingOf(source, source.lines)) + 2 * MARK_TOKENS;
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
      this.visible.add(heading ? `${source.name}\n${text}` : text);
    }
    return left;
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
