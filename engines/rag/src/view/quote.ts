import { markAsData } from "@ctxengine/plugin-sdk";
import { MINUTE_MS, type Span } from "../corpus/corpus.js";
import type { Passage } from "../corpus/transcript-index.js";
import type { Found } from "../search/search.js";
import { DAY_MS } from "../text/dates.js";

const DATE_LINE_TOKENS = 7;
/** Less room than this holds no passage worth looking for. */
const MIN_QUOTE_TOKENS = 12;
const DATE_FORMAT = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

/** The best passages that fit, by the costs that the index holds. */
export function fitSpans({ corpus, ranked }: Found, room: number, limit = Infinity): Span[] {
  const spans: Span[] = [];
  const days = new Set<number>();
  for (const { id } of ranked) {
    if (room < MIN_QUOTE_TOKENS || spans.length >= limit) break;
    const day = Math.floor((corpus.get(id, "minute") * MINUTE_MS) / DAY_MS);
    const cost = corpus.get(id, "tokens") + (days.has(day) ? 0 : DATE_LINE_TOKENS);
    if (cost > room) continue;
    room -= cost;
    days.add(day);
    spans.push(corpus.spanOf(id));
  }
  return spans;
}

/** Tool output is fenced, so that a line of it cannot pass for something that a person said. */
export function quote({ source, start, end }: Pick<Passage, "source" | "start" | "end">): string {
  const { text, label } = source;
  const excerpt = `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  if (source.kind !== "output") return label + excerpt;
  return `<tool_output from="${label}">${excerpt.replace(/<(?=\s*\/?\s*tool_output)/gi, "&lt;")}</tool_output>`;
}

/** In the order of the log, with passages that adjoin as one. */
function inOrder(passages: readonly Passage[]): Passage[] {
  const joined: Passage[] = [];
  for (const passage of passages.toSorted((a, b) => a.seq - b.seq || a.start - b.start)) {
    const last = joined.at(-1);
    if (last?.seq === passage.seq && last.end === passage.start) last.end = passage.end;
    else joined.push({ ...passage });
  }
  return joined;
}

/** The passages word for word under their dates, after any notes from other sessions, marked as data. */
export function renderPassages(passages: readonly Passage[], notes: readonly string[] = []): string {
  const lines = notes.length > 0 ? ["From memory:", ...notes] : [];
  let day: number | undefined;
  for (const passage of inOrder(passages)) {
    const { time } = passage.source;
    const passageDay = Math.floor(time / DAY_MS);
    if (passageDay !== day) lines.push(time > 0 ? `# ${DATE_FORMAT.format(time)}` : "# Undated");
    day = passageDay;
    lines.push(quote(passage));
  }
  return markAsData("recalled", "Excerpts of the earlier conversation.", lines.join("\n")).toWellFormed();
}
