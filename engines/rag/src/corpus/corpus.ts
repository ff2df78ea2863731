import { mentionsTime } from "../text/english.js";
import type { Source } from "../text/passages.js";
import { hashOf, speakerTerm, type Term, tokenize } from "../text/terms.js";
import { Lexicon } from "./lexicon.js";
import { type Column, Segment, SEGMENT_SIZE, type Steps } from "./segment.js";

/** Where a passage's text is: in which message of the log, and where in that message. */
export interface Span {
  seq: number;
  start: number;
  end: number;
}

export const TRAITS = { tool: 1, asks: 2, mentionsTime: 4, hasName: 8, failed: 16 };

export const MINUTE_MS = 60_000;
const EPISODE_GAP_MINUTES = 30;
/** The tags around quoted tool output. */
const OUTPUT_FRAMING_TOKENS = 12;
const NAME_IN_A_SENTENCE = /[\p{Ll},] ["“]?\p{Lu}\p{Ll}{2}/u;

/** Pads numbers so that keys sort in the order of the log. */
export function keyOf({ seq, start }: Omit<Span, "end">): string {
  return `${String(seq).padStart(10, "0")}.${String(start).padStart(10, "0")}`;
}

/** By bisection, the first index from which on a condition holds; `length` if there is none. */
export function firstWhere(length: number, holds: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function traitsOf(text: string, { kind }: Source): number {
  if (kind !== "dialogue") return TRAITS.tool;
  return (
    (/[?？]/.test(text) ? TRAITS.asks : 0) |
    (mentionsTime(text) ? TRAITS.mentionsTime : 0) |
    (NAME_IN_A_SENTENCE.test(text) ? TRAITS.hasName : 0)
  );
}

/** Passages in the order of the log, numbered from 0, with their index. It holds no text. */
export class Corpus {
  readonly segments: Segment[] = [];
  readonly lexicon = new Lexicon();
  size = 0;
  #totalTerms = 0;
  #sealing: Steps | undefined;

  get meanTerms(): number {
    return this.#totalTerms / this.size || 1;
  }

  get(id: number, column: Column): number {
    return this.segments[Math.floor(id / SEGMENT_SIZE)]!.get(id % SEGMENT_SIZE, column);
  }

  has(id: number, trait: number): boolean {
    return (this.get(id, "traits") & trait) !== 0;
  }

  spanOf(id: number): Span {
    return { seq: this.get(id, "seq"), start: this.get(id, "start"), end: this.get(id, "end") };
  }

  /** The first passage at or after a position in the log; `size` if there is none. */
  firstFrom(seq: number, start = 0): number {
    return firstWhere(this.size, (id) => (this.get(id, "seq") - seq || this.get(id, "start") - start) >= 0);
  }

  markFailed(seq: number): void {
    for (let id = this.firstFrom(seq); id < this.size && this.get(id, "seq") === seq; id++) {
      const segment = this.segments[Math.floor(id / SEGMENT_SIZE)]!;
      segment.set(id % SEGMENT_SIZE, "traits", this.get(id, "traits") | TRAITS.failed);
    }
  }

  /** Does a little of sealing the last full segment, and tells whether more is left. The next addition does the rest at once. */
  sealSome(): boolean {
    if (this.#sealing?.next().done) this.#sealing = undefined;
    return this.#sealing !== undefined;
  }

  restore(segment: Segment): void {
    while (this.sealSome());
    this.segments.push(segment);
    this.#sealing = this.lexicon.add(segment);
    this.size += segment.size;
    for (let row = 0; row < segment.size; row++) this.#totalTerms += segment.get(row, "terms");
  }

  /** Does nothing for a passage that is not past the last one, so a message may be offered again. */
  add(span: Span, source: Source, countText: (text: string) => number): void {
    if (this.firstFrom(span.seq, span.start) < this.size) return;
    const body = source.text.slice(Math.max(span.start, source.bodyStart), span.end);
    if (!body.trim()) return;

    while (this.sealSome());
    if (this.size % SEGMENT_SIZE === 0) this.segments.push(new Segment());
    const recent = this.segments.slice(-2).reverse();
    const counts = new Map<Term, number>();
    let terms = 0;
    let newTerms = 0;
    for (const { term, partial } of tokenize(body)) {
      const count = counts.get(term) ?? 0;
      counts.set(term, count + 1);
      if (partial) continue;
      terms++;
      if (count === 0 && recent.every((segment) => segment.postingsOf(term).length === 0)) newTerms++;
    }
    if (source.speaker) counts.set(speakerTerm(source.speaker), 1);

    const minute = Math.max(0, Math.floor(source.time / MINUTE_MS));
    const previous = this.size - 1;
    const continues = previous >= 0 && Math.abs(minute - this.get(previous, "minute")) <= EPISODE_GAP_MINUTES;
    const quote = `${source.label}${source.text.slice(span.start, span.end)}\n`;
    const row = {
      ...span,
      minute,
      episode: continues ? this.get(previous, "episode") : this.size,
      terms,
      newTerms,
      tokens: countText(quote) + (source.kind === "output" ? OUTPUT_FRAMING_TOKENS : 0),
      textHash: hashOf(quote),
      traits: traitsOf(body, source),
    };
    this.segments.at(-1)!.add(row, counts);
    if (++this.size % SEGMENT_SIZE === 0) this.#sealing = this.lexicon.add(this.segments.at(-1)!);
    this.#totalTerms += terms;
  }
}
