export interface EmbedOptions {
  /** Some models want a different prefix or task type for each. */
  purpose: "query" | "passage";
  signal: AbortSignal;
}

/** Gives one vector for each text, in order. */
export interface Embedder {
  (texts: string[], options: EmbedOptions): Promise<readonly ArrayLike<number>[]>;
  /** The name that its vectors are stored under, unless the config has an `embedderId`. */
  modelId?: string;
}

/** Gives one score for each passage, in order and on any scale. Higher is better. */
export type Reranker = (
  query: string,
  passages: string[],
  options: { signal: AbortSignal },
) => Promise<ArrayLike<number>>;
