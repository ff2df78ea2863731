import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { HostServices, TranscriptPage } from "@ctxengine/plugin-sdk";
import { type Source, sourceOf, splitIntoPassages } from "../text/passages.js";
import { Corpus, keyOf, type Span, TRAITS } from "./corpus.js";
import { Segment, SEGMENT_SIZE, type StoredSegment } from "./segment.js";

/** The version changes with anything that alters passages, terms or the layout of a segment. */
const KEY_PREFIX = "index/v1/";
const PAGE_SIZE = 256;
const MAX_STALL_MS = 8;

export interface Passage extends Span {
  messageId: string;
  source: Source;
}

/** The passages of these spans, in the same order. */
export async function readPassages({ transcript }: HostServices, spans: readonly Span[]): Promise<Passage[]> {
  if (spans.length === 0) return [];
  const logged = await transcript.get([...new Set(spans.map(({ seq }) => seq))]);
  const found = new Map(
    logged.map(({ seq, message }) => [seq, { messageId: message.id, source: sourceOf(message) }]),
  );
  return spans.flatMap(({ seq, start, end }) => {
    const { messageId, source } = found.get(seq) ?? {};
    return messageId !== undefined && source ? [{ seq, start, end, messageId, source }] : [];
  });
}

/**
 * A session's log as a corpus. Full segments are stored, and the rest is read from the log again.
 * Every step can be repeated, so calls that overlap need no lock.
 */
export class TranscriptIndex {
  readonly corpus = new Corpus();
  #restored = false;
  #storedSegments = 0;
  /** The log is indexed up to here. */
  #cursor = 0;
  /** Up to here each turn is known to have ended. */
  #settled = 0;
  #lastYield = 0;

  static of(services: HostServices): TranscriptIndex {
    return services.sessionCache("rag.index", () => new TranscriptIndex());
  }

  /** Tells which passages may be recalled: those of the current branch, from turns that did not fail. */
  liveIn({ transcript: { abandoned } }: HostServices): (id: number) => boolean {
    return (id) => {
      const seq = this.corpus.get(id, "seq");
      return !this.corpus.has(id, TRAITS.failed) && !abandoned.some(([from, to]) => from <= seq && seq <= to);
    };
  }

  /** Indexes the turns that have ended, and the open one before `openUntil`, in half of the time left. */
  async catchUp(services: HostServices, openUntil: number): Promise<void> {
    const stopAt = performance.now() + services.timeLeftMs() / 2;
    this.#lastYield = performance.now();
    if (!this.#restored) await this.#restore(services);

    for (let after = await this.#resumePoint(services); after < services.transcript.head;) {
      const page = await services.transcript.read({ after, limit: PAGE_SIZE, includeCurrentTurn: true });
      const wanted = page.entries.filter(({ seq, turn }) => turn !== "open" || seq < openUntil);
      const inTime = await this.#addEntries(services, wanted, stopAt);
      await this.#storeSegments(services);
      if (!inTime) return services.reportDegraded("The newest part of a long history is not indexed yet.");
      if (!page.hasMore || wanted.length < page.entries.length) return;
      after = page.cursor;
    }
  }

  /** A segment is stored under the last passage before it, so that only segments that join up are read. */
  #keyOfSegment(index: number): string {
    return KEY_PREFIX + (index === 0 ? "first" : keyOf(this.corpus.spanOf(index * SEGMENT_SIZE - 1)));
  }

  async #restore({ storage }: HostServices): Promise<void> {
    while (!this.#restored) {
      const index = this.#storedSegments;
      const stored = (await storage.get(this.#keyOfSegment(index))) as StoredSegment | undefined;
      if (this.#restored || index !== this.#storedSegments) continue;
      if (!stored) break;
      this.corpus.restore(Segment.restore(stored));
      this.#storedSegments++;
      // The last message may go on in the next segment.
      this.#cursor = this.#settled = this.corpus.get(this.corpus.size - 1, "seq") - 1;
      await this.#yieldIfDue();
    }
    this.#restored = true;
  }

  /** A turn that was indexed while open is read again once it has ended, since it may have failed. */
  async #resumePoint({ transcript }: HostServices): Promise<number> {
    if (this.#settled === this.#cursor) return this.#cursor;
    const { entries } = await transcript.read({ after: this.#settled, limit: 1, includeCurrentTurn: true });
    return entries[0]?.turn === "open" ? this.#cursor : this.#settled;
  }

  /** False if time ran out. */
  async #addEntries(
    services: HostServices,
    entries: TranscriptPage["entries"],
    stopAt: number,
  ): Promise<boolean> {
    for (const { seq, message, turn } of entries) {
      if (turn === "failed") this.corpus.markFailed(seq);
      const source = turn === "failed" || seq <= this.#cursor ? undefined : sourceOf(message);
      for (const range of source ? splitIntoPassages(source) : []) {
        this.corpus.add({ seq, ...range }, source!, services.countText);
        if ((await this.#yieldIfDue()) > stopAt) return false;
      }
      this.#cursor = Math.max(this.#cursor, seq);
      if (turn !== "open") this.#settled = Math.max(this.#settled, seq);
    }
    return true;
  }

  /** Seals a segment that has just filled, and lets other work run if this has gone on for long. Returns the time. */
  async #yieldIfDue(): Promise<number> {
    do {
      if (performance.now() - this.#lastYield < MAX_STALL_MS) continue;
      await yieldToEventLoop();
      this.#lastYield = performance.now();
    } while (this.corpus.sealSome());
    return performance.now();
  }

  async #storeSegments({ storage }: HostServices): Promise<void> {
    for (;;) {
      const index = this.#storedSegments;
      const last = (index + 1) * SEGMENT_SIZE - 1;
      if (index >= this.corpus.lexicon.segments || this.corpus.get(last, "seq") > this.#settled) return;
      const key = this.#keyOfSegment(index);
      await storage.write([{ key, value: this.corpus.segments[index]!.toStored() }], { unlessExists: key });
      this.#storedSegments = Math.max(this.#storedSegments, index + 1);
    }
  }
}
