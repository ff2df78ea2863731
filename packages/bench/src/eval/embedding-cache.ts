import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { Embedder } from "@ctxengine/engine-rag";

/** Each text is embedded at several budgets, and the model is slow. With `file`, the cache outlasts the run. */
export function withEmbeddingCache(embedder: Embedder, file?: string): Embedder {
  const lines = file && existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  const vectors = new Map(lines.map((line) => JSON.parse(line) as [string, number[]]));
  return async (texts, options) => {
    for (const text of texts) {
      if (vectors.has(text)) continue;
      vectors.set(text, Array.from((await embedder([text], options))[0]!));
      if (file) appendFileSync(file, `${JSON.stringify([text, vectors.get(text)])}\n`);
    }
    return texts.map((text) => vectors.get(text)!);
  };
}
