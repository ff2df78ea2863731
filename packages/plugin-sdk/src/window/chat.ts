import type { Message } from "../contract/messages.js";
import { sum } from "../helpers/shares.js";
import { endsTurn, isUserRequest } from "../helpers/turns.js";

const MIN_SAID_SHARE = 0.6;
/** An imported history may be long, and not counted yet. */
const MAX_MESSAGES = 1_500;

/** Whether most is what people said, which no digest can stand for as it can for tool output. */
export function isChat<Item extends Message>(
  messages: readonly Item[],
  count: (message: Item) => number,
): boolean {
  const recent = messages.slice(-MAX_MESSAGES).filter(({ pinned }) => !pinned);
  const said = recent.filter((message) => isUserRequest(message) || endsTurn(message));
  return sum(said, count) > sum(recent, count) * MIN_SAID_SHARE;
}
