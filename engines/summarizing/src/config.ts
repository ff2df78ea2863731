import type { Claim } from "@ctxengine/plugin-sdk";
import { z } from "zod";

const share = (min: number, max: number, byDefault: number): z.ZodDefault<z.ZodNumber> =>
  z.number().min(min).max(max).default(byDefault);

/** A compaction has to free at least this share of the budget, or the next would follow at once. */
const MIN_FREED_SHARE = 0.1;

export const configSchema = z
  .strictObject({
    model: z.string().min(1).optional().describe("The summarizer, as `llm.complete` names it."),
    summarizerWindow: z.int().min(1_000).optional().describe("The summarizer's window. Default: the budget."),
    timeoutMs: z.int().positive().max(3_600_000).default(90_000).describe("For each call of the summarizer."),
    concurrency: z.int().min(1).max(64).default(4).describe("Summarizer calls at once."),
    triggerShare: share(0.3, 1, 0.85).describe("The share of the budget at which compaction starts."),
    keepShare: share(0.05, 0.6, 0.2).describe("The share that stays word for word after a compaction."),
    summaryShare: share(0.05, 0.4, 0.14).describe("The most that the summaries take together."),
    carryShare: share(0, 0.3, 0.08).describe("The most that carried instructions and identifiers take."),
  })
  .refine((c) => c.keepShare + c.summaryShare + c.carryShare + MIN_FREED_SHARE <= c.triggerShare + 1e-9, {
    path: ["triggerShare"],
    error: `must be at least ${MIN_FREED_SHARE} above keepShare, summaryShare and carryShare together`,
  });

export type Settings = z.output<typeof configSchema>;
export type SummarizingConfig = z.input<typeof configSchema>;

/** What the shares come to, in tokens, for one budget. */
export interface Sizes {
  /** How many summaries are in view at most, and the size of each. */
  maxSummaries: number;
  summaryTokens: number;
  /** The text that one call of the summarizer may be given. */
  inputTokens: number;
}

const SUMMARIES = { min: 2, max: 8, minUsefulTokens: 250 };
/** A large budget is better spent on messages than on still longer summaries. */
const MAX_SUMMARY_TOKENS = 1_500;
const MAX_CARRY_TOKENS = 4_000;
const INSTRUCTION_TOKENS = 300;
const MIN_INPUT_TOKENS = 200;
/** Leaves a margin for a summarizer whose tokenizer counts higher than the host's. */
const WINDOW_USE = 0.85;

/** What `[summary 1-40]` costs, with the lines around it. */
const LABEL_TOKENS = 12;

function maxSummariesIn(tokens: number): number {
  return Math.min(SUMMARIES.max, Math.max(SUMMARIES.min, Math.floor(tokens / SUMMARIES.minUsefulTokens)));
}

export function claimFor(budget: number, settings: Settings): Claim {
  const tokens = Math.min(budget * settings.summaryShare, SUMMARIES.max * MAX_SUMMARY_TOKENS);
  return {
    digest: tokens + maxSummariesIn(tokens) * LABEL_TOKENS,
    requests: Math.min(budget * settings.carryShare, MAX_CARRY_TOKENS),
    tail: budget * settings.keepShare,
    headroom: budget * (1 - settings.triggerShare),
  };
}

export function sizesFor(budget: number, digestTokens: number, settings: Settings): Sizes {
  const maxSummaries = maxSummariesIn(Math.min(digestTokens, budget * settings.summaryShare));
  const window = (settings.summarizerWindow ?? budget) * WINDOW_USE - INSTRUCTION_TOKENS;
  // Two summaries and their merger have to fit the summarizer's window.
  const mergeable = Math.max(MIN_INPUT_TOKENS / 2, window / 3);
  const summaryTokens = Math.max(
    1,
    Math.floor(Math.min(digestTokens / maxSummaries - LABEL_TOKENS, mergeable)),
  );
  return {
    maxSummaries,
    summaryTokens,
    inputTokens: Math.floor(Math.max(MIN_INPUT_TOKENS, window - summaryTokens)),
  };
}
