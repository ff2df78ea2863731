import { isDeepStrictEqual } from "node:util";
import type { StoredMessage } from "@ctxengine/core";
import { textOf, toolCallsOf, type Message, type TokenCounter } from "@ctxengine/plugin-sdk";
import type { Item } from "./data.js";

/** Holds each distinct value once, and gives it an index. */
export class InternTable<Value> {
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

/** Numbers every distinct message of a page: first the history, then the variants that existed only in prompts. */
export class MessageTable {
  private readonly variants = new InternTable<Message>();
  private readonly byId: Map<string | undefined, number>;
  private byMatchKey: Map<string, number[]> | undefined;
  private readonly origins = new Map<number, number>();
  private readonly indexes = new WeakMap<Message, number>();
  private readonly tokens = new Map<number, number>();

  constructor(
    readonly history: readonly StoredMessage[],
    private readonly counter: TokenCounter,
  ) {
    this.byId = new Map(history.map(({ id }, index) => [id, index]));
  }

  get size(): number {
    return this.history.length + this.variants.values.length;
  }

  /** A message's index in the history. */
  historyIndexOf(id: string | undefined): number | undefined {
    return this.byId.get(id);
  }

  /**
   * The history index of each message of a prompt. A copy that an engine left with no id is matched by its tool call
   * id or its text.
   */
  historyIndexesOf(prompt: readonly Message[], historyLength: number): (number | undefined)[] {
    const origins = prompt.map(({ id }) => this.historyIndexOf(id));
    const taken = new Set(origins);
    for (let index = prompt.length - 1; index >= 0; index--) {
      const message = prompt[index]!;
      if (origins[index] !== undefined || message.synthetic) continue;
      const origin = this.candidatesFor(message).findLast((each) => each < historyLength && !taken.has(each));
      if (origin === undefined) continue;
      taken.add((origins[index] = origin));
      this.origins.set(this.indexOf(message), origin);
    }
    return origins;
  }

  indexOf(message: Message): number {
    let index = this.indexes.get(message);
    if (index === undefined) {
      const origin = this.historyIndexOf(message.id);
      const stored = this.history[origin ?? -1];
      const isStored =
        stored &&
        (stored === message || isDeepStrictEqual(withoutMetadata(stored), withoutMetadata(message)));
      index = isStored ? origin! : this.history.length + this.variants.indexOf(withoutMetadata(message));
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
    const message = withoutMetadata(this.messageAt(index));
    const origin =
      index < this.history.length ? undefined : (this.historyIndexOf(message.id) ?? this.origins.get(index));
    return { message, tokens: this.tokensOf(index), origin };
  }

  private messageAt(index: number): Message {
    return this.history[index] ?? this.variants.values[index - this.history.length]!;
  }

  private candidatesFor(message: Message): number[] {
    if (!this.byMatchKey) {
      this.byMatchKey = new Map();
      for (const [index, key] of this.history.map(matchKeyOf).entries())
        if (!this.byMatchKey.get(key)?.push(index)) this.byMatchKey.set(key, [index]);
    }
    return this.byMatchKey.get(matchKeyOf(message)) ?? [];
  }
}

function matchKeyOf(message: Message): string {
  const call = message.role === "toolResult" ? message.toolCallId : toolCallsOf(message)[0]?.id;
  return `${message.role} ${call ?? textOf(message)}`;
}

/** Drops the fields that no model reads, which can be larger than the rest. */
function withoutMetadata(message: Message): Message {
  const { native, details, usage, ...rest } = message as Message & { details?: unknown; usage?: unknown };
  return rest as Message;
}
