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

/** What a list leaves for the session's next one, which mostly repeats it. */
export interface KnownList {
  shape: ListShape;
  rounds: readonly Round[];
  ids: readonly string[];
  /** Only the rounds that were asked for. */
  converted: ReadonlyMap<number, Conversation>;
  bytes: number;
}

/** A reply and all that follows it up to the next. The first is what precedes any reply. */
interface Round {
  /** Made when it is first needed, since a caller may change its items in place. It shares their strings. */
  copy?: readonly unknown[];
  bytes?: number;
}

const BYTES_AT_ONCE = 500_000;
/** How many of the caller's items may be missing from a prompt in a row before the rest is no longer looked for. */
const LONGEST_GAP = 64;

export function opensWithAssistant(item: Item): boolean {
  return item.role === "assistant";
}

/** Each call compares all of its list with the last one, and for plain data this is quicker than `dequal`. */
function isSame(copy: unknown, value: unknown): boolean {
  if (copy === value) return true;
  if (typeof copy !== "object" || typeof value !== "object" || copy === null || value === null) return false;
  if (Array.isArray(copy)) {
    if (!Array.isArray(value) || copy.length !== value.length) return false;
    for (let index = 0; index < copy.length; index++) if (!isSame(copy[index], value[index])) return false;
    return true;
  }
  if (copy.constructor !== Object || value.constructor !== Object) return dequal(copy, value);
  // With `for...in`, V8 deoptimizes this function again and again.
  const fields = Object.keys(value);
  for (const field of fields) {
    const known = (copy as Item)[field];
    if (!isSame(known, (value as Item)[field]) || (known === undefined && !(field in copy))) return false;
  }
  return Object.keys(copy).length === fields.length;
}

/** The list that a framework sends with a call. What repeats the last one is not hashed or converted again. */
export class ListReader implements MessageList {
  readonly ids: string[] = [];
  private readonly items: readonly unknown[];
  private readonly starts = [0];
  private readonly rounds: Round[] = [];
  private readonly converted = new Map<number, Conversation>();
  private readonly previous: KnownList | undefined;

  /** `isImmutable` says that nobody changes these items, and that none is nested too deeply. They are then not copied. */
  constructor(
    readonly shape: ListShape,
    items: readonly unknown[],
    previous?: KnownList,
    private readonly isImmutable = false,
  ) {
    this.items = items = [...items];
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
    const { shape, rounds, ids, converted } = this;
    return { shape, rounds, ids, converted, bytes: sum(rounds, ({ bytes }) => bytes!) };
  }

  /** The items of a prompt, with the caller's own object in the place of each that says the same. */
  ownItems<Written>(written: readonly Written[]): Written[] {
    const indexes = [...this.converted.keys()].sort((a, b) => a - b);
    const copies = indexes.flatMap((index) => this.copyOf(index));
    const own = indexes.flatMap((index) => this.itemsOf(index)) as Written[];
    let end = copies.length;
    const matched = written.toReversed().map((item) => {
      const isAt = (index: number): boolean => isSame(copies[index], item);
      for (let index = end - 1; index >= Math.max(0, end - LONGEST_GAP); index--)
        if (isAt(index)) return own[(end = index)]!;
      // What a cut carries over lies near the start.
      for (let index = 0; index < Math.min(end - LONGEST_GAP, LONGEST_GAP); index++)
        if (isAt(index)) return own[index]!;
      return item;
    });
    return matched.reverse();
  }

  /** Hashes rounds for a few milliseconds, and returns the index of the next. */
  private hashFrom(index: number): number {
    const { ids, previous, shape } = this;
    for (let hashed = 0; index < this.starts.length && hashed < BYTES_AT_ONCE; index++) {
      const round = this.roundAt(index);
      const before = ids[index - 1];
      if (round === previous?.rounds[index] && before === previous.ids[index - 1]) {
        ids[index] = previous.ids[index]!;
        continue;
      }
      // A host that is made for one request would have no use for a copy.
      const items = previous || this.isImmutable ? this.copyOf(index) : this.itemsOf(index);
      // The opening goes by its messages, which leaves out the system text.
      const content = index > 0 ? items : this.round(0).map(canonicalForm);
      const { id, bytes } = hashRound(before ?? "", content, shape.incidental);
      ids[index] = id;
      hashed += round.bytes = bytes;
    }
    return index;
  }

  private itemsOf(index: number): unknown[] {
    return this.items.slice(this.starts[index], this.starts[index + 1]);
  }

  private roundAt(index: number): Round {
    if (this.rounds[index]) return this.rounds[index];
    const known = this.previous?.rounds[index];
    return (this.rounds[index] = known?.copy && isSame(known.copy, this.itemsOf(index)) ? known : {});
  }

  private copyOf(index: number): readonly unknown[] {
    const round = this.roundAt(index);
    return (round.copy ??= this.isImmutable
      ? this.itemsOf(index)
      : this.itemsOf(index).map((item) => shallowEnough(item)));
  }

  private read(index: number): Conversation {
    let read = this.converted.get(index);
    if (!read) {
      const isKnown = this.roundAt(index) === this.previous?.rounds[index];
      read = (isKnown ? this.previous!.converted.get(index) : undefined) ?? this.convert(index);
      this.converted.set(index, read);
    }
    return read;
  }

  private convert(index: number): Conversation {
    try {
      const read = this.shape.read(this.copyOf(index));
      return { ...read, messages: withStandingContext(read.messages, index === 0) };
    } catch (error) {
      // Read whole, the list fails with the bad message's true place.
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
