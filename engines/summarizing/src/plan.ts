import {
  type AgentMessage,
  chooseCut,
  type CompactParams,
  type Cut,
  type TokenCounter,
} from "@ctxengine/plugin-sdk";
import { LEAST_FREED_SHARE, type Settings } from "./config.js";

/** How far past its share the tail may go to keep a turn whole. */
const WHOLE_TURN_SLACK = 1.5;
/** For the target `budget`, which asks only that the prompt fit, the tail is this much longer. */
const BUDGET_TARGET_SLACK = 1.5;
/** A forced compaction keeps at most this share of the messages, however few they are. */
const FORCED_SHARE = 1 / 3;

export function total(messages: readonly AgentMessage[], counter: TokenCounter): number {
  return messages.reduce((sum, message) => sum + counter.countMessage(message), 0);
}

/** Where to cut, or nothing if too little would go to be worth a summary and a cache miss. */
export function planCut(
  messages: AgentMessage[],
  request: Pick<CompactParams, "force" | "compactionTarget"> & { budget: number },
  settings: Settings,
  counter: TokenCounter,
): Cut<AgentMessage> | undefined {
  const { budget, force, compactionTarget } = request;
  const usual = Math.min(
    budget * settings.keepShare,
    force ? total(messages, counter) * FORCED_SHARE : Infinity,
  );
  const forBudget = compactionTarget === "budget";
  const cut = chooseCut(messages, {
    keepTokens: forBudget ? usual * BUDGET_TARGET_SLACK : usual,
    mostTokens: usual * WHOLE_TURN_SLACK,
    countMessage: (message) => counter.countMessage(message),
  });
  return total(cut.evicted, counter) > (force ? 0 : budget * LEAST_FREED_SHARE) ? cut : undefined;
}
