import { chooseCut, type AgentMessage, type HostServices } from "@ctxengine/plugin-sdk";
import { sum } from "@ctxengine/plugin-sdk/internal";

/** Engines compact their history to about this share of the window, and give up their summaries below it. */
const LEAST_SHARE = 0.75;
const MOST_HEAD_SHARE = 0.5;
/** Messages go in steps of this share, so that the cache holds in between. */
const STEP_SHARE = 0.25;

/** The budget for an engine that is not shown the current turn. */
export function budgetBefore(turnTokens: number, budget: number): number {
  return Math.max(budget - turnTokens, Math.ceil(budget * LEAST_SHARE));
}

/**
 * An engine's view, then the current turn. OpenClaw lets a long turn overflow. Here the oldest messages make
 * room for it, but not the user messages at the head of the view: that is where engines put their summaries.
 */
export function withTurn(
  view: AgentMessage[],
  turn: AgentMessage[],
  room: number,
  services: HostServices,
): AgentMessage[] {
  const { countMessage } = services;
  const tokensOf = (messages: AgentMessage[]): number => sum(messages, countMessage);
  const excess = tokensOf(view) + tokensOf(turn) - room;
  if (excess <= 0) return [...view, ...turn];

  const head: AgentMessage[] = [];
  let headRoom = room * MOST_HEAD_SHARE;
  for (const message of view) {
    headRoom -= countMessage(message);
    if (message.role === "assistant" || message.role === "toolResult" || headRoom < 0) break;
    head.push(message);
  }
  const rest = [...view.slice(head.length), ...turn];
  const step = room * STEP_SHARE;
  const { carried, tail } = chooseCut<AgentMessage>(rest, {
    keepTokens: tokensOf(rest) - Math.ceil(excess / step) * step,
    countMessage,
  });
  services.reportDegraded(
    "The turn outgrew the room that the engine left, so the oldest messages after its summaries are left out.",
  );
  return [...head, ...carried, ...tail];
}
