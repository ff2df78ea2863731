import { openai } from "@ai-sdk/openai";
import { llmFrom } from "@ctxengine/adapters/ai-sdk";
import { type ContextHost, createContextHost, type Session, type StoredMessage } from "@ctxengine/core";
import summarizing from "@ctxengine/engine-summarizing";
import { postgresStore } from "@ctxengine/store-postgres";

export const CHAT_ID = /^[\w-]{1,64}$/;

const shared: { host?: ContextHost } = {};

/** Made on first use, so that `next build` needs no database. */
export function contextHost(): ContextHost {
  const connectionString = process.env.DATABASE_URL;
  if (!connectionString) throw new Error("Set DATABASE_URL.");
  return (shared.host ??= createContextHost({
    engine: summarizing,
    model: { contextWindow: 128_000 },
    store: postgresStore({ connectionString }),
    llm: llmFrom(openai("gpt-5-mini")),
  }));
}

/** The browser chooses the chat's id, so the user is part of the session's. */
export function openChat(user: string, id: string): Promise<Session> {
  return contextHost().session(`${user}/${id}`, { scope: user });
}

/** Looking at a chat stores nothing: it begins with its first message. */
export async function historyOf(user: string, id: string): Promise<StoredMessage[]> {
  if (!(await chatsOf(user)).includes(id)) return [];
  return (await openChat(user, id)).history({ branch: "current" });
}

/** The ids of a user's chats, the latest first. */
export async function chatsOf(user: string): Promise<string[]> {
  const sessions = await contextHost().listSessions({ scope: user });
  return sessions
    .toSorted((a, b) => b.updatedAt - a.updatedAt)
    .map(({ sessionKey }) => sessionKey.slice(`${user}/`.length));
}
