import type { Message } from "../contract/messages.js";
import { blocksOf } from "../helpers/content.js";
import type { Entry } from "./log-state.js";

/** Leaves out what hosts rewrite for a provider: thinking, media and call ids. */
function wordsOf(message: Message): string {
  let words = "";
  for (const block of blocksOf(message)) {
    if (block.type === "text") words += block.text;
    else if (block.type === "toolCall") words += block.name + JSON.stringify(block.arguments);
  }
  return words;
}

function bothHaveIds(one: Message, other: Message): boolean {
  return one.id !== undefined && other.id !== undefined;
}

function saysTheSame(one: Message, other: Message): boolean {
  if (bothHaveIds(one, other)) return one.id === other.id;
  return one.role === other.role && wordsOf(one) === wordsOf(other);
}

/** A real repeat has the same words and another time. */
export function isSameMessage(one: Message, other: Message): boolean {
  return (
    one === other ||
    ((bothHaveIds(one, other) || one.timestamp === other.timestamp) && saysTheSame(one, other))
  );
}

/** The same message after the host decorated its text, or cut a result short. */
function isAltered(one: Message, other: Message): boolean {
  if (bothHaveIds(one, other) || one.role !== other.role || one.timestamp !== other.timestamp) return false;
  if (one.role === "toolResult" && other.role === "toolResult") return one.toolName === other.toolName;
  const [words, otherWords] = [wordsOf(one), wordsOf(other)];
  return words.includes(otherWords) || otherWords.includes(words);
}

function createFinder(entries: readonly Entry[]): (message: Message, from: number) => number | undefined {
  let places: Map<unknown, number[]> | undefined;

  function placesLike(message: Message): number[] {
    if (!places) {
      places = new Map();
      for (const [place, { source }] of entries.entries()) {
        for (const key of source.id === undefined ? [source.timestamp] : [source.id, source.timestamp]) {
          if (!places.get(key)?.push(place)) places.set(key, [place]);
        }
      }
    }
    return (message.id !== undefined && places.get(message.id)) || places.get(message.timestamp) || [];
  }

  return (message, from) => {
    const next = entries[from];
    if (!next) return undefined;
    if (isSameMessage(next.source, message)) return from;
    const ahead = (matches: typeof isSameMessage): number | undefined =>
      placesLike(message).find((place) => place >= from && matches(entries[place]!.source, message));
    return ahead(isSameMessage) ?? ahead(isAltered);
  };
}

export interface Recognized {
  /** The entries of the history's first messages, as far as the log has them. It may skip entries. */
  known: Entry[];
  /** The entries after those. */
  unmatched: Entry[];
}

/** Finds a host's history in the log, in order. */
export function recognizeHistory(branch: readonly Entry[], history: readonly Message[]): Recognized {
  const find = createFinder(branch);
  const known: Entry[] = [];
  let next = 0;
  for (const message of history) {
    // In its right place, a message is itself even if the host stamped it anew.
    const place =
      find(message, next) ?? (branch[next] && saysTheSame(branch[next]!.source, message) ? next : undefined);
    if (place === undefined) break;
    known.push(branch[place]!);
    next = place + 1;
  }
  // A history that shares nothing with the log goes on from it; the host only shows a short window.
  const isWindow = known.length === 0 && history.every((message) => find(message, 0) === undefined);
  return { known, unmatched: isWindow ? [] : branch.slice(next) };
}

/** The delivered messages that follow the last one which a history has already shown. */
export function notYetLogged(shown: readonly Entry[], delivered: readonly Message[]): Message[] {
  const find = createFinder(shown);
  let next = 0;
  let firstNew = 0;
  for (const [index, message] of delivered.entries()) {
    const place = find(message, next);
    if (place === undefined) continue;
    next = place + 1;
    firstNew = index + 1;
  }
  return delivered.slice(firstNew);
}
