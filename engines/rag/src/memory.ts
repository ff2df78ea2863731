import { randomUUID } from "node:crypto";
import {
  hostServices,
  type HostServices,
  type MemoryHit,
  type MemoryNote,
  type MemoryProvider,
} from "@ctxengine/plugin-sdk";
import { Corpus } from "./corpus/corpus.js";
import { readPassages } from "./corpus/transcript-index.js";
import type { Models } from "./models/resolve.js";
import { parseQuery } from "./search/query.js";
import { rank } from "./search/rank.js";
import { searchSession } from "./search/search.js";
import { splitIntoPassages } from "./text/passages.js";
import { quote } from "./view/quote.js";

const KEY_PREFIX = "notes/v1/";
const PAGE_SIZE = 256;
/** A note may become visible after one with a later key, so the latest keys are listed again. */
const LATE_WRITE_MS = 60_000;

function keyAt(time: number): string {
  return KEY_PREFIX + String(Math.max(0, time)).padStart(15, "0");
}

/** The notes of a scope. A passage's `seq` is the index of its note's key in `keys`. */
class NoteIndex {
  readonly corpus = new Corpus();
  readonly keys: string[] = [];
  readonly #known = new Set<string>();
  #listedAt = 0;

  async catchUp(services: HostServices): Promise<void> {
    const startedAt = Date.now();
    for (let after: string | undefined = keyAt(this.#listedAt - LATE_WRITE_MS); after !== undefined;) {
      const rows = await services.scopeStorage.list({ prefix: KEY_PREFIX, after, limit: PAGE_SIZE });
      for (const { key, value } of rows)
        if (!this.#known.has(key)) this.#add(services, key, value as MemoryNote);
      after = rows[PAGE_SIZE - 1]?.key;
    }
    this.#listedAt = startedAt;
  }

  #add(services: HostServices, key: string, { text, timestamp = 0 }: MemoryNote): void {
    this.#known.add(key);
    const seq = this.keys.push(key) - 1;
    const source = { text, bodyStart: 0, time: timestamp, label: "", kind: "dialogue" } as const;
    for (const range of splitIntoPassages(source))
      this.corpus.add({ seq, ...range }, source, services.countText);
  }
}

async function searchNotes(services: HostServices, text: string, limit: number): Promise<MemoryHit[]> {
  const index = services.sessionCache("rag.notes", () => new NoteIndex());
  await index.catchUp(services);
  const { corpus, keys } = index;
  const hits: MemoryHit[] = [];
  for (const { id, score } of rank(corpus, parseQuery(corpus, { text, time: Date.now() }), () => true)) {
    if (hits.length >= limit) break;
    const { seq, start, end } = corpus.spanOf(id);
    // The note is gone if the session that wrote it was deleted.
    const note = (await services.scopeStorage.get(keys[seq]!)) as MemoryNote | undefined;
    if (note) hits.push({ ...note, text: note.text.slice(start, end), score });
  }
  return hits;
}

async function searchOwnSession(
  services: HostServices,
  models: Models,
  text: string,
  limit: number,
): Promise<MemoryHit[]> {
  const { corpus, ranked } = await searchSession(services, models, { text, time: Date.now(), openUntil: 0 });
  const passages = await readPassages(
    services,
    ranked.slice(0, limit).map(({ id }) => corpus.spanOf(id)),
  );
  return passages.map((passage, index) => ({
    text: quote(passage),
    score: ranked[index]!.score,
    source: services.sessionKey,
    seq: passage.seq,
    timestamp: passage.source.time,
  }));
}

/** Searches the session's own log and the notes of its scope. A session with no scope shares nothing. */
export function createMemory(models: Models): MemoryProvider {
  return {
    async search({ query, limit }) {
      const services = hostServices();
      const own = await searchOwnSession(services, models, query, limit);
      const quoted = new Set(own.map(({ text }) => text));
      const notes = (await searchNotes(services, query, limit)).filter(({ text }) => !quoted.has(text));
      // The two are scored on different scales, so they take turns.
      const hits = Array.from({ length: Math.max(own.length, notes.length) }, (_, index) => [
        notes[index],
        own[index],
      ]);
      return hits
        .flat()
        .filter((hit) => hit !== undefined)
        .slice(0, limit);
    },

    async write({ notes, sessionKey }) {
      const now = Date.now();
      const batch = `${keyAt(now)}/${randomUUID()}`;
      await hostServices().scopeStorage.write(
        notes.map(({ text, source = sessionKey, timestamp = now, seq }, index) => ({
          key: `${batch}/${String(index).padStart(8, "0")}`,
          value: { text, source, timestamp, ...(seq !== undefined && { seq }) },
        })),
      );
    },
  };
}
