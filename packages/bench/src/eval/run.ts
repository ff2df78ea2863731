import { readFileSync } from "node:fs";
import { createContextHost, type HostOptions, type Prompt, type Session } from "@ctxengine/core";
import { isUserRequest, type Message, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import { dataFile } from "../data.js";

/** An engine with its settings. */
export interface Contender {
  name: string;
  options: HostOptions;
}

export function readData(relativePath: string): string {
  const file = dataFile(relativePath);
  if (!file)
    throw new Error(`${relativePath} is missing. Set CTXENGINE_DATA as docs/evaluation.md describes.`);
  return readFileSync(file, "utf8");
}

/** Runs `use` on a new session of a strict host, so that no other engine can earn the contender's score. */
async function withSession<Result>(
  { options }: Contender,
  tokenBudget: number,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const host = createContextHost({ ...options, tokenBudget, strict: true });
  try {
    return await use(await host.session("evaluation"));
  } finally {
    await host.dispose();
  }
}

/** Appends the messages, with a prompt before each of the assistant's. Background work ends between turns. */
export function replay(
  contender: Contender,
  budget: number,
  messages: readonly Message[],
  onPrompt: (prompt: Prompt, index: number) => void,
): Promise<void> {
  return withSession(contender, budget, async (session) => {
    for (const [index, message] of messages.entries()) {
      if (isUserRequest(message)) {
        await session.endTurn();
        await session.idle();
      }
      if (message.role === "assistant") onPrompt(await session.assemble(), index);
      await session.append(message, { imported: true });
    }
  });
}

export function wordsOf(message: Message): string {
  const values = toolCallsOf(message).flatMap((call) => Object.values(call.arguments ?? {}));
  const written = values.map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
  return [textOf(message), ...written].join("\n");
}

export function promptText({ systemPrompt, messages }: Prompt): string {
  return [systemPrompt, ...messages.map(wordsOf)].join("\n");
}

export interface Probe {
  question: Message;
  /** Texts that should be in the prompt, word for word. */
  evidence: string[];
}

/** Appends a chat and asks each question as the pending message. Gives the share of each one's evidence in its prompt. */
export function probe(
  contender: Contender,
  budget: number,
  chat: Message[],
  probes: Probe[],
): Promise<number[]> {
  return withSession(contender, budget, async (session) => {
    for (const message of chat) await session.append(message);
    await session.endTurn();
    await session.idle();
    const shares: number[] = [];
    for (const { question, evidence } of probes) {
      const text = promptText(await session.assemble({ pending: [question] }));
      shares.push(evidence.filter((sought) => text.includes(sought)).length / evidence.length);
    }
    return shares;
  });
}

export function percent(shares: readonly number[]): number {
  return (100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length;
}
