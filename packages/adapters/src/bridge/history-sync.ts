import type { HistoryTree, Prompt, Session } from "@ctxengine/core";
import { type Message, type PromptMessage } from "@ctxengine/plugin-sdk";
import { endsTurn } from "@ctxengine/plugin-sdk/internal";

/** A session while no other call can move its current branch. */
export interface LockedSession {
  session: Session;
  tree: HistoryTree;
}

/** Keeps one call's request and reply in the session. */
export interface HistorySync {
  /** Stores what is new in the request, and makes its conversation the current one. It may be repeated. */
  storeRequest(locked: LockedSession): Promise<void>;
  /** Whether the current branch holds just what the caller listed. */
  isAsListed(locked: LockedSession): boolean;
  /** The messages of a prompt that was just assembled, in the order in which they are to be sent. */
  arrange(locked: LockedSession, messages: PromptMessage[]): PromptMessage[];
  storeReply(locked: LockedSession, reply: readonly Message[], prompt: Prompt): Promise<void>;
  /** The call has ended with no reply to store. */
  endWithoutReply(session: Session): Promise<void>;
}

/** Appends a model's reply, which ends the turn unless it calls a tool. */
export async function appendReply(
  session: Session,
  reply: readonly Message[],
  prompt: Prompt,
): Promise<void> {
  await session.append(reply, { answers: prompt });
  if (endsTurn(reply.at(-1))) await session.endTurn();
}
