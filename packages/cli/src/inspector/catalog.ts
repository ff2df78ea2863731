import type { StoredMessage } from "@ctxengine/core";
import type { Message, TokenCounter } from "@ctxengine/plugin-sdk";
import type { Item } from "./data.js";

/** Holds each distinct value once, and gives it an index. */
export class Interned<Value> {
  readonly values: Value[] = [];
  private readonly indexes = new Map<string, number>();

  indexOf(value: Value): number {
    const key = JSON.stringify(value);
    const index = this.indexes.get(key) ?? this.values.push(value) - 1;
    this.indexes.set(key, index);
    return index;
  }
}

/** The messages of one conversation, and the forms that they took in prompts. */
export class Catalog {
  private readonly items = new Interned<Item>();
  private readonly places: Map<string | undefined, number>;
  private readonly seen = new WeakMap<Message, number>();

  constructor(
    readonly history: readonly StoredMessage[],
    private readonly counter: TokenCounter,
  ) {
    this.places = new Map(history.map(({ id }, place) => [id, place]));
    for (const message of history) this.indexOf(message);
  }

  /** A message's place in the history. */
  placeOf(id: string | undefined): number | undefined {
    return this.places.get(id);
  }

  indexOf(message: Message): number {
    let index = this.seen.get(message);
    if (index === undefined) {
      index = this.items.indexOf({ message: shown(message), tokens: this.counter.countMessage(message) });
      this.seen.set(message, index);
    }
    return index;
  }

  tokensOf(index: number): number {
    return this.items.values[index]!.tokens;
  }

  toItems(): Item[] {
    return this.items.values.map((item, index) =>
      index < this.history.length ? item : { ...item, origin: this.placeOf(item.message.id) },
    );
  }
}

/** Without the fields that no model reads and that can be larger than the rest. */
function shown(message: Message): Message {
  const { native, details, usage, ...rest } = message as Message & { details?: unknown; usage?: unknown };
  return rest as Message;
}
