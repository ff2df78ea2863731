// The one definition of a request, a round and the end of a turn. `cut.ts` says what outlasts a cut.
import type { Message } from "../contract/messages.js";
import { blocksOf, toolCallsOf } from "./content.js";
import { rulesOf } from "./rules.js";

/** Something that the user said, and so the start of a turn. A notice or a report in the user's role is none. */
export function isUserRequest(message: Message): boolean {
  if (message.role !== "user" || message.synthetic || message.runtimeContextCarrier) return false;
  return rulesOf(message).speakers?.some(([speaker]) => speaker === "user") ?? true;
}

/** The index of the latest request that is not blank, or -1. */
export function latestRequestIndex(messages: readonly Message[]): number {
  return messages.findLastIndex(
    (message) =>
      isUserRequest(message) &&
      blocksOf(message).some((block) =>
        block.type === "text" ? block.text.trim() : block.type !== "thinking" && block.type !== "toolCall",
      ),
  );
}

/** A reply that calls no tool, and so the end of a turn. */
export function endsTurn(message: Message | undefined): boolean {
  return message?.role === "assistant" && toolCallsOf(message).length === 0;
}

/** A reply that an error or an abort cut short. */
export function isFailedReply(message: Message | undefined): boolean {
  return (
    message?.role === "assistant" && (message.stopReason === "error" || message.stopReason === "aborted")
  );
}

/** Groups each message with the tool results that follow it. No cut splits a round. */
export function roundsOf<Item extends Pick<Message, "role">>(messages: readonly Item[]): [Item, ...Item[]][] {
  const rounds: [Item, ...Item[]][] = [];
  for (const message of messages) {
    const round = message.role === "toolResult" ? rounds.at(-1) : undefined;
    if (round) round.push(message);
    else rounds.push([message]);
  }
  return rounds;
}

/** The index of the last reply with tool calls after `requestIndex`, or -1. */
export function newestCallIndex(messages: readonly Message[], requestIndex: number): number {
  for (let index = messages.length - 1; index > requestIndex; index--) {
    if (toolCallsOf(messages[index]!).length > 0) return index;
  }
  return -1;
}

/** For a tool result, the index of the nearest earlier reply with its call. For anything else, `index` itself. */
export function callerIndex(messages: readonly Message[], index: number): number {
  const message = messages[index];
  if (message?.role !== "toolResult") return index;
  for (let earlier = index - 1; earlier >= 0; earlier--) {
    if (toolCallsOf(messages[earlier]!).some((call) => call.id === message.toolCallId)) return earlier;
  }
  return index;
}

/**
 * The indexes of a message and of the call and results that it cannot be sent without. They are matched by
 * call id, because a stored history may have another message between a call and its result.
 */
export function pairedIndexes(messages: readonly Message[], index: number): number[] {
  const start = callerIndex(messages, index);
  const unanswered = new Set(toolCallsOf(messages[start]!).map((call) => call.id));
  const indexes = [start];
  for (let later = start + 1; later < messages.length && unanswered.size > 0; later++) {
    const message = messages[later]!;
    if (message.role === "toolResult" && unanswered.delete(message.toolCallId)) indexes.push(later);
    for (const call of toolCallsOf(message)) unanswered.delete(call.id);
  }
  return indexes.includes(index) ? indexes : [...indexes, index];
}
