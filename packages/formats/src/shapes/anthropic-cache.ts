import { isUserRequest, type PromptMessage } from "@ctxengine/plugin-sdk";
import type { Wire } from "../codec/json.js";

/**
 * The messages that end a prefix which a later prompt will share. With the system prompt's, they use
 * the four breakpoints of a request:
 * - the last, for the next call of this turn;
 * - the one before this turn and its recalled text, for the next turn;
 * - the one before the previous turn, since a breakpoint looks only 20 blocks back for an entry.
 */
export function breakpointIndexes(messages: readonly PromptMessage[]): number[] {
  const requests = messages.flatMap((message, index) => (isUserRequest(message) ? [index] : []));
  const beforeTurns = requests
    .slice(-2)
    .map((request) =>
      messages.findLastIndex((message, index) => index < request && message.synthetic?.kind !== "recall"),
    );
  return [...beforeTurns, messages.length - 1];
}

/** Marks the last block that can be marked: thinking and empty text cannot. */
export function withBreakpoint(content: unknown, control: Wire): Wire[] {
  const blocks: Wire[] = Array.isArray(content) ? content : [{ type: "text", text: content }];
  const last = blocks.findLastIndex((block) => !String(block.type).endsWith("thinking") && block.text !== "");
  return last < 0 ? blocks : blocks.with(last, { ...blocks[last], cache_control: control });
}
