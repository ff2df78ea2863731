import { setImmediate } from "node:timers/promises";
import type { MessageList } from "@ctxengine/core";
import { type Conversation, shallowEnough, withStandingContext } from "@ctxengine/formats";
import type { Message } from "@ctxengine/plugin-sdk";
import { canonicalForm, sum } from "@ctxengine/plugin-sdk/internal";
import { dequal } from "dequal";
import { hashRound, openingName } from "./hash-chain.js";

export type Item = Record<string, unknown>;

/** A framework's format for its list of messages. */
export interface ListShape {
  read(items: readonly unknown[]): Conversation;
  /** Whether a reply starts at `item`. What comes before it then reads the same without it. */
  opensReply(item: Item, previous: Item): boolean;
  /** Fields of an item that say nothing of its content, and may differ with each request. */
  incidental?: readonly string[];
}

/** What the session's next list can reuse, since it mostly repeats this one. */
export interface KnownList {
  shape: ListShape;
  rounds: readonly HashedRound[];
  /** By index, only the rounds that were asked for. */
  converted: ReadonlyMap<number, ConvertedRound>;
  bytes: number;
}

// Here a round is a reply and all that follows it up to the next. Round 0 is what precedes the first reply.
// A caller may change its items in place, so the next list is compared with copies, which share their strings.

interface HashedRound {
  id: string;
  bytes: number;
  copy: readonly unknown[] | undefined;
}

interface ConvertedRound {
  conversation: Conversation;
  copy: readonly unknown[];
}

/** Hashing yields to the event loop after this much. */
const BYTES_AT_ONCE = 500_000;
/** `ownItems` skips at most this many items that a prompt left out in a row. */
const MAX_GAP = 64;

export function opensWithAssistant(item: Item): boolean {
  return item.role === "assistant";
}

/**
 * Deep equality, but for the values of the items' `skipped` fields. Each call compares all of its list with the
 * last one, and for plain data this is quicker than `dequal`.
 */
function isSame(copy: unknown, value: unknown, skipped?: readonly string[]): boolean {
  if (copy === value) return true;
  if (typeof copy !== "object" || typeof value !== "object" || copy === null || value === null) return false;
  if (Array.isArray(copy)) {
    if (!Array.isArray(value) || copy.length !== value.length) return false;
    for (let index = 0; index < copy.length; index++)
      if (!isSame(copy[index], value[index], skipped)) return false;
    return true;
  }
  if (copy.constructor !== Object || value.constructor !== Object) return dequal(copy, value);
  // With `for...in`, V8 deoptimizes this function again and again.
  const fields = Object.keys(value);
  for (const field of fields) {
    const known = (copy as Item)[field];
    if (known === undefined && !(field in copy)) return false;
    if (!skipped?.includes(field) && !isSame(known, (value as Item)[field])) return false;
  }
  return Object.keys(copy).length === fields.length;
}

/** The list that a framework sends with a call. What repeats the last one is not hashed or converted again. */
export class ListReader implements MessageList {
  readonly ids: string[] = [];
  private readonly items: readonly unknown[];
  /** The index of each round's first item. */
  private readonly starts = [0];
  private readonly rounds: HashedRound[] = [];
  private readonly converted = new Map<number, ConvertedRound>();
  private readonly previous: KnownList | undefined;

  /** `isImmutable` says that nobody changes these items, and that none is nested too deeply. They are then not copied. */
  constructor(
    readonly shape: ListShape,
    items: readonly unknown[],
    previous?: KnownList,
    private readonly isImmutable = false,
  ) {
    this.items = items = [...items];
    // The converter throws an error that names the item.
    if (items.some((item) => typeof item !== "object" || item === null)) shape.read(items);
    if (previous?.shape === shape) this.previous = previous;
    for (let index = 1; index < items.length; index++)
      if (shape.opensReply(items[index] as Item, items[index - 1] as Item)) this.starts.push(index);
  }

  /** The system text that the list opens with. */
  get system(): Omit<Conversation, "messages"> {
    const { messages: _first, ...system } = this.read(0);
    return system;
  }

  /** It holds no reply yet. */
  get isOpening(): boolean {
    return this.starts.length === 1;
  }

