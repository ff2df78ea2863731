import type { Message } from "../contract/messages.js";
import { toolCallsOf } from "../helpers/content.js";
import { sum } from "../helpers/shares.js";

const MOST_TOOL_SHARE = 0.25;
/** An imported history may be long, and not counted yet. */
const MOST_MESSAGES = 1_500;

/** Whether nearly all is what people said, which no digest can stand for as it can for tool output. */
export function isChat<Item extends Message>(
  messages: readonly Item[],
  count: (message: Item) => number,
): boolean {
  const recent = messages.slice(-MOST_MESSAGES).filter(({ pinned }) => !pinned);
  const ofTools = recent.filter(
    (message) => message.role === "toolResult" || toolCallsOf(message).length > 0,
  );
  return sum(ofTools, count) < sum(recent, count) * MOST_TOOL_SHARE;
}
