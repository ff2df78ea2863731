import { searchableText } from "@ctxengine/cli/measure";
import { createContextHost, type HostOptions, type Prompt, type Session } from "@ctxengine/core";
import type { RecordedConversation } from "@ctxengine/formats";
import { isUserRequest, type Message } from "@ctxengine/plugin-sdk";

/** A session of a new host, for `await using`. The host is strict, so a fallback cannot earn an engine's score. */
export async function openSession(
  engine: HostOptions,
  tokenBudget: number,
): Promise<Session & AsyncDisposable> {
  const host = createContextHost({ ...engine, tokenBudget, strict: true });
  return Object.assign(await host.session("evaluation"), { [Symbol.asyncDispose]: () => host.dispose() });
}

/**
 * Appends the messages, and gives the prompt before each reply with that reply's index. Background work is awaited
 * after each message, or with `endsTurns` only at the end of each turn.
 */
export async function replay(
  session: Session,
  { systemPrompt, messages }: RecordedConversation,
  onPrompt: (prompt: Prompt, replyIndex: number) => unknown = () => {},
  { endsTurns = false } = {},
): Promise<void> {
  for (const [index, message] of messages.entries()) {
    if (endsTurns && isUserRequest(message)) {
      await session.endTurn();
      await session.idle();
    }
    if (message.role === "assistant") onPrompt(await session.assemble({ systemPrompt }), index);
    await session.append(message, { imported: true });
    if (!endsTurns) await session.idle();
  }
}

export function promptText({ systemPrompt, messages }: Prompt): string {
  return [systemPrompt, ...messages.map(searchableText)].join("\n");
}

export interface Probe {
  question: Message;
  /** Texts that should be in the prompt, word for word. */
  evidence: string[];
}

/** Appends a chat and asks each question as the pending message. Gives the share of each one's evidence in its prompt. */
export async function probe(
  engine: HostOptions,
  budget: number,
  chat: Message[],
  probes: Probe[],
): Promise<number[]> {
  await using session = await openSession(engine, budget);
  for (const message of chat) await session.append(message);
  await session.endTurn();
  await session.idle();
  const shares: number[] = [];
  for (const { question, evidence } of probes) {
    const text = promptText(await session.assemble({ pending: [question] }));
    shares.push(evidence.filter((sought) => text.includes(sought)).length / evidence.length);
  }
  return shares;
}
