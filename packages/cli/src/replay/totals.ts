import type { Health } from "@ctxengine/core";
import { sum } from "@ctxengine/plugin-sdk/internal";
import type { Budget } from "../arguments.js";
import { type MeasuredCall, NO_SCORE, type Score } from "../measure/calls.js";
import { sumFields } from "../measure/sums.js";

/** One engine's figures at one budget over a transcript, as `--json` prints them. */
export interface EngineTotals extends Score {
  engine: string;
  budget: Budget;
  /** Where the log has usage: the input that was paid for, and the same with this engine. In US dollars. */
  dollars?: { recorded: number; withEngine: number };
  prompts: number;
  tokensSent: number;
  /** What the same calls would have sent with the whole history. */
  tokensRaw: number;
  largestPrompt: number;
  largestRaw: number;
  /** The share of `tokensSent`, from 0 to 1, that repeats the start of the prompt before. */
  cacheReuse: number;
  /** A repair or a clip counts once, however many prompts carry it. */
  repairs: number;
  clips: number;
  compactions: number;
  failedCompactions: number;
  /** By the engine, or by another plugin of the config. */
  loggedErrors: number;
  /** Prompts that legacy made in this engine's place. */
  fallbacks: number;
  quarantined: { engineId: string; operation: string; reason: string }[];
  /** Each way in which the engine or the host did less than it should. */
  warnings: string[];
  /** Spent in the host and the engine. */
  milliseconds: number;
}

/** Adds up one engine's calls over all conversations of a transcript. */
export class Tally {
  readonly warnings = new Set<string>();
  readonly dollars = { recorded: 0, withEngine: 0 };
  private readonly sums = {
    prompts: 0,
    tokensSent: 0,
    tokensRaw: 0,
    largestPrompt: 0,
    largestRaw: 0,
    compactions: 0,
    failedCompactions: 0,
    fallbacks: 0,
  };
  private reusedTokens = 0;
  private readonly repairs = new Set<string>();
  private readonly clips = new Set<string>();
  private readonly scores = new Map<number, Score>();

  constructor(
    private readonly engine: string,
    private readonly budget: Budget,
  ) {}

  add({ prompt, rawTokens, reusedTokens, score }: MeasuredCall, conversation: number): void {
    const { sums } = this;
    const { repairs, clips, compactions, degraded, fallbacks } = prompt.report;
    this.scores.set(conversation, score);
    sums.prompts += 1;
    sums.tokensSent += prompt.tokens;
    sums.tokensRaw += rawTokens;
    this.reusedTokens += reusedTokens;
    sums.largestPrompt = Math.max(sums.largestPrompt, prompt.tokens);
    sums.largestRaw = Math.max(sums.largestRaw, rawTokens);
    if (fallbacks.length > 0) sums.fallbacks += 1;
    for (const { kind, messageId } of repairs) this.repairs.add(`${conversation} ${kind} ${messageId}`);
    for (const { messageId } of clips) this.clips.add(`${conversation} ${messageId}`);
    for (const reason of degraded) this.warnings.add(reason);
    for (const { status, reason } of compactions) {
      if (status === "applied") sums.compactions += 1;
      if (status !== "failed") continue;
      sums.failedCompactions += 1;
      this.warnings.add(`A compaction failed: ${reason}`);
    }
  }

  totals({ quarantined, failures = [] }: Health, milliseconds: number): EngineTotals {
    const { sums } = this;
    const score = sumFields(NO_SCORE, this.scores.values());
    return {
      engine: this.engine,
      budget: this.budget,
      ...(this.dollars.recorded > 0 && { dollars: this.dollars }),
      ...sums,
      ...score,
      bill: Math.round(score.bill),
      rawBill: Math.round(score.rawBill),
      cacheReuse: sums.tokensSent && Number((this.reusedTokens / sums.tokensSent).toFixed(4)),
      repairs: this.repairs.size,
      clips: this.clips.size,
      loggedErrors: sum(failures, ({ kind, count }) => (kind === "logged-error" ? count : 0)),
      quarantined: quarantined.map(({ engineId, operation, reason }) => ({ engineId, operation, reason })),
      warnings: [...this.warnings],
      milliseconds: Math.round(milliseconds),
    };
  }
}
