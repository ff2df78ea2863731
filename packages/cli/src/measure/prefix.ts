import { isDeepStrictEqual } from "node:util";
import { blocksOf, type Message } from "@ctxengine/plugin-sdk";

/** By object identity, which is fast, and true of most successive prompts. */
export function startsWith(messages: readonly Message[], prefix: readonly Message[]): boolean {
  return prefix.every((message, index) => message === messages[index]);
}

export function sharedPrefixLength(before: readonly Message[], after: readonly Message[]): number {
  const firstChange = after.findIndex((message, index) => !isSameForModel(message, before[index]));
  return firstChange < 0 ? after.length : firstChange;
}

/** What a provider can read from its cache: the messages that repeat, and the unchanged first blocks of a summary. */
export function sharedPrefix(before: readonly Message[], after: readonly Message[]): Message[] {
  const length = sharedPrefixLength(before, after);
  const [old, changed] = [before[length], after[length]];
  const shared = after.slice(0, length);
  if (changed?.role !== "user" || old?.role !== "user") return shared;
  const [blocks, oldBlocks] = [blocksOf(changed), blocksOf(old)];
  const firstChange = blocks.findIndex((block, index) => {
    const other = oldBlocks[index];
    return block.type !== "text" || other?.type !== "text" || block.text !== other.text;
  });
  return firstChange > 0 ? [...shared, { ...changed, content: blocks.slice(0, firstChange) }] : shared;
}

/** Whether a model would see no difference between the two. */
export function isSameForModel(one: Message, other: Message | undefined): boolean {
  if (one === other) return true;
  if (one.role !== other?.role || one.name !== other.name) return false;
  if (one.role === "toolResult" && other.role === "toolResult" && one.toolCallId !== other.toolCallId)
    return false;
  return isDeepStrictEqual(blocksOf(one), blocksOf(other));
}
