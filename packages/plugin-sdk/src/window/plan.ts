import type { AgentMessage } from "../contract/messages.js";
import { chooseCut, type Cut } from "../helpers/cut.js";
import { sum } from "../helpers/shares.js";
import type { Allocation } from "./allocation.js";
import { limitOf, type Limits, shortenedTokens, tighterLimits } from "./shorten.js";
import type { Window } from "./window.js";

/** How far past its room the tail may go to keep a turn whole. */
const WHOLE_TURN_SLACK = 1.5;
/** The share of the budget that has to leave for a summary to be worth writing. */
const WORTH_A_SUMMARY = { always: 0.1, forNotes: 0.25 };
/** Notes give way to the tail until a cut would free this much, or one would follow every turn. */
const WORTH_A_CUT = { tokens: 400, share: 0.2 };

export interface Plan extends Cut<AgentMessage> {
  limits: Limits;
  /** The most that the head may take afterwards. */
  headTokens: number;
  /** Whether it frees enough to be made before the window is full. */
  isWorthIt: boolean;
}

export interface CutRequirements {
  /** What the prompt holds beyond the head and these messages. */
  extraTokens: number;
  /** The notes of the turn in progress, which cannot give way. */
  existingNoteTokens: number;
  /** Keeps at most this share of the messages, even if all of them fit. */
  forcedShare?: number;
}

/** The model has yet to read the newest results, so they are shortened only at a later cut. */
function limitsToApply(limits: Limits, { carried, tail }: Cut<AgentMessage>): Limits {
  const newestRound = tail.findLastIndex(({ role }) => role !== "toolResult");
  const read = [...carried, ...tail.slice(0, newestRound)];
  return new Map(read.flatMap(({ id = "" }) => (limits.has(id) ? [[id, limits.get(id)!]] : [])));
}

/** Shortens tool calls and output, and evicts only if that is not enough. Nothing where neither helps. */
export function planCut(
  window: Window,
  allocation: Allocation,
  messages: AgentMessage[],
  requirements: CutRequirements,
): Plan | undefined {
  const { cutBudget: budget, host, stages } = window;
  const limits = tighterLimits(window.sinceCut.limits, messages, window);
  const countMessage = (message: AgentMessage): number =>
    shortenedTokens(message, limitOf(message, limits), host);
  const tokens = sum(messages, countMessage);
  const headNow = window.count(window.head);
  const headTokens = Math.max(headNow, allocation.digestTokens + allocation.journalTokens);

  // Shortening that frees little would be followed by the next cache miss within a few turns.
  const halfFree = (budget - headTokens - allocation.tail) / 2;
  const isShorteningEnough =
    requirements.forcedShare === undefined &&
    headNow + tokens + requirements.extraTokens <= budget - allocation.headroom &&
    window.count(messages.map(window.show)) - tokens >= Math.max(1, halfFree);
  const keepTokens = isShorteningEnough
    ? Infinity
    : Math.min(
        allocation.tail,
        budget - headTokens - requirements.existingNoteTokens,
        tokens * (requirements.forcedShare ?? 1),
      );
  const notes = sum(allocation.injects.values(), Number);
  const mostTokens = Math.min(keepTokens * WHOLE_TURN_SLACK, keepTokens + halfFree - notes / 2);
  const cut = chooseCut(messages, { keepTokens, mostTokens, countMessage });

  const applied = limitsToApply(limits, cut);
  const shortens = [...applied].some(([id, limit]) => window.sinceCut.limits.get(id) !== limit);
  const evictedTokens = sum(cut.evicted, countMessage);
  const summarizes = stages.some((stage) => stage.summarizes);
  const least = summarizes && requirements.forcedShare === undefined ? budget * WORTH_A_SUMMARY.always : 0;
  if (!shortens && (cut.evicted.length === 0 || evictedTokens < least)) return undefined;

  const worth = summarizes
    ? budget * WORTH_A_SUMMARY[notes > 0 ? "forNotes" : "always"]
    : Math.min(WORTH_A_CUT.tokens, budget * WORTH_A_CUT.share);
  const freed = window.countShown(messages) - cut.tokens;
  return {
    ...cut,
    limits: applied,
    headTokens,
    isWorthIt: freed >= worth && (shortens || evictedTokens > 0),
  };
}
