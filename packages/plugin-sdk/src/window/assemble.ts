import type { AssembleResult } from "../contract/engine.js";
import type { AgentMessage } from "../contract/messages.js";
import { pauseIfLong } from "../helpers/pacing.js";
import { sum } from "../helpers/shares.js";
import { readTurn, turnNotes, viewWithRoundNotes } from "./notes.js";
import { payingCut } from "./paying-cut.js";
import { type Plan, planCut } from "./plan.js";
import { roomsOf } from "./rooms.js";
import type { Window } from "./window.js";

/** `compact` sees neither pending messages nor notes, so it is told how much they take. */
function askForCut({ host, memo }: Window, unseenTokens: number, urgent: boolean): void {
  memo.unseenTokens = unseenTokens;
  host.requestCompaction({ urgent, compactionTarget: "threshold" });
}

/**
 * The prompt is the head, the tail and the notes. The tail grows, also into room that notes leave
 * free, until they no longer fit together, or a cut pays. Then the host is asked for a cut, and assembles again.
 */
export async function assemble(window: Window, prompt: string | undefined): Promise<AssembleResult> {
  const { host, budget, limit, messages, stages } = window;
  const rooms = roomsOf(window);
  const turn = readTurn(window, prompt);
  const view = await viewWithRoundNotes(window, rooms);
  const used = window.count(view);
  const free = limit - used;

  const fixedTokens = window.count(turn.fixed ?? []);
  const wanted = turn.fixed
    ? fixedTokens
    : sum(rooms.injects, ([stage, claim]) => (stage.inject ? claim : 0));
  const isTight = free < wanted + rooms.headroom;
  const firstPending = messages.findLastIndex((message) => host.transcript.seqOf(message) !== undefined) + 1;
  const pending = messages.slice(firstPending);
  const pendingTokens = window.count(pending);
  const need = { extraTokens: pendingTokens + fixedTokens, fixedTokens };
  const makePlan = (): Plan | undefined => planCut(window, rooms, messages.slice(0, firstPending), need);
  if (isTight) await pauseIfLong(messages);
  const plan = isTight ? makePlan() : undefined;
  if (isTight) await pauseIfLong(messages);

  const placeIn = (shown: AgentMessage[]): number =>
    turn.message ? shown.lastIndexOf(turn.message) : shown.length;
  const resultOf = (
    shown: AgentMessage[],
    notes: AgentMessage[],
    tokens = window.count(shown),
  ): AssembleResult => ({
    messages: shown.toSpliced(placeIn(shown), 0, ...notes),
    estimatedTokens: tokens + window.count(notes),
  });

  let notes = turn.fixed ?? [];
  if (wanted > 0 && !(plan && free < fixedTokens)) {
    const afterCut = plan?.isWorthIt ? budget - plan.headTokens - plan.tokens - pendingTokens : 0;
    notes = await turnNotes(
      window,
      rooms,
      Math.max(0, free, afterCut),
      view.slice(0, placeIn(view) + 1),
      turn,
    );
  }
  const noteTokens = window.count(notes);
  if (plan && noteTokens > free) {
    window.memo.reason = undefined;
    askForCut(window, pendingTokens + noteTokens, true);
    // This stands only if the cut fails.
    return resultOf([...window.head, ...[...plan.carried, ...plan.tail, ...pending].map(window.show)], notes);
  }
  window.memo.reason = isTight ? undefined : payingCut(window, rooms, view, makePlan);
  if (window.memo.reason) askForCut(window, pendingTokens + noteTokens, true);
  if (plan?.isWorthIt && free - noteTokens < rooms.headroom && stages.some((stage) => stage.background))
    askForCut(window, pendingTokens + noteTokens, false);
  if (free >= 0) return resultOf(view, notes, used);
  const withoutRoundNotes = view.filter(({ synthetic }) => !synthetic);
  return resultOf(withoutRoundNotes, notes);
}

/** Cuts while the user reads the reply, and keeps the history bounded in a session that is never prompted. */
export async function cutAheadOfNeed(window: Window): Promise<void> {
  const { limit, messages, memo } = window;
  const rooms = roomsOf(window);
  const noteTokens = rooms.headroom > 0 ? window.count(memo.turn?.notes ?? []) : 0;
  if (window.count(window.head) + window.countShown(messages) + noteTokens <= limit - rooms.headroom) return;
  await pauseIfLong(messages);
  if (planCut(window, rooms, messages, { extraTokens: noteTokens, fixedTokens: 0 })?.isWorthIt)
    askForCut(window, noteTokens, false);
}
