import { type HostServices, reasonOf, within } from "@ctxengine/plugin-sdk";
import { fromBase64, toBase64 } from "../corpus/bytes.js";
import { type Corpus, keyOf } from "../corpus/corpus.js";
import { readPassages, TranscriptIndex } from "../corpus/transcript-index.js";
import type { Embedder, EmbedOptions } from "./types.js";
import { quantize, VectorTable } from "./vector-table.js";

/** The version changes with anything that alters passages or the layout of a batch. */
const KEY_PREFIX = "vectors/v1/";
const BATCH_SIZE = 32;
const STORED_PAGE_SIZE = 256;
/** A batch that nobody waits for any more may still arrive, and is then kept. */
const BATCH_LIFETIME_MS = 60_000;

export interface EmbedderSettings {
  embedder: Embedder;
  modelId: string;
  timeoutMs: number;
}

/** Each passage's `seq` and `start`, and its vector in base64. */
type StoredBatch = [seq: number, start: number, vector: string][];

/** What is known of one model at one number of dimensions. */
interface Space {
  dimensions: number;
  table: VectorTable;
  lastKeyRead?: string;
  unsaved: StoredBatch;
}

/** The vectors of a session's passages, made in the order of the log. */
export class VectorIndex {
  readonly #corpus: Corpus;
  readonly #settings: EmbedderSettings;
  readonly #modelKey: string;
  #space: Space | undefined;
  #batch: { done: Promise<void>; overdueAt: number } | undefined;

  private constructor(corpus: Corpus, settings: EmbedderSettings) {
    this.#corpus = corpus;
    this.#settings = settings;
    this.#modelKey = KEY_PREFIX + encodeURIComponent(settings.modelId);
  }

  static of(services: HostServices, settings: EmbedderSettings): VectorIndex {
    return services.sessionCache(
      `rag.vectors.${settings.modelId}`,
      () => new VectorIndex(TranscriptIndex.of(services).corpus, settings),
    );
  }

  /** How many passages, from the first on, have been embedded. */
  get size(): number {
    return this.#space?.table.size ?? 0;
  }

  /** Embeds the passages before `until`, starting no batch after `forMs`. False if the embedder failed. */
  async catchUp(
    services: HostServices,
    until: number,
    forMs: number,
    signal?: AbortSignal,
  ): Promise<boolean> {
    const stopAt = performance.now() + forMs;
    await this.#readStored(services);
    await this.#save(services);
    while (this.size < until && performance.now() < stopAt && !signal?.aborted) {
      const space = this.#space;
      const { done, overdueAt } = (this.#batch ??= this.#startBatch(services));
      try {
        await within(Math.min(overdueAt - performance.now(), services.timeLeftMs() / 3), signal, () => done);
      } catch (error) {
        if (!signal?.aborted)
          services.reportDegraded(
            `The embedder failed (${reasonOf(error)}); search is lexical until it recovers.`,
          );
        return false;
      }
      if (this.#space !== space) await this.#readStored(services);
      await this.#save(services);
    }
    return true;
  }

  /** The cosine of each embedded passage to the query. Nothing, with a report, if the embedder fails. */
  async compare(services: HostServices, query: string): Promise<Float32Array | undefined> {
    try {
      const ms = Math.min(this.#settings.timeoutMs, services.timeLeftMs() / 3);
      const [vector] = await this.#embed([query], "query", ms);
      const { table } = this.#spaceOf(vector!.length);
      return table.size > 0 ? await table.cosines(vector!) : undefined;
    } catch (error) {
      services.reportDegraded(`The embedder failed (${reasonOf(error)}); this search was lexical.`);
      return undefined;
    }
  }

  async #embed(texts: string[], purpose: EmbedOptions["purpose"], ms: number): Promise<Int8Array[]> {
    const vectors = await within(ms, undefined, (signal) =>
      this.#settings.embedder(texts, { purpose, signal }),
    );
    const dimensions = Array.isArray(vectors) ? vectors[0]?.length : 0;
    const isVector = (vector: ArrayLike<number>): boolean =>
      vector?.length === dimensions && Array.from(vector).every(Number.isFinite);
    if (!dimensions || vectors.length !== texts.length || !vectors.every(isVector))
      throw new TypeError(`it must give ${texts.length} vectors of one length, with finite numbers`);
    return vectors.map(quantize);
  }

  /** A new number of dimensions means another model under the old name, so it starts a new space. */
  #spaceOf(dimensions: number): Space {
    if (this.#space?.dimensions !== dimensions)
      this.#space = { dimensions, table: new VectorTable(), unsaved: [] };
    return this.#space;
  }

  #startBatch(services: HostServices): { done: Promise<void>; overdueAt: number } {
    const done = this.#embedNext(services).finally(() => (this.#batch = undefined));
    return { done, overdueAt: performance.now() + this.#settings.timeoutMs };
  }

  /** It needs no services once the model is called, so it can outlive the call that began it. */
  async #embedNext(services: HostServices): Promise<void> {
    const first = this.size;
    const length = Math.min(BATCH_SIZE, this.#corpus.size - first);
    const passages = await readPassages(
      services,
      Array.from({ length }, (_, index) => this.#corpus.spanOf(first + index)),
    );
    const texts = passages.map(({ source, start, end }) =>
      source.text.slice(Math.max(start, source.bodyStart), end),
    );
    const vectors = await this.#embed(
      texts,
      "passage",
      Math.max(BATCH_LIFETIME_MS, this.#settings.timeoutMs),
    );

    const space = this.#spaceOf(vectors[0]!.length);
    if (space.table.size < first) return;
    passages.forEach(({ seq, start }, index) => {
      space.table.set(this.#corpus.firstFrom(seq, start), vectors[index]!);
      space.unsaved.push([seq, start, toBase64(vectors[index]!)]);
    });
  }

  async #save({ storage }: HostServices): Promise<void> {
    const space = this.#space;
    const batch = space?.unsaved.splice(0);
    if (!space || !batch?.[0]) return;
    const [seq, start] = batch.at(-1)!;
    const key = `${this.#modelKey}/${space.dimensions}/${keyOf({ seq, start })}`;
    try {
      await storage.write([
        { key, value: batch },
        { key: this.#modelKey, value: space.dimensions },
      ]);
    } catch (error) {
      space.unsaved.unshift(...batch);
      throw error;
    }
    space.lastKeyRead = key;
  }

  /** Reads what an earlier run or another process has stored. */
  async #readStored({ storage }: HostServices): Promise<void> {
    const stored = this.#space ? undefined : ((await storage.get(this.#modelKey)) as number | undefined);
    const space = this.#space ?? (stored === undefined ? undefined : this.#spaceOf(stored));
    if (!space) return;
    const prefix = `${this.#modelKey}/${space.dimensions}/`;
    for (let more = true; more;) {
      const rows = await storage.list({ prefix, after: space.lastKeyRead, limit: STORED_PAGE_SIZE });
      for (const { key, value } of rows) {
        for (const [seq, start, vector] of value as StoredBatch) {
          const id = this.#corpus.firstFrom(seq, start);
          if (id === this.#corpus.size) return;
          if (this.#corpus.get(id, "seq") === seq) space.table.set(id, new Int8Array(fromBase64(vector)));
        }
        space.lastKeyRead = key;
      }
      more = rows.length === STORED_PAGE_SIZE;
    }
  }
}
