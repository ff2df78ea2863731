import type { AgentMessage, CompactParams, CompactResult, Llm, TokenCounter } from "@ctxengine/plugin-sdk";
import {
  callContext,
  journalBefore,
  readCheckpoint,
  renderJournal,
  Summarizer,
  writeCheckpoint,
} from "@ctxengine/plugin-sdk/internal";
import { planCompaction, summaryMessage, USERS_SHARE } from "./plan.js";
import { type CompactionSettings, sizesFor } from "./sizes.js";

/** What a summarizer's request costs besides its text, and what instructions may add to that. */
const REQUEST_TOKENS = 150;
const INSTRUCTION_TOKENS = 160;
const SMALLEST_SLICE_TOKENS = 48;

export interface NativeEnvironment {
  counter: TokenCounter;
  settings: CompactionSettings;
  /** The summarizer's window, unless the settings give one. */
  modelBudget: number;
  llm?: Llm;
  onDegraded?(reason: string): void;
}

/** The host's own compaction. It only answers; whoever holds the history applies the result. */
export async function compactNatively(
  params: CompactParams & { messages: AgentMessage[]; tokenBudget: number },
  environment: NativeEnvironment,
): Promise<CompactResult> {
  const { messages, tokenBudget: budget, force = false, currentTokenCount = 0 } = params;
  const { customInstructions: focus, abortSignal: signal } = params;
  const { settings, counter, llm } = environment;
  const onDegraded = (reason: string): void => environment.onDegraded?.(reason);
  const sizes = sizesFor(budget, settings);

  // A call holds its text and its answer, and the text of a merge is two answers.
  const window =
    (settings.summarizerWindow ?? environment.modelBudget) -
    REQUEST_TOKENS -
    (focus ? INSTRUCTION_TOKENS : 0);
  const answerTokens = Math.min(sizes.summaryTokens, Math.floor(window / 3) - 2);
  const asksModel = llm !== undefined && window - answerTokens >= SMALLEST_SLICE_TOKENS;
  const sliceTokens = asksModel ? window - answerTokens : undefined;

  const { digests, journal: stored } = readCheckpoint(messages[0]);
  const transcript = callContext().getStore()?.services?.transcript;
  const summaries = digests.flatMap(({ text, summarizes }) => (summarizes ? text : []));
  // A model goes on from the journal of a cut that had none, and a journal from a model's summary.
  if (asksModel && stored?.scope === "all") summaries.unshift(...renderJournal(stored).parts);
  const text = summaries.join("\n\n");
  const journal = await journalBefore(stored, messages, transcript, {
    scope: asksModel ? "user" : "all",
    room: sizes.summaryTokens * (asksModel ? USERS_SHARE : 1),
    countText: counter.countText,
    signal,
  });
  if (!asksModel && text && (stored || transcript)) journal.parts.unshift([{ kind: "summary", text }]);
  const earlier = { text, journal };
  const planned = await planCompaction(
    { messages, earlier, budget, sizes, force, currentTokenCount, focus, sliceTokens },
    counter,
  );
  signal?.throwIfAborted();
  if ("reason" in planned) return { ok: true, compacted: false, reason: planned.reason };

  if (llm && !asksModel)
    onDegraded("An extractive summary was used, because the summarizer's window is too small.");
  const { source, tokensBefore, keptTokens, firstKeptIndex } = planned;
  const { model, concurrency } = settings;
  const maxTokens = Math.min(planned.summaryTokens, answerTokens);
  // The host's model gives up by itself, by `compactMs`.
  const job = { llm, counter, maxTokens, model, concurrency, focus, signal, onDegraded, timeoutMs: Infinity };
  const written =
    source &&
    (await new Summarizer({ ...job, sliceTokens: sliceTokens! }).summarize(source.slices, source.messages));
  const { summary, details } = writeCheckpoint({
    digests: written ? [{ stage: "", text: written, summarizes: true }] : [],
    journal: planned.journal,
  });
  const tokensAfter = keptTokens + counter.countMessage(summaryMessage(summary));
  if (tokensAfter >= tokensBefore)
    return { ok: true, compacted: false, reason: "Too little would be freed." };
  const firstKeptEntryId = messages[firstKeptIndex]!.id;
  return {
    ok: true,
    compacted: true,
    result: { summary, details, firstKeptEntryId, tokensBefore, tokensAfter },
  };
}
