import type { Message } from "../contract/messages.js";

/** Groups each message with the tool results that follow it, which no cut may part from it. */
export function roundsOf<Item>(items: readonly Item[], messageOf: (item: Item) => Message): Item[][] {
  const rounds: Item[][] = [];
  for (const item of items) {
    const round = messageOf(item).role === "toolResult" ? rounds.at(-1) : undefined;
    if (round) round.push(item);
    else rounds.push([item]);
  }
  return rounds;
}