  get messages(): Message[] {
    return this.starts.flatMap((_, index) => this.round(index));
  }

  round(index: number): readonly Message[] {
    return this.read(index).messages;
  }

  /** Fills `ids`, and returns what the session's next list can use again. */
  async hash(): Promise<KnownList> {
    for (let next = 0; (next = this.hashFrom(next)) < this.starts.length;) await setImmediate();
    const { shape, rounds, converted } = this;
    return { shape, rounds, converted, bytes: sum(rounds, ({ bytes }) => bytes) };
  }

  /** The items of a prompt, with each that equals one of the caller's replaced by that very object. */
  ownItems<Written>(written: readonly Written[]): Written[] {
    const indexes = [...this.converted.keys()].sort((a, b) => a - b);
    const copies = indexes.flatMap((index) => this.converted.get(index)!.copy);
    const own = indexes.flatMap((index) => this.itemsOf(index)) as Written[];
    let end = copies.length;
    const matched = written.toReversed().map((item) => {
      const isAt = (index: number): boolean => isSame(copies[index], item);
      for (let index = end - 1; index >= Math.max(0, end - MAX_GAP); index--)
        if (isAt(index)) return own[(end = index)]!;
      // What a cut carries over lies near the start.
      for (let index = 0; index < Math.min(end - MAX_GAP, MAX_GAP); index++)
        if (isAt(index)) return own[index]!;
      return item;
    });
    return matched.reverse();
  }

  /** Hashes rounds for a few milliseconds, and returns the index of the next. */
  private hashFrom(index: number): number {
    const { ids, rounds, previous, shape } = this;
    for (let hashed = 0; index < this.starts.length && hashed < BYTES_AT_ONCE; index++) {
      const items = this.itemsOf(index);
      const parentId = index > 0 ? ids[index - 1]! : "";
      let round =
        index === 0 || parentId === previous?.rounds[index - 1]?.id ? previous?.rounds[index] : undefined;
      if (!round || !isSame(round.copy, items, shape.incidental)) {
        // A host that is made for one request would have no use for a copy.
        const copy = previous || this.isImmutable ? this.copyOf(items) : undefined;
        // The opening is hashed by its messages, which leaves out the system text.
        const content = index > 0 ? (copy ?? items) : this.round(0).map(canonicalForm);
        const { id, bytes } = hashRound(parentId, content, shape.incidental);
        round = { id, bytes, copy: copy ?? this.converted.get(index)?.copy };
        hashed += bytes;
      }
      rounds[index] = round;
      ids[index] = round.id;
    }
    return index;
  }

  private itemsOf(index: number): unknown[] {
    return this.items.slice(this.starts[index], this.starts[index + 1]);
  }

  private copyOf(items: readonly unknown[]): readonly unknown[] {
    return this.isImmutable ? items : items.map((item) => shallowEnough(item));
  }

  private read(index: number): Conversation {
    let round = this.converted.get(index);
    if (!round) {
      const items = this.itemsOf(index);
      round = this.previous?.converted.get(index);
      if (!round || !isSame(round.copy, items)) round = this.convert(index, items);
      this.converted.set(index, round);
    }
    return round.conversation;
  }

  private convert(index: number, items: readonly unknown[]): ConvertedRound {
    const hashed = this.rounds[index];
    // The copy of an earlier call may have other incidental fields.
    const copy = (hashed !== this.previous?.rounds[index] && hashed?.copy) || this.copyOf(items);
    if (hashed) hashed.copy ??= copy;
    try {
      const conversation = this.shape.read(copy);
      conversation.messages = withStandingContext(conversation.messages, index === 0);
      return { conversation, copy };
    } catch (error) {
      // Reading the whole list throws an error with the bad message's index in it.
      this.shape.read(this.items);
      throw error;
    }
  }
}

/** A name for the conversations that open with this list's first message, whatever its cache marks. */
export function openingOf(shape: ListShape, items: readonly unknown[]): string {
  const list = new ListReader(shape, items);
  const first = list.round(0)[0] ?? (list.isOpening ? undefined : list.round(1)[0]);
  return first ? openingName(first) : "";
}
