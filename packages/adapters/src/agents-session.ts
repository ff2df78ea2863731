import type { HistoryTree, Session } from "@ctxengine/core";
import { fromOpenAIAgents, opensReplyItems, toOpenAIAgents } from "@ctxengine/formats";
import type { Message } from "@ctxengine/plugin-sdk";
import type { AgentInputItem, Session as AgentSession } from "@openai/agents";
import { endsTurn } from "@ctxengine/plugin-sdk/internal";
import type { ListShape } from "./bridge/list-reader.js";
import { sessionCacheOf } from "./bridge/session-cache.js";

/** The key of a note with the last message that the SDK has stored, while the wrapped model has stored later ones. */
const UNCONFIRMED = "agents/unconfirmed/1";
export const shape: ListShape = {
  // The agent's instructions are the system prompt. A system item is a message even where it comes first.
  read: (items) => ({
    messages: fromOpenAIAgents([{ role: "user", content: "" }, ...items]).messages.slice(1),
  }),
  opensReply: opensReplyItems,
};

/** What a model call records counts only once the SDK stores it too: a guardrail may yet block it. */
export async function markUnconfirmed(session: Session): Promise<void> {
  const cache = sessionCacheOf(session);
  if (cache.confirmedId === undefined) return;
  await session.exclusive((tree) => tree.setMetadata(UNCONFIRMED, { after: cache.confirmedId }));
}

async function confirmedTip(tree: HistoryTree): Promise<string | null> {
  const note = (await tree.getMetadata(UNCONFIRMED)) as { after: string | null } | undefined;
  return note ? note.after : tree.tip;
}

/** The SDK takes a function call's item id off before it stores one, and the model's wrapper has not. */
function storedItems(messages: Message[]): AgentInputItem[] {
  const items = toOpenAIAgents<AgentInputItem>({ messages }, { target: "compatible" });
  for (const item of items) if (item.type === "function_call") delete item.id;
  return items;
}

/** The session's history as the SDK's `session`. It holds the originals, whatever the engine sends. */
export function contextSession(session: Session): AgentSession {
  /** The last message that this object's run knows to be stored. */
  let knownId: string | null | undefined;

  /** Set from a run's first read until its last reply is stored. */
  let wasDeleted: (() => Promise<boolean>) | undefined;

  /** Runs `work` from the message that `from` names, and takes where the branch then ends as confirmed. */
  function change<Result>(
    from: (tree: HistoryTree) => Promise<string | null>,
    work: () => Promise<Result>,
  ): Promise<Result> {
    return session.exclusive(async (tree) => {
      await tree.checkOut(await from(tree));
      const result = await work();
      sessionCacheOf(session).confirmedId = knownId = tree.tip;
      await tree.setMetadata(UNCONFIRMED, undefined);
      return result;
    });
  }

  return {
    getSessionId: async () => session.id,
    getItems: (limit) =>
      session.exclusive(async (tree) => {
        wasDeleted = session.watchForDelete();
        const last = await confirmedTip(tree);
        const isCurrent = last === tree.tip;
        const wanted = isCurrent && limit !== undefined && { limit: Math.max(1, limit) };
        const branch = await session.history({ branch: "current", fromEnd: true, ...wanted });
        const messages = branch.slice(
          0,
          isCurrent ? undefined : branch.findLastIndex(({ id }) => id === last) + 1,
        );
        sessionCacheOf(session).confirmedId = knownId = last;
        const items = storedItems(messages);
        return items.slice(Math.max(0, items.length - (limit ?? Infinity)));
      }),
    async addItems(items) {
      const { messages } = shape.read(items);
      const isInterrupted = await wasDeleted?.();
      if (endsTurn(messages.at(-1))) wasDeleted = undefined;
      if (isInterrupted) return void (knownId = undefined);
      let rest: readonly Message[] = messages;
      await change(
        async (tree) => {
          const match = await tree.follow(
            knownId === undefined ? await confirmedTip(tree) : knownId,
            messages,
          );
          rest = messages.slice(match.count);
          return match.id;
        },
        async () => {
          if (rest.length > 0) await session.append(rest);
          if (endsTurn(messages.at(-1))) await session.endTurn();
        },
      );
    },
    popItem: () =>
      change(confirmedTip, async () => {
        const tail = await session.history({ branch: "current", fromEnd: true, limit: 2 });
        const items = storedItems(tail.slice(-1));
        if (tail.length > 0) await session.rewind(tail.at(-2)?.id ?? null);
        if (items.length > 1)
          await session.append(shape.read(items.slice(0, -1)).messages, { imported: true });
        return items.at(-1);
      }),
    clearSession: () =>
      change(
        async () => null,
        async () => {},
      ),
  };
}
