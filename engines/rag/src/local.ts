import { loadCrossEncoder, loadExtractor, type LocalModelOptions } from "./local/load.js";
import type { Embedder, Reranker } from "./models/types.js";

export type { LocalModelOptions } from "./local/load.js";

const DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2";
const DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2";

/** Starts loading at once, so that the first question need not wait, and tries again after a failure. */
function preload<Model>(load: () => Promise<Model>): () => Promise<Model> {
  let loading: Promise<Model> | undefined;
  const get = (): Promise<Model> => {
    if (!loading) {
      loading = load();
      loading.catch(() => (loading = undefined));
    }
    return loading;
  };
  void get();
  return get;
}

// Both models take one text at a time: a run holds the event loop, and a batch is padded to its longest text.

/** A sentence embedder with mean pooling that runs in this process. */
export function localEmbedder(options: LocalModelOptions = {}): Embedder {
  const { model = DEFAULT_EMBEDDER, dtype = "q8" } = options;
  const getExtractor = preload(() => loadExtractor({ ...options, model, dtype }));
  const embedder: Embedder = async (texts, { signal }) => {
    const extract = await getExtractor();
    const vectors: Float32Array[] = [];
    for (const text of texts) {
      signal.throwIfAborted();
      vectors.push((await extract(text, { pooling: "mean", normalize: true })).data as Float32Array);
    }
    return vectors;
  };
  embedder.modelId = `${model}@${dtype}`;
  return embedder;
}

/** A cross-encoder that runs in this process. */
export function localReranker(options: LocalModelOptions = {}): Reranker {
  const { model = DEFAULT_RERANKER, dtype = "fp32" } = options;
  const getEncoder = preload(() => loadCrossEncoder({ ...options, model, dtype }));
  return async (query, passages, { signal }) => {
    const { tokenizer, classifier } = await getEncoder();
    const scores: number[] = [];
    for (const passage of passages) {
      signal.throwIfAborted();
      const { logits } = await classifier(tokenizer(query, { text_pair: passage, truncation: true }));
      scores.push(logits.data.at(-1));
    }
    return scores;
  };
}
