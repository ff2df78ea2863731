import { z } from "zod";
import type { Embedder, Reranker } from "./models/types.js";

/** A JSON config can only name a model, so that is all that the JSON Schema shows. */
function modelOption<Model>(description: string): z.ZodOptional<z.ZodType<Model | string, Model | string>> {
  const schema = z
    .unknown()
    .refine((value) => typeof value === "function" || (typeof value === "string" && value !== ""), {
      error: 'Expected a function, "local" or the name of a Hugging Face model',
    })
    .meta({ type: "string", description });
  return (schema as z.ZodType<Model | string, Model | string>).optional();
}

export const configSchema = z.strictObject({
  recallTokens: z.int().nonnegative().default(4_000).describe("The most that recalled text may take."),
  recallShare: z
    .number()
    .min(0)
    .max(0.95)
    .optional()
    .describe(
      "The most of the budget that recalled text may take. Default: 0.35 where tools are in use, else 0.92.",
    ),
  embedder: modelOption<Embedder>('Makes search hybrid: "local", or a Hugging Face model to run locally.'),
  embedderId: z.string().min(1).optional().describe("The name that the embedder's vectors are stored under."),
  reranker: modelOption<Reranker>(
    'Reorders the best passages: "local", or a Hugging Face model to run locally.',
  ),
  rerankCount: z.int().positive().default(32).describe("How many passages the reranker reads."),
  modelTimeoutMs: z
    .int()
    .positive()
    .max(600_000)
    .default(5_000)
    .describe("How long to wait for one call of the embedder or the reranker."),
});

export type RagConfig = z.input<typeof configSchema>;
export type Settings = z.output<typeof configSchema>;
