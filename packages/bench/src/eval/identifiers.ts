import { namesIn, searchableText } from "@ctxengine/cli/measure";
import { createO200kCounter, type HostOptions, type Prompt } from "@ctxengine/core";
import type { Message } from "@ctxengine/plugin-sdk";
import { mean } from "../statistics.js";
import { openSession, promptText, replay } from "./session.js";
import { conversationsIn } from "./transcripts.js";

const CODING_FILES = [
  "pi-before-compaction.jsonl",
  "claude-code-7acd37a8.jsonl",
  "claude-code-9e953218.jsonl",
];

/**
 * For each message, if it is the assistant's, the paths and identifiers that it uses and that last
 * appeared more than `budget` tokens before it, where no window can reach.
 */
function distantIdentifiers(messages: readonly Message[], budget: number): string[][] {
  const counter = createO200kCounter();
  const lastSeen = new Map<string, number>();
  let position = 0;
  return messages.map((message) => {
    const used = [...new Set(namesIn(searchableText(message)))];
    const distant = used.filter((identifier) => position - (lastSeen.get(identifier) ?? position) > budget);
    position += counter.countMessage(message);
    for (const identifier of used) lastSeen.set(identifier, position);
    return message.role === "assistant" ? distant : [];
  });
}

/** Replays the coding sessions, with a prompt before each assistant message. */
export async function identifierRecall(
  engine: HostOptions,
  budget: number,
): Promise<{ recall: number; uses: number }> {
  const found: number[] = [];
  for (const { messages } of CODING_FILES.flatMap(conversationsIn)) {
    const distant = distantIdentifiers(messages, budget);
    const onPrompt = (prompt: Prompt, index: number): void => {
      const text = promptText(prompt);
      found.push(...distant[index]!.map((identifier) => Number(text.includes(identifier))));
    };
    await using session = await openSession(engine, budget);
    await replay(session, { messages }, onPrompt, { endsTurns: true });
  }
  return { recall: 100 * mean(found), uses: found.length };
}
