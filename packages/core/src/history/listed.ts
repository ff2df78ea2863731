import { type AgentMessage, blocksOf, type ContentBlock, type Message } from "@ctxengine/plugin-sdk";
import { isEcho, isNote, rulesOf, withRules } from "@ctxengine/plugin-sdk/internal";
import { dequal } from "dequal";
import { parseMessage } from "../frozen.js";
import type { ActiveHistory } from "./active.js";

/** The whole conversation as a caller sends it with each request. Only the rounds that are asked for are converted. */
export interface MessageList {
  /**
   * For the opening messages and then for each round, a hash of its content and of the id before it.
   * Equal ids mean equal conversations. A round's last message is stored under its id, and the others as `ID.INDEX`.
   */
  readonly ids: readonly string[];
  /** The same objects for as long as the caller lists the round unchanged. */
  round(index: number): readonly Message[];
}

/** The price of a reply's reasoning is known only from the usage that came with it. */
function withReasoningPrice(content: readonly ContentBlock[], stored: Message): ContentBlock[] {
  const priced = blocksOf(stored).find((block) => block.type === "thinking" && rulesOf(block).tokens);
  return content.map((block) =>
    priced && block.type === "thinking" ? withRules(block, { tokens: rulesOf(priced).tokens }) : block,
  );
}

/** An active message becomes what its caller lists now: with today's cache marks, and without what the caller took out. */
export function useListedForm(active: ActiveHistory, id: string, listed: Message): void {
  const item = active.find(id);
  if (!item || item.listed === listed || item.rewriteSeq !== undefined) return;
  item.listed = listed;
  const {
    native: _native,
    name: _name,
    isError: _isError,
    ...kept
  } = item.message as Message & { isError?: boolean };
  const merged: Record<string, unknown> = { ...kept, ...listed, id };
  if (listed.role === "assistant" && Array.isArray(listed.content))
    merged.content = withReasoningPrice(listed.content, item.message);
  if (dequal(merged, item.message)) return;
  const message = parseMessage(merged, "messages");
  const hasThinking = (one: Message): boolean => blocksOf(one).some(({ type }) => type === "thinking");
  const differs =
    item.differs || !isEcho(item.message, message) || hasThinking(item.message) !== hasThinking(message);
  active.refresh(id, { message, differs });
}

function* newestFirst(list: MessageList): Generator<Message, undefined> {
  for (let index = list.ids.length - 1; index >= 0; index--) yield* list.round(index).toReversed();
}

/** The listed form of a message that a compaction carried over. Its id spares converting the rounds between, unless it was stored under another. */
function findCarried(
  list: MessageList,
  id: string,
  stored: Message,
  wasListed: boolean,
): Message | undefined {
  const [roundId, offset = -1] = id.split(".");
  const index = list.ids.indexOf(roundId!);
  if (index >= 0) return list.round(index).at(Number(offset));
  const opening = list.round(0).find((listed) => isEcho(stored, listed));
  if (opening || wasListed || isNote(stored)) return opening;
  for (const listed of newestFirst(list)) if (isEcho(stored, listed)) return listed;
  return undefined;
}

/** Puts the list's own messages in the place of the stored ones. The current branch must end with the list. */
export function useListedForms(active: ActiveHistory, list: MessageList): void {
  const earlier = newestFirst(list);
  const firstKeptSeq = active.checkpoint?.firstKeptSeq ?? 0;
  let listed = earlier.next().value;
  for (const { id, seq, message, listed: before } of active.items.toReversed()) {
    if (seq < firstKeptSeq) {
      const carried = findCarried(list, id, message, before !== undefined);
      if (carried) useListedForm(active, id, carried);
    } else if (listed && (!isNote(message) || isEcho(message, listed))) {
      useListedForm(active, id, listed);
      listed = earlier.next().value;
    }
  }
}

/** An engine that keeps its own copy of a message has it without today's cache marks, so an unedited copy is replaced. */
export function withListedForm(active: ActiveHistory, proposed: AgentMessage): AgentMessage {
  const item = proposed.id === undefined ? undefined : active.find(proposed.id);
  if (!item?.listed || item.view === proposed || item.view.role !== proposed.role) return proposed;
  const contentOf = (message: Message): unknown[] =>
    blocksOf(message).map((block) => ({ ...block, native: undefined }));
  return dequal(contentOf(item.view), contentOf(proposed)) ? item.view : proposed;
}
