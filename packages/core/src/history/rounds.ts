import { type Message, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import {
  endsTurn,
  lastingPins,
  latestRequestIndex,
  linkedRounds,
  roundsOf,
} from "@ctxengine/plugin-sdk/internal";

/** A finished reply that was not cut short, so the model will not be asked again about the same results. */
function isAnswer(message: Message | undefined): boolean {
  if (message?.role !== "assistant" || !endsTurn(message)) return false;
  return message.stopReason !== "aborted" && message.stopReason !== "error" && textOf(message).trim() !== "";
}

/** The last message with tool calls after `requestIndex`, or -1. */
export function newestRoundIndex(messages: readonly Message[], requestIndex: number): number {
  for (let index = messages.length - 1; index > requestIndex; index--) {
    if (toolCallsOf(messages[index]!).length > 0) return index;
  }
  return -1;
}

/** For a result, the nearest earlier message with its call; for anything else, the message itself. */
export function roundStart(messages: readonly Message[], index: number): number {
  const message = messages[index];
  if (message?.role !== "toolResult") return index;
  for (let earlier = index - 1; earlier >= 0; earlier--) {
    if (toolCallsOf(messages[earlier]!).some((call) => call.id === message.toolCallId)) return earlier;
  }
  return index;
}

/** The message at `index` with the call and results that it cannot stand without. */
export function roundOf(messages: readonly Message[], index: number): number[] {
  const start = roundStart(messages, index);
  const waiting = new Set(toolCallsOf(messages[start]!).map((call) => call.id));
  const members = [start];
  for (let later = start + 1; later < messages.length && waiting.size > 0; later++) {
    const message = messages[later]!;
    if (message.role === "toolResult" && waiting.delete(message.toolCallId)) members.push(later);
    for (const call of toolCallsOf(message)) waiting.delete(call.id);
  }
  return members.includes(index) ? members : [...members, index];
}

/** The furthest that a cut may go: an unfinished turn keeps its newest round. */
export function lastCutIndex(messages: readonly Message[]): number {
  const last = messages.length - 1;
  if (isAnswer(messages[last])) return last;
  const round = newestRoundIndex(messages, latestRequestIndex(messages));
  return round >= 0 ? round : roundStart(messages, last);
}

/** What stays in the view from before a cut: the pinned rounds, the latest request, and the rounds that kept ones refer to. */
export function carriedIndexes(messages: readonly Message[], cut: number): Set<number> {
  const lasting = lastingPins(messages);
  const pinned = messages.flatMap((message, index) => (lasting.has(message) ? roundOf(messages, index) : []));
  const stays = new Set(
    [...pinned, latestRequestIndex(messages)].filter((index) => index >= 0 && index < cut),
  );
  const rounds = roundsOf(messages, (message) => message);
  const kept = new Set(messages.filter((_, index) => index >= cut || stays.has(index)));
  for (const message of linkedRounds(
    rounds,
    rounds.filter((round) => kept.has(round[0]!)),
  ).flat())
    stays.add(messages.indexOf(message));
  return stays;
}
