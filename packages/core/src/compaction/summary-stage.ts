import {
  type AgentMessage,
  blocksOf,
  extractiveSummary,
  type Llm,
  sliceUp,
  type Stage,
  Summarizer,
  type TokenCounter,
} from "@ctxengine/plugin-sdk";
import { type Slice, sum } from "@ctxengine/plugin-sdk/internal";
import { sizeOf } from "../frozen.js";
import { countByDefault } from "../tokens/counter.js";
import type { CompactionSettings, Sizes } from "./sizes.js";
import { runCompactionPlanningWorker } from "./worker/run.js";

/** What a summarizer's request costs besides its text, and what instructions may add to that. */
const REQUEST_TOKENS = 150;
const INSTRUCTION_TOKENS = 160;
const MIN_SLICE_TOKENS = 48;
/** The user's own words have this share of a summary, so that no model can lose them. */
const USER_SHARE = 1 / 3;
/** A journal keeps at most this share of what it replaces. */
const JOURNAL = { share: 0.35, minTokens: 24 };
/**
 * A new worker costs about as much CPU as slicing 8 MB here. Less than that is sliced in
 * this thread, which yields between messages, unless a single message would stall it.
 */
const WORKER_BYTES = { transcript: 8_000_000, message: 1_000_000 };

export interface NativeEnvironment {
  counter: TokenCounter;
  settings: CompactionSettings;
  /** The summarizer's window, unless the settings give one. */
  modelBudget: number;
  llm?: Llm;
  onDegraded?(reason: string): void;
}

export interface SummaryRequest {
  budget: number;
  sizes: Sizes;
  focus: string | undefined;
  /** About the size of the last summary, and of the messages that will leave. */
  replaced: { summary: number; messages: number };
}

async function slicesOf(
  messages: readonly AgentMessage[],
  slicing: { sliceTokens: number; budget: number; signal: AbortSignal },
  counter: TokenCounter,
): Promise<Slice[]> {
  const sizes = messages.map((message) => sizeOf(blocksOf(message)));
  const isLong =
    sum(sizes, Number) > WORKER_BYTES.transcript || sizes.some((size) => size > WORKER_BYTES.message);
  // A worker cannot be handed a host's own function for counting.
  const isForWorker = isLong && counter.countText === countByDefault;
  if (!isForWorker) return sliceUp(messages, slicing, counter);
  return (await runCompactionPlanningWorker({ messages, ...slicing })).slices;
}

/** The stage of native compaction: one summary by the model beside the user's words, or else a journal. */
export function summaryStage(request: SummaryRequest, environment: NativeEnvironment): Stage {
  const { budget, sizes, focus, replaced } = request;
  const { counter, settings, llm } = environment;
  const { model, concurrency, summarizerWindow = environment.modelBudget } = settings;
  // The window must hold a merge of two summaries: two answers as its input, and one as its output.
  const window = summarizerWindow - REQUEST_TOKENS - (focus ? INSTRUCTION_TOKENS : 0);
  const answerTokens = Math.min(sizes.summaryTokens, Math.floor(window / 3) - 2);
  const sliceTokens = window - answerTokens;
  const asksModel = llm !== undefined && sliceTokens >= MIN_SLICE_TOKENS;

  return {
    // The id of a summary that no engine's stage wrote.
    id: "",
    summarizes: true,
    // The host's `llm` has its own deadline, `compactMs`.
    timeoutMs: Infinity,

    reserve(_budget, { digest }) {
      // With all of the budget as headroom, the driver cuts whenever it is asked to.
      const base = { tail: sizes.keepTokens, headroom: budget };
      const worthwhile = replaced.summary + replaced.messages * (asksModel ? 1 : JOURNAL.share);
      const tokens = Math.min(sizes.summaryTokens, Math.max(worthwhile, JOURNAL.minTokens));
      if (asksModel) return { ...base, digest: tokens * (1 - USER_SHARE), requests: tokens * USER_SHARE };
      const earlier = digest ? tokens * USER_SHARE : 0;
      return { ...base, digest: earlier, journal: Math.max(1, tokens - earlier) };
    },

    async onCut(evicted, previous, room, { host, inherited, signal }) {
      const summary = [previous?.text ?? [], inherited?.text ?? []].flat().join("\n\n");
      if (!asksModel) {
        if (llm)
          host.reportDegraded(
            "An extractive summary was used, because the summarizer's window is too small.",
          );
        if (room === 0) return undefined;
        return extractiveSummary({
          messages: [],
          previousSummary: summary,
          maxTokens: room,
          focus,
          ...counter,
        });
      }
      const earlier: AgentMessage = { role: "compactionSummary", summary, tokensBefore: 0, timestamp: 0 };
      const messages = summary ? [earlier, ...evicted] : evicted;
      const slices = await slicesOf(messages, { sliceTokens, budget, signal }, counter);
      const maxTokens = Math.min(room, answerTokens);
      const job = {
        llm,
        counter,
        sliceTokens,
        maxTokens,
        model,
        concurrency,
        focus,
        signal,
        timeoutMs: Infinity,
      };
      return new Summarizer({ ...job, onDegraded: (reason) => host.reportDegraded(reason) }).summarize(
        slices,
        messages,
      );
    },
  };
}
