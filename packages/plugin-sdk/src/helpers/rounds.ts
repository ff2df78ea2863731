import type { Message } from "../contract/messages.js";
import { hiddenNeeds, linksOf, mayHaveRules } from "./rules.js";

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

/** For each setting, such as the effort or a loaded tool, the newest of these rounds that sets it. */
function newestSetters<Item extends Message>(rounds: readonly Item[][]): Iterable<Item[]> {
  const setters = new Map<string, Item[]>();
  for (const round of rounds)
    for (const message of round) for (const name of linksOf(message, "sets")) setters.set(name, round);
  return setters.values();
}

/** The other rounds that those in `kept` depend on: for a setting, or by a reference, also an indirect one. */
export function linkedRounds<Item extends Message>(
  rounds: readonly Item[][],
  kept: Iterable<Item[]>,
): Item[][] {
  const ruled = rounds.filter((round) => round.some(mayHaveRules));
  const givers = new Map<string, Item[]>();
  for (const round of ruled)
    for (const message of round)
      for (const name of linksOf(message, "gives")) if (!givers.has(name)) givers.set(name, round);
  const all = new Set(kept);
  const known = all.size;
  for (const round of newestSetters(ruled.filter((each) => !all.has(each)))) all.add(round);
  if (givers.size === 0) return [...all].slice(known);
  const hidden = hiddenNeeds(rounds.flat());
  for (const round of all) {
    for (const message of round) {
      const answered = message.role === "toolResult" ? [`call:${message.toolCallId}`] : [];
      for (const name of [
        ...linksOf(message, "needs"),
        ...linksOf(message, "awaits"),
        ...answered,
        ...(hidden.get(message) ?? []),
      ])
        all.add(givers.get(name) ?? round);
    }
  }
  return [...all].slice(known);
}
