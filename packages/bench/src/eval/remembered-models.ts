import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { Embedder, Reranker } from "@ctxengine/engine-rag";

/**
 * Each question is asked at several budgets, and the models are slow, so each of their answers is
 * worked out once. With `file`, the answers outlast the run.
 */
export function rememberAnswers(
  models: { embedder: Embedder; reranker: Reranker },
  file?: string,
): { embedder: Embedder; reranker: Reranker } {
  const lines = file && existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  const answers = new Map(lines.map((line) => JSON.parse(line) as [string, number[]]));

  async function answerEach(
    keys: string[],
    work: (index: number) => Promise<ArrayLike<number>>,
  ): Promise<number[][]> {
    for (const [index, key] of keys.entries()) {
      if (answers.has(key)) continue;
      answers.set(key, Array.from(await work(index)));
      if (file) appendFileSync(file, `${JSON.stringify([key, answers.get(key)])}\n`);
    }
    return keys.map((key) => answers.get(key)!);
  }

  return {
    embedder: (texts, options) =>
      answerEach(
        texts.map((text) => JSON.stringify([text])),
        async (index) => (await models.embedder([texts[index]!], options))[0]!,
      ),
    async reranker(query, passages, options) {
      const keys = passages.map((passage) => JSON.stringify([query, passage]));
      return (await answerEach(keys, (index) => models.reranker(query, [passages[index]!], options))).flat();
    },
  };
}
