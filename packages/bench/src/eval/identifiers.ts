import { createO200kCounter } from "@ctxengine/core";
import { readTranscript } from "@ctxengine/formats";
import type { Message } from "@ctxengine/plugin-sdk";
import { type Contender, percent, promptText, readData, replay, wordsOf } from "./run.js";

const CODING_FILES = [
  "transcripts/pi-before-compaction.jsonl",
  "transcripts/claude-code-7acd37a8.jsonl",
  "transcripts/claude-code-9e953218.jsonl",
];

const PATH = String.raw`(?:[\w.@-]{1,64}/){1,16}[\w.-]{1,64}\.[a-z]{1,5}`;
const CAMEL_CASE = String.raw`[A-Za-z][a-z]+(?:[A-Z][a-z\d]+)+`;
const SNAKE_CASE = String.raw`[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+`;
const IDENTIFIER = new RegExp(String.raw`\b(?:${PATH}|${CAMEL_CASE}|${SNAKE_CASE})\b`, "g");

/**
 * For each message, if it is the assistant's, the paths and identifiers that it uses and that last
 * appeared more than `budget` tokens before it, where no window can reach.
 */
function distantIdentifiers(messages: readonly Message[], budget: number): string[][] {
  const counter = createO200kCounter();
  const lastSeen = new Map<string, number>();
  let position = 0;
  return messages.map((message) => {
    const used = [...new Set(wordsOf(message).match(IDENTIFIER))];
    const distant = used.filter((identifier) => position - (lastSeen.get(identifier) ?? position) > budget);
    position += counter.countMessage(message);
    for (const identifier of used) lastSeen.set(identifier, position);
    return message.role === "assistant" ? distant : [];
  });
}

/** Replays the coding sessions, with a prompt before each assistant message. */
export async function identifierRecall(
  contender: Contender,
  budget: number,
): Promise<{ recall: number; uses: number }> {
  const found: number[] = [];
  for (const { messages } of CODING_FILES.flatMap((file) => readTranscript(readData(file)).conversations)) {
    const distant = distantIdentifiers(messages, budget);
    await replay(contender, budget, messages, (prompt, index) => {
      const text = promptText(prompt);
      found.push(...distant[index]!.map((identifier) => Number(text.includes(identifier))));
    });
  }
  return { recall: percent(found), uses: found.length };
}
