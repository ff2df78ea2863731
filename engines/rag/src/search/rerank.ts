import { type HostServices, reasonOf, within } from "@ctxengine/plugin-sdk";
import type { Corpus } from "../corpus/corpus.js";
import { readPassages } from "../corpus/transcript-index.js";
import type { RerankerSettings } from "../models/resolve.js";
import { byScore, type Scored } from "./rank.js";

/** What one standard deviation of the reranker's scores is worth. */
const WEIGHT = 1;

/** The reranker sees no dates and no neighbours, so its opinion is added to the ranking and does not replace it. */
export async function rerank(
  services: HostServices,
  { reranker, count, timeoutMs }: RerankerSettings,
  corpus: Corpus,
  query: string,
  ranked: Scored[],
): Promise<Scored[]> {
  const head = ranked.slice(0, count);
  if (head.length < 2) return ranked;
  const passages = await readPassages(
    services,
    head.map(({ id }) => corpus.spanOf(id)),
  );
  const texts = passages.map(
    ({ source, start, end }) =>
      (source.kind === "output" ? "" : source.label) + source.text.slice(start, end),
  );

  let scores: number[];
  try {
    const ms = Math.min(timeoutMs, services.timeLeftMs() / 2);
    scores = Array.from(await within(ms, undefined, (signal) => reranker(query, texts, { signal })));
    if (scores.length !== head.length || !scores.every(Number.isFinite))
      throw new TypeError(`it must give ${head.length} finite scores`);
  } catch (error) {
    services.reportDegraded(`The reranker failed (${reasonOf(error)}); this search was not reranked.`);
    return ranked;
  }

  const mean = scores.reduce((sum, score) => sum + score) / scores.length;
  const deviation = Math.hypot(...scores.map((score) => score - mean)) / Math.sqrt(scores.length) || 1;
  const adjusted = head.map(({ id, score }, index) => ({
    id,
    score: score + (WEIGHT * (scores[index]! - mean)) / deviation,
  }));
  return [...adjusted, ...ranked.slice(count)].sort(byScore);
}
