import type {
  AgentMessage,
  CompactParams,
  CompactResult,
  Message,
  TranscriptReader,
} from "@ctxengine/plugin-sdk";
import { callContext, compactWithStage, fittedTokens, sum } from "@ctxengine/plugin-sdk/internal";
import { counterFor } from "./counts.js";
import { sizesFor } from "./sizes.js";
import { type NativeEnvironment, summaryStage } from "./summary-stage.js";

/** For a host with its own storage, of which only the messages are known. */
const NO_LOG: TranscriptReader = {
  head: 0,
  abandoned: [],
  read: async () => ({ entries: [], cursor: 0, hasMore: false }),
  get: async () => [],
  seqOf: () => undefined,
};

/** The host's own compaction: the window driver's cut, with one stage. Whoever holds the history applies the result. */
export async function compactNatively(
  params: CompactParams & { messages: AgentMessage[]; tokenBudget: number },
  environment: NativeEnvironment,
): Promise<CompactResult> {
  const { sessionId, messages, tokenBudget: budget, force = false, currentTokenCount = 0 } = params;
  const { customInstructions, abortSignal } = params;
  const sizes = sizesFor(budget, environment.settings);
  const counter = await counterFor(messages, budget, environment.counter);
  const countFitted = (message: Message): number => fittedTokens(counter.countMessage(message), budget);
  if (!force && Math.max(sum(messages, countFitted), currentTokenCount) <= sizes.trigger)
    return { ok: true, compacted: false, reason: "The history is under the trigger." };

  const tokensBefore = sum(messages, counter.countMessage);
  const summary = messages[0]?.role === "compactionSummary" ? counter.countMessage(messages[0]) : 0;
  const rest = tokensBefore - summary;
  const replaced = { summary, messages: Math.max(rest - sizes.keepTokens, force ? rest / 2 : 0) };
  const outcome = await compactWithStage(
    summaryStage({ budget, sizes, focus: customInstructions, replaced }, { ...environment, counter }),
    // A forced cut towards the budget keeps half of the messages at most.
    {
      sessionId,
      messages,
      force,
      customInstructions,
      abortSignal,
      tokenBudget: sizes.trigger,
      compactionTarget: force ? "budget" : "threshold",
    },
    {
      countText: counter.countText,
      countMessage: countFitted,
      transcript: callContext().getStore()?.services?.transcript ?? NO_LOG,
      reportDegraded: (reason) => environment.onDegraded?.(reason),
    },
  );
  return outcome.result
    ? { ok: true, compacted: true, result: { ...outcome.result, tokensBefore } }
    : outcome;
}
