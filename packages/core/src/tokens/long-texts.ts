import { blocksOf, type Message } from "@ctxengine/plugin-sdk";
import { mapPaced, sum } from "@ctxengine/plugin-sdk/internal";
import { countO200k } from "./o200k/count.js";

/** Counting this much takes some milliseconds. */
const STEP_CHARACTERS = 100_000;
/** No token of o200k goes on from a letter into one of these, so the counts on both sides add up. */
const BOUNDARY = /(?<=\p{L})[\n -&(-@[-`{-~。，]/gu;

/** The counts of long texts, for as long as their messages are being priced. */
export const countedInSteps: Map<string, number> = new Map();

function isLong(value: unknown): boolean {
  return typeof value === "string" && value.length > 2 * STEP_CHARACTERS;
}

/** The texts of a message that are too long to count at once, as its price reads them. */
export function longTextsOf(message: Message): string[] {
  const texts: string[] = [];
  for (const block of blocksOf(message)) {
    if (block.type === "text" && isLong(block.text)) texts.push(block.text);
    if (block.type === "toolCall" && Object.values(block.arguments ?? {}).some(isLong))
      texts.push(JSON.stringify(block.arguments));
  }
  return texts;
}

function stepsOf(text: string): string[] {
  const steps: string[] = [];
  for (let start = 0, end; start < text.length; start = end) {
    BOUNDARY.lastIndex = start + STEP_CHARACTERS;
    end = BOUNDARY.exec(text)?.index ?? text.length;
    steps.push(text.slice(start, end));
  }
  return steps;
}

/** Counts the texts without holding the event loop, and runs `price` while the default counter knows them. */
export async function withTextsCounted<Result>(
  texts: readonly string[],
  price: () => Result,
): Promise<Result> {
  const counts: number[] = [];
  for (const text of texts) counts.push(sum(await mapPaced(stepsOf(text), countO200k, 1), Number));
  texts.forEach((text, index) => countedInSteps.set(text, counts[index]!));
  try {
    return price();
  } finally {
    countedInSteps.clear();
  }
}
