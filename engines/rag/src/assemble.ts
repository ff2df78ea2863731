import type { AgentMessage, AssembleParams, AssembleResult, HostServices } from "@ctxengine/plugin-sdk";
import type { Settings } from "./config.js";
import type { Models } from "./models/resolve.js";
import { SEARCH_TOOL } from "./text/passages.js";
import { fixedRecall, memoOf } from "./view/memo.js";
import { NO_RECALL, type Recall, recallFor, renderRecall } from "./view/recall.js";
import { readTurn, type Turn } from "./view/turn.js";
import { cutWindow, mostRecall, totalTokens, usesTools } from "./view/window.js";

export const DEFAULT_BUDGET = 128_000;
/** Recall gives way to the window until an eviction would free this much, or one would follow every turn. */
const LEAST_EVICTION = { tokens: 400, share: 0.2 };

/** Recalled text goes just before the request, so that everything older stays cached. */
function toResult(
  services: HostServices,
  turn: Turn,
  window: readonly AgentMessage[],
  recall: Recall,
): AssembleResult {
  const messages = [...(turn.summary?.summary.trim() ? [turn.summary] : []), ...window];
  const place = turn.request ? messages.lastIndexOf(turn.request) : messages.length;
  if (recall.message) messages.splice(place, 0, recall.message);
  return { messages, estimatedTokens: totalTokens(services, messages) };
}

/** Changes with anything that should change what is recalled at the start of a turn. */
function situationOf(
  { transcript, revision }: HostServices,
  turn: Turn,
  window: readonly AgentMessage[],
  room: number,
): string {
  return [revision, transcript.head, turn.digest, window.length, room].join();
}

/**
 * The window grows, into room that recall leaves free too, until the two no longer fit together.
 * Then it is cut in one large step.
 */
export async function assemble(
  services: HostServices,
  settings: Settings,
  models: Models,
  params: AssembleParams,
): Promise<AssembleResult> {
  const budget = params.tokenBudget ?? DEFAULT_BUDGET;
  const turn = readTurn(services, params.messages, params.prompt);
  const { messages, digest, requestSeq } = turn;
  const memo = memoOf(services);
  memo.offersTools = [...(params.availableTools ?? [])].some((name) => name !== SEARCH_TOOL);

  const fixed = await fixedRecall(services, turn);
  const summaryTokens = turn.summary ? services.countMessage(turn.summary) : 0;
  const most = mostRecall(settings, budget, memo.offersTools || usesTools(services, messages));
  const firstPending =
    messages.findLastIndex((message) => services.transcript.seqOf(message) !== undefined) + 1;
  const cut = cutWindow(services, messages.slice(0, firstPending), {
    budget,
    mostRecall: most,
    taken: summaryTokens + (fixed?.tokens ?? 0),
  });
  const shortWindow = [...cut.carried, ...cut.tail, ...messages.slice(firstPending)];
  const spare = budget - summaryTokens - totalTokens(services, shortWindow);

  const recallBeside = async (window: readonly AgentMessage[], free = spare): Promise<Recall> => {
    if (fixed) return fixed.tokens <= spare ? fixed : renderRecall(services, fixed, spare);
    const room = Math.min(most, free);
    const situation = situationOf(services, turn, window, room);
    // Notes come from other sessions, which may have been deleted since.
    if (memo.last?.situation === situation && memo.last.recall.notes.length === 0) return memo.last.recall;
    const recall = await recallFor(services, models, turn, window, room);
    memo.last = { recall, digest, requestSeq, situation };
    return recall;
  };

  const used = summaryTokens + totalTokens(services, messages, budget);
  if (used <= budget || cut.evicted.length === 0) {
    const free = budget - used;
    const isWorthEvicting = spare - free >= Math.min(LEAST_EVICTION.tokens, budget * LEAST_EVICTION.share);
    const recall = await recallBeside(messages, isWorthEvicting ? spare : free);
    if (used + recall.tokens <= budget || cut.evicted.length === 0)
      return toResult(services, turn, messages, recall);
  }

  // The host compacts and asks again. Only if that changed nothing is the cut made here, in the view.
  const situation = situationOf(services, turn, messages, budget);
  if (memo.askedToCompact === situation)
    return toResult(services, turn, shortWindow, await recallBeside(shortWindow));
  memo.askedToCompact = situation;
  if (!fixed) memo.last = undefined;
  services.requestCompaction({ urgent: true, force: true, compactionTarget: "budget" });
  return toResult(services, turn, shortWindow, NO_RECALL);
}
