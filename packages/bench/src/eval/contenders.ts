import rag from "@ctxengine/engine-rag";
import { localEmbedder, localReranker } from "@ctxengine/engine-rag/local";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import { rememberAnswers } from "./remembered-models.js";
import type { Contender } from "./run.js";

/** A busy machine must not change a score, so no model is ever late. */
const PATIENCE_MS = 600_000;
const timeouts = { callMs: PATIENCE_MS, compactMs: PATIENCE_MS };

export const RAG: Contender = { name: "RAG", options: { engine: rag, timeouts } };

export const ENGINES: Contender[] = [
  { name: "Legacy", options: { timeouts } },
  { name: "Rolling window", options: { engine: rollingWindow, timeouts } },
  { name: "Summarizing", options: { engine: summarizing, timeouts } },
  RAG,
];

export function ragWithModels(answersFile?: string): { hybrid: Contender; reranked: Contender } {
  const local = { cacheDir: process.env.CTXENGINE_MODELS, threads: 1 };
  const { embedder, reranker } = rememberAnswers(
    { embedder: localEmbedder(local), reranker: localReranker(local) },
    answersFile,
  );
  const given = (name: string, models: object): Contender => ({
    name,
    options: { ...RAG.options, engineConfig: { ...models, modelTimeoutMs: PATIENCE_MS } },
  });
  return {
    hybrid: given("RAG, embedder", { embedder }),
    reranked: given("RAG, embedder and reranker", { embedder, reranker }),
  };
}
