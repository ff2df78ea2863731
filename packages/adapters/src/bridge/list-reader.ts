import type { Conversation } from "@ctxengine/formats";
import { dequal } from "dequal";
import { klona } from "klona/json";

export type Item = Record<string, unknown>;

/** How a framework spells its list of messages. */
export interface ListShape {
  read(items: readonly unknown[]): Conversation;
  /** Whether a reply starts at `item`. What comes before it then reads the same without it. */
  opensReply(item: Item, previous: Item): boolean;
}

interface Stretch {
  /** A copy, since a caller may change its messages in place. It shares their strings. */
  items: unknown[];
  read: Conversation;
}

export function opensWithAssistant(item: Item): boolean {
  return item.role === "assistant";
}

/** For lists in which a reply is a run of items. */
export function opensRun(item: Item, previous: Item): boolean {
  const follows = previous.role === "user" || String(previous.type).startsWith("function_call_");
  return follows && (item.role === "assistant" || item.type === "reasoning" || item.type === "function_call");
}

/** Reads the whole list that a framework sends with each call, converting only the stretches that changed. */
export class ListReader {
  private shape?: ListShape;
  private stretches: Stretch[] = [];

  read(shape: ListShape, items: readonly unknown[]): Conversation {
    const known = shape === this.shape ? this.stretches : [];
    const stretches: Stretch[] = [];
    try {
      for (let start = 0, end = 1; start < items.length; end++) {
        if (end < items.length && !shape.opensReply(items[end] as Item, items[end - 1] as Item)) continue;
        stretches.push(readStretch(shape, items.slice(start, end), known[stretches.length]));
        start = end;
      }
    } catch (error) {
      // Read whole, the list fails with the bad message's true place.
      shape.read(items);
      throw error;
    }
    this.shape = shape;
    this.stretches = stretches;
    return { ...stretches[0]?.read, messages: stretches.flatMap((stretch) => stretch.read.messages) };
  }
}

function readStretch(shape: ListShape, given: unknown[], known: Stretch | undefined): Stretch {
  if (known && dequal(known.items, given)) return known;
  const items = klona(given);
  return { items, read: shape.read(items) };
}
