import { isDeepStrictEqual } from "node:util";
import type { StoredMessage } from "@ctxengine/core";
import { textOf, toolCallsOf, type Message, type TokenCounter } from "@ctxengine/plugin-sdk";
import type { Item } from "./data.js";

/** Holds each distinct value once, and gives it an index. */
export class Interned<Value> {
  readonly values: Value[] = [];
  private readonly indexes = new Map<string, number>();
  private last: { value: Value; index: number } | undefined;

  indexOf(value: Value): number {
    if (this.last?.value === value) return this.last.index;
    const key = JSON.stringify(value);
    const index = this.indexes.get(key) ?? this.values.push(value) - 1;
    this.indexes.set(key, index);
    this.last = { value, index };
    return index;
  }
}

/** The messages of one conversation, and after them the other forms that prompts had. */
export class Catalog {
  private readonly forms = new Interned<Message>();
  private readonly places: Map<string | undefined, number>;
  private alike: Map<string, number[]> | undefined;
  private readonly origins = new Map<number, number>();
  private readonly indexes = new WeakMap<Message, number>();
  private readonly tokens = new Map<number, number>();

  constructor(
    readonly history: readonly StoredMessage[],
    private readonly counter: TokenCounter,
  ) {
    this.places = new Map(history.map(({ id }, place) => [id, place]));
  }

  get size(): number {
    return this.history.length + this.forms.values.length;
  }

  /** A message's place in the history. */
  placeOf(id: string | undefined): number | undefined {
    return this.places.get(id);
  }

  /** The place of each message of a prompt. An engine's copy with no id is known by its call's id or its text. */
  placesOf(prompt: readonly Message[], historyLength: number): (number | undefined)[] {
    const places = prompt.map(({ id }) => this.placeOf(id));
    const taken = new Set(places);
    for (let index = prompt.length - 1; index >= 0; index--) {
      const message = prompt[index]!;
      if (places[index] !== undefined || message.synthetic) continue;
      const place = this.placesLike(message).findLast((each) => each < historyLength && !taken.has(each));
      if (place === undefined) continue;
      taken.add((places[index] = place));
      this.origins.set(this.indexOf(message), place);
    }
    return places;
  }

  indexOf(message: Message): number {
    let index = this.indexes.get(message);
    if (index === undefined) {
      const place = this.placeOf(message.id);
      const stored = this.history[place ?? -1];
      const isStored = stored && (stored === message || isDeepStrictEqual(shown(stored), shown(message)));
      index = isStored ? place! : this.history.length + this.forms.indexOf(shown(message));
      this.indexes.set(message, index);
      if (!isStored && !this.tokens.has(index)) this.tokens.set(index, this.counter.countMessage(message));
    }
    return index;
  }

  tokensOf(index: number): number {
    if (!this.tokens.has(index)) this.tokens.set(index, this.counter.countMessage(this.messageAt(index)));
    return this.tokens.get(index)!;
  }

  itemAt(index: number): Item {
    const message = shown(this.messageAt(index));
    const origin =
      index < this.history.length ? undefined : (this.placeOf(message.id) ?? this.origins.get(index));
    return { message, tokens: this.tokensOf(index), origin };
  }

  private messageAt(index: number): Message {
    return this.history[index] ?? this.forms.values[index - this.history.length]!;
  }

  private placesLike(message: Message): number[] {
    if (!this.alike) {
      this.alike = new Map();
      for (const [place, key] of this.history.map(likenessOf).entries())
        if (!this.alike.get(key)?.push(place)) this.alike.set(key, [place]);
    }
    return this.alike.get(likenessOf(message)) ?? [];
  }
}

function likenessOf(message: Message): string {
  const call = message.role === "toolResult" ? message.toolCallId : toolCallsOf(message)[0]?.id;
  return `${message.role} ${call ?? textOf(message)}`;
}

/** Without the fields that no model reads and that can be larger than the rest. */
function shown(message: Message): Message {
  const { native, details, usage, ...rest } = message as Message & { details?: unknown; usage?: unknown };
  return rest as Message;
}
