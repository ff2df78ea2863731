import type { HostServices } from "@ctxengine/plugin-sdk";
import type { Corpus } from "../corpus/corpus.js";
import { TranscriptIndex } from "../corpus/transcript-index.js";
import type { Models } from "../models/resolve.js";
import { type EmbedderSettings, VectorIndex } from "../models/vector-index.js";
import { parseQuery, type Question } from "./query.js";
import { rank, type Scored } from "./rank.js";
import { rerank } from "./rerank.js";

export interface Search extends Question {
  /** The `seq`s of messages that the prompt already holds. */
  shown?: ReadonlySet<number>;
  /** The open turn is searched only before this `seq`. */
  openUntil: number;
}

export interface Found {
  corpus: Corpus;
  /** The best first. */
  ranked: Scored[];
}

async function compareByMeaning(
  services: HostServices,
  settings: EmbedderSettings,
  topic: string,
  needed: number,
): Promise<Float32Array | undefined> {
  const vectors = VectorIndex.of(services, settings);
  const waitMs = Math.min(settings.timeoutMs, services.timeLeftMs()) / 4;
  if (!(await vectors.catchUp(services, needed, waitMs))) return undefined;
  const cosines = await vectors.compare(services, topic);
  if (vectors.size < needed)
    services.reportDegraded(
      `${needed - vectors.size} passages have no vector yet; their search was lexical.`,
    );
  return cosines;
}

/** Searches the session of the current call, and no other. */
export async function searchSession(services: HostServices, models: Models, search: Search): Promise<Found> {
  const index = TranscriptIndex.of(services);
  await index.catchUp(services, search.openUntil);
  const { corpus } = index;
  const isLive = index.liveIn(services);
  const eligible = (id: number): boolean => !search.shown?.has(corpus.get(id, "seq")) && isLive(id);

  let searchable = corpus.size;
  while (searchable > 0 && !eligible(searchable - 1)) searchable--;
  if (searchable === 0) return { corpus, ranked: [] };

  const query = parseQuery(corpus, search);
  if (!query.text.trim() && query.terms.length === 0) return { corpus, ranked: [] };
  const { embedding, reranking } = query.text.trim() ? models : {};
  const cosines = embedding && (await compareByMeaning(services, embedding, query.topic, searchable));
  const ranked = rank(corpus, query, eligible, cosines);
  return {
    corpus,
    ranked: reranking ? await rerank(services, reranking, corpus, query.text, ranked) : ranked,
  };
}
