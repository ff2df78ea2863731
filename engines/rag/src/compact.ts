import {
  type AgentMessage,
  type CompactParams,
  type CompactResult,
  type HostServices,
} from "@ctxengine/plugin-sdk";
import { DEFAULT_BUDGET } from "./assemble.js";
import type { Settings } from "./config.js";
import { remember } from "./memory.js";
import type { Models } from "./models/resolve.js";
import { updateIndexes } from "./update.js";
import { fixedRecall, memoOf } from "./view/memo.js";
import { toDetails } from "./view/recall.js";
import { readTurn } from "./view/turn.js";
import { cutWindow, mostRecall, totalTokens, usesTools } from "./view/window.js";

/** Another engine's summary is carried on while it is this small, since it may cover more than the log does. */
const MOST_SUMMARY_SHARE = 0.15;

/** Moves the start of the window. What leaves it is indexed first, so the next prompt can recall it. */
export async function compact(
  services: HostServices,
  settings: Settings,
  models: Models,
  params: CompactParams,
): Promise<CompactResult> {
  const given: AgentMessage[] = params.messages ?? [];
  const tokensBefore = totalTokens(services, given);
  const hostBudget = params.tokenBudget ?? DEFAULT_BUDGET;
  if (!params.force && tokensBefore <= hostBudget)
    return { ok: true, compacted: false, reason: "The window fits." };
  // One that a person asks for makes room even in a window that is far from full.
  const budget =
    params.force && params.compactionTarget !== "budget" ? Math.min(hostBudget, tokensBefore) : hostBudget;

  const turn = readTurn(services, given);
  const fixed = await fixedRecall(services, turn);
  const summaryTokens = turn.summary ? services.countMessage(turn.summary) : 0;
  const keepsSummary = summaryTokens > 0 && summaryTokens <= hostBudget * MOST_SUMMARY_SHARE;
  const keptSummaryTokens = keepsSummary ? summaryTokens : 0;
  const isAgent = memoOf(services).offersTools || usesTools(services, turn.messages);
  const cut = cutWindow(services, turn.messages, {
    budget,
    mostRecall: mostRecall(settings, budget, isAgent),
    taken: keptSummaryTokens + (fixed?.tokens ?? 0),
  });
  const firstKept = cut.tail[0];
  if (!firstKept || cut.evicted.length === 0)
    return { ok: true, compacted: false, reason: "The window is as short as it can be." };

  await updateIndexes(services, models, services.transcript.seqOf(firstKept) ?? 0, params.abortSignal);
  await remember(services, cut.evicted);
  params.abortSignal?.throwIfAborted();
  return {
    ok: true,
    compacted: true,
    result: {
      tokensBefore,
      tokensAfter: cut.tokens + keptSummaryTokens,
      firstKeptEntryId: firstKept.id,
      ...(keepsSummary && { summary: turn.summary?.summary }),
      ...(fixed && turn.requestSeq !== undefined && { details: toDetails(turn.requestSeq, fixed) }),
    },
  };
}
