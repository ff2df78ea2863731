import type { Message } from "../contract/messages.js";
import { blocksOf } from "../helpers/content.js";
import type { Entry } from "./log-state.js";

/** Leaves out what hosts rewrite for a provider: thinking, media and call ids. */
function contentOf(message: Message): string {
  let content = "";
  for (const block of blocksOf(message)) {
    if (block.type === "text") content += block.text;
    else if (block.type === "toolCall") content += block.name + JSON.stringify(block.arguments);
  }
  return content;
}

function bothHaveIds(one: Message, other: Message): boolean {
  return one.id !== undefined && other.id !== undefined;
}

function hasSameContent(one: Message, other: Message): boolean {
  if (bothHaveIds(one, other)) return one.id === other.id;
  return one.role === other.role && contentOf(one) === contentOf(other);
}

/** A message that the user really repeats has the same content, but another time. */
export function isSameMessage(one: Message, other: Message): boolean {
  return (
    one === other ||
    ((bothHaveIds(one, other) || one.timestamp === other.timestamp) && hasSameContent(one, other))
  );
}

/** The same message after the host decorated its text, or cut a result short. */
function isAltered(one: Message, other: Message): boolean {
  if (bothHaveIds(one, other) || one.role !== other.role || one.timestamp !== other.timestamp) return false;
  if (one.role === "toolResult" && other.role === "toolResult") return one.toolName === other.toolName;
  const [content, otherContent] = [contentOf(one), contentOf(other)];
  return content.includes(otherContent) || otherContent.includes(content);
}

/** Gives a function that finds the index of a message among the entries from `from` on. */
function createFinder(entries: readonly Entry[]): (message: Message, from: number) => number | undefined {
  let indexes: Map<unknown, number[]> | undefined;

  function candidatesFor(message: Message): number[] {
    if (!indexes) {
      indexes = new Map();
      for (const [index, { source }] of entries.entries()) {
        for (const key of source.id === undefined ? [source.timestamp] : [source.id, source.timestamp]) {
          if (!indexes.get(key)?.push(index)) indexes.set(key, [index]);
        }
      }
    }
    return (message.id !== undefined && indexes.get(message.id)) || indexes.get(message.timestamp) || [];
  }

  return (message, from) => {
    const next = entries[from];
    if (!next) return undefined;
    if (isSameMessage(next.source, message)) return from;
    const ahead = (matches: typeof isSameMessage): number | undefined =>
      candidatesFor(message).find((index) => index >= from && matches(entries[index]!.source, message));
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
    // At the expected position a message matches even if the host gave it a new timestamp.
    const index =
      find(message, next) ??
      (branch[next] && hasSameContent(branch[next]!.source, message) ? next : undefined);
    if (index === undefined) break;
    known.push(branch[index]!);
    next = index + 1;
  }
  // A history that shares nothing with the log is a short window on what follows it, and not a new branch.
  const isWindow = known.length === 0 && history.every((message) => find(message, 0) === undefined);
  return { known, unmatched: isWindow ? [] : branch.slice(next) };
}

/** The delivered messages that follow the last one which a history has already shown. */
export function notYetLogged(shown: readonly Entry[], delivered: readonly Message[]): Message[] {
  const find = createFinder(shown);
  let next = 0;
  let firstNew = 0;
  for (const [index, message] of delivered.entries()) {
    const found = find(message, next);
    if (found === undefined) continue;
    next = found + 1;
    firstNew = index + 1;
  }
  return delivered.slice(firstNew);
}
