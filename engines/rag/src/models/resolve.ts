import type { Settings } from "../config.js";
import { localEmbedder, localReranker, type LocalModelOptions } from "../local.js";
import type { Embedder, Reranker } from "./types.js";
import type { EmbedderSettings } from "./vector-index.js";

export interface RerankerSettings {
  reranker: Reranker;
  count: number;
  timeoutMs: number;
}

export interface Models {
  embedding?: EmbedderSettings;
  reranking?: RerankerSettings;
}

// Some hosts make an engine for every turn; a model that is given by name is loaded once a process.
const embedders = new Map<string, Embedder>();
const rerankers = new Map<string, Reranker>();

function resolve<Model>(
  given: Model | string,
  loaded: Map<string, Model>,
  load: (options: LocalModelOptions) => Model,
): Model {
  if (typeof given !== "string") return given;
  if (!loaded.has(given)) loaded.set(given, load(given === "local" ? {} : { model: given }));
  return loaded.get(given)!;
}

export function resolveModels(settings: Settings): Models {
  const { modelTimeoutMs: timeoutMs, rerankCount: count } = settings;
  const embedder = settings.embedder && resolve(settings.embedder, embedders, localEmbedder);
  const reranker = settings.reranker && resolve(settings.reranker, rerankers, localReranker);
  return {
    ...(embedder && {
      embedding: { embedder, modelId: settings.embedderId ?? embedder.modelId ?? "default", timeoutMs },
    }),
    ...(reranker && { reranking: { reranker, count, timeoutMs } }),
  };
}
