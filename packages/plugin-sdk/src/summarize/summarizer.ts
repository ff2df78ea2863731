import { setImmediate } from "node:timers/promises";
import type { AgentMessage } from "../contract/messages.js";
import type { Llm } from "../contract/runtime.js";
import type { TokenCounter } from "../contract/services.js";
import { sum } from "../helpers/shares.js";
import { extractiveSummary } from "./journal/journal.js";
import { type ModelSummaryInput, summarizeWithModel } from "./model.js";
import type { Slice } from "./slices.js";
import pLimit, { type LimitFunction } from "p-limit";

const DEFAULT_CONCURRENCY = 4;
/** After this many failures in a row, the rest of a compaction does not wait for the model. */
const MAX_FAILURES = 3;
/** An extractive summary takes at most this share of its slice, so that a short slice still shrinks. */
const EXTRACT = { share: 0.3, minTokens: 24 };

export interface SummaryJob extends Pick<ModelSummaryInput, "model" | "signal" | "timeoutMs"> {
  llm?: Llm;
  counter: TokenCounter;
  sliceTokens: number;
  /** Of one summary. At most half of `sliceTokens`, so that any two can be merged. */
  maxTokens: number;
  concurrency?: number;
  focus?: string;
  onDegraded(reason: string): void;
}

/** Writes the summaries of one compaction: by the model where it answers well, and else by extraction. */
export class Summarizer {
  readonly #limit: LimitFunction;
  readonly #reported = new Set<string>();
  #failures = 0;

  constructor(private readonly job: SummaryJob) {
    this.#limit = pLimit(job.concurrency ?? DEFAULT_CONCURRENCY);
  }

  /** One summary of the slices, which are summarized side by side and then merged. */
  async summarize(slices: readonly Slice[], messages: readonly AgentMessage[]): Promise<string> {
    const { counter, maxTokens, focus } = this.job;
    const written = slices.map(({ text, indexes }) =>
      this.#write("transcript", text, () => {
        const own = indexes.map((index) => messages[index]!);
        const shareTokens = Math.max(EXTRACT.minTokens, sum(own, counter.countMessage) * EXTRACT.share);
        return extractiveSummary({
          messages: own,
          maxTokens: Math.min(maxTokens, shareTokens),
          focus,
          countText: counter.countText,
        });
      }),
    );
    return this.merge(await Promise.all(written));
  }

  /** Merges summaries into one, in rounds of as many as fit one call. */
  async merge(summaries: readonly string[]): Promise<string> {
    if (summaries.length <= 1) return summaries[0] ?? "";
    const groups: string[][] = [];
    let tokensLeft = 0;
    for (const summary of summaries) {
      const tokens = this.job.counter.countText(summary) + 2;
      if (tokens > tokensLeft && groups.at(-1)?.length !== 1) {
        groups.push([]);
        tokensLeft = this.job.sliceTokens;
      }
      groups.at(-1)!.push(summary);
      tokensLeft -= tokens;
    }
    const merged = groups.map(async (group) => {
      const text = group.join("\n\n");
      return group.length === 1 ? text : this.#write("summaries", text, () => this.shrink(text));
    });
    return this.merge(await Promise.all(merged));
  }

  /** Fits a summary to `maxTokens` with no model. */
  shrink(previousSummary: string): string {
    const { counter, maxTokens, focus } = this.job;
    return extractiveSummary({
      messages: [],
      previousSummary,
      maxTokens,
      focus,
      countText: counter.countText,
    });
  }

  #write(kind: ModelSummaryInput["kind"], text: string, extract: () => string): Promise<string> {
    const { llm, counter, maxTokens, model, focus, signal, timeoutMs } = this.job;
    return this.#limit(async () => {
      if (!llm || this.#failures >= MAX_FAILURES) {
        // Thousands of extracts in a row would stall the event loop.
        if (this.#limit.pendingCount > 0) await setImmediate();
        signal?.throwIfAborted();
        return extract();
      }
      const request = { llm, kind, text, maxTokens, model, signal, timeoutMs, customInstructions: focus };
      const answer = await summarizeWithModel({ ...request, countText: counter.countText });
      this.#failures = "summary" in answer ? 0 : this.#failures + 1;
      if ("summary" in answer) return answer.summary;
      if (!this.#reported.has(answer.failure))
        this.job.onDegraded(`An extractive summary was used, because ${answer.failure}.`);
      this.#reported.add(answer.failure);
      return extract();
    });
  }
}
