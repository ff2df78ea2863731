import type { AssembleResult } from "../contract/engine.js";
import type { AgentMessage } from "../contract/messages.js";
import { pauseIfLong } from "../helpers/pacing.js";
import { sum } from "../helpers/shares.js";
import { readTurn, turnNotes, viewWithRoundNotes } from "./notes.js";
import { reasonToCutEarly } from "./early-cut.js";
import { type Plan, planCut } from "./plan.js";
import { allocate } from "./allocation.js";
import type { Window } from "./window.js";

/** The host makes the cut after this call, through `compact`. That sees neither pending messages nor notes, so it is told how much they take. */
function requestCut({ host, memo }: Window, pendingAndNoteTokens: number, urgent: boolean): void {
  memo.pendingAndNoteTokens = pendingAndNoteTokens;
  host.requestCompaction({ urgent, compactionTarget: "threshold" });
}

/**
 * The prompt is the head, the tail and the notes. The tail grows, also into room that notes leave
 * free, until they no longer fit together, or a cut pays. Then the host is asked for a cut, and assembles again.
 */
export async function assemble(window: Window, prompt: string | undefined): Promise<AssembleResult> {
  const { host, cutBudget: budget, limit, messages, stages } = window;
  const allocation = allocate(window);
  const turn = readTurn(window, prompt);
  const view = await viewWithRoundNotes(window, allocation);
  const used = window.count(view);
  const free = limit - used;

  const existingNoteTokens = window.count(turn.existingNotes ?? []);
  const noteTokensWanted = turn.existingNotes
    ? existingNoteTokens
    : sum(allocation.injects, ([stage, reservation]) => (stage.inject ? reservation : 0));
  // Only a prompt that is nearly full needs a plan for a cut.
  const isTight = free < noteTokensWanted + allocation.headroom;
  const firstPending = messages.findLastIndex((message) => host.transcript.seqOf(message) !== undefined) + 1;
  const pending = messages.slice(firstPending);
  const pendingTokens = window.count(pending);
  const requirements = { extraTokens: pendingTokens + existingNoteTokens, existingNoteTokens };
  const makePlan = (): Plan | undefined =>
    planCut(window, allocation, messages.slice(0, firstPending), requirements);
  if (isTight) await pauseIfLong(messages);
  const plan = isTight ? makePlan() : undefined;
  if (isTight) await pauseIfLong(messages);

  const noteIndexIn = (shown: AgentMessage[]): number =>
    turn.message ? shown.lastIndexOf(turn.message) : shown.length;
  const resultOf = (
    shown: AgentMessage[],
    notes: AgentMessage[],
    tokens = window.count(shown),
  ): AssembleResult => ({
    messages: shown.toSpliced(noteIndexIn(shown), 0, ...notes),
    estimatedTokens: tokens + window.count(notes),
  });

  let notes = turn.existingNotes ?? [];
  if (noteTokensWanted > 0 && !(plan && free < existingNoteTokens)) {
    const afterCut = plan?.isWorthIt ? budget - plan.headTokens - plan.tokens - pendingTokens : 0;
    notes = await turnNotes(
      window,
      allocation,
      Math.max(0, free, afterCut),
      view.slice(0, noteIndexIn(view) + 1),
      turn,
    );
  }
  const noteTokens = window.count(notes);
  // The prompt does not fit. With no notes, that is when `free` is negative.
  if (plan && noteTokens > free) {
    window.memo.cutReason = undefined;
    requestCut(window, pendingTokens + noteTokens, true);
    // This result is used only if the cut fails.
    return resultOf([...window.head, ...[...plan.carried, ...plan.tail, ...pending].map(window.show)], notes);
  }
  // It fits, but a cut now may lower the bill.
  window.memo.cutReason = isTight ? undefined : reasonToCutEarly(window, allocation, view, makePlan);
  if (window.memo.cutReason) requestCut(window, pendingTokens + noteTokens, true);
  // It will soon be full: a stage that works in the background can start on the cut.
  if (plan?.isWorthIt && free - noteTokens < allocation.headroom && stages.some((stage) => stage.background))
    requestCut(window, pendingTokens + noteTokens, false);
  if (free >= 0) return resultOf(view, notes, used);
  const withoutRoundNotes = view.filter(({ synthetic }) => !synthetic);
  return resultOf(withoutRoundNotes, notes);
}

/** Cuts while the user reads the reply, and keeps the history bounded in a session that is never prompted. */
export async function cutAfterTurn(window: Window): Promise<void> {
  const { limit, messages, memo } = window;
  const allocation = allocate(window);
  const noteTokens = allocation.headroom > 0 ? window.count(memo.turn?.notes ?? []) : 0;
  if (window.count(window.head) + window.countShown(messages) + noteTokens <= limit - allocation.headroom)
    return;
  await pauseIfLong(messages);
  if (planCut(window, allocation, messages, { extraTokens: noteTokens, existingNoteTokens: 0 })?.isWorthIt)
    requestCut(window, noteTokens, false);
}
