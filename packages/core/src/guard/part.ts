import { createHash } from "node:crypto";
import {
  type AgentMessage,
  blocksOf,
  type ContentBlock,
  type Message,
  type PromptMessage,
  type ToolCallBlock,
  toolCallsOf,
} from "@ctxengine/plugin-sdk";
import { rulesOf, toPromptMessage, deepFreeze, mapPaced } from "@ctxengine/plugin-sdk/internal";
import { admitMessage } from "../frozen.js";
import { memoOf, setMemo, sourceOf, viewOf } from "../history/view.js";
import type { RepairKind } from "../events/events.js";
import type { Counter } from "../tokens/counter.js";
import { hasFile, isAttachment, measureFiles } from "../tokens/media.js";
import { sanitize } from "./sanitize.js";

const MOST_VARIANTS = 4;

export function isSignedThinking(block: ContentBlock): boolean {
  return (
    block.type === "thinking" && Boolean(block.thinkingSignature || block.redacted) && !rulesOf(block).unbound
  );
}

const withoutNative = (block: ContentBlock): object => ({ ...block, native: undefined });

interface Provenance {
  /** Its place in the log, if it is a stored message. */
  seq?: number;
  promptHash?: string;
  pinned?: boolean;
}

/** A message that is sound in itself, with what the guard needs to know of it worked out once. */
export class Part {
  readonly role: PromptMessage["role"];
  tokens: number;
  readonly calls: readonly ToolCallBlock[];
  /** The call that it is the result of. */
  readonly answers: string | undefined;
  readonly signed: boolean;
  readonly attachments: readonly ContentBlock[];
  /** It, or a block of it, refers to others or is referred to. */
  readonly linked: boolean;
  /** The part that this one is an edit of, or itself. */
  readonly origin: Part;
  private digest: Buffer | undefined;
  private variants: Map<string, Part> | undefined;

  constructor(
    readonly message: PromptMessage,
    readonly counter: Counter,
    readonly provenance: Provenance = {},
    origin?: Part,
  ) {
    this.role = deepFreeze(message).role;
    this.tokens = counter.countMessage(message);
    this.calls = toolCallsOf(message);
    this.answers = message.role === "toolResult" ? message.toolCallId : undefined;
    this.signed = this.role === "assistant" && blocksOf(message).some(isSignedThinking);
    this.attachments = blocksOf(message).filter(isAttachment);
    this.linked = [message, ...blocksOf(message)].some((item) => {
      const { gives, needs, awaits, positional, hidesCalls } = rulesOf(item);
      return gives ?? needs ?? awaits ?? positional ?? hidesCalls;
    });
    this.origin = origin ?? this;
  }

  /** Of what a model sees. Cache marks, which move with each request, are no part of it. */
  get hash(): Buffer {
    const { message } = this;
    return (this.digest ??= createHash("sha256")
      .update(
        JSON.stringify([
          message.role,
          blocksOf(message).map(withoutNative),
          "toolCallId" in message && message.toolCallId,
        ]),
      )
      .digest());
  }

  /** For when the price of one of its blocks has been corrected. */
  recount(): void {
    this.counter.forget(this.message);
    this.tokens = this.counter.countMessage(this.message);
    this.variants = undefined;
  }

  /** The same edit gives the same object on every call, so it is made and counted once. */
  variant(key: string, edit: (message: PromptMessage) => PromptMessage): Part {
    this.variants ??= new Map();
    let part = this.variants.get(key);
    if (!part) {
      if (this.variants.size >= MOST_VARIANTS) this.variants.clear();
      part = new Part(edit(this.message), this.counter, this.provenance, this.origin);
      this.variants.set(key, part);
    }
    return part;
  }
}

export interface Prepared {
  /** Absent if the message has nothing to send. */
  part?: Part;
  repairs: readonly RepairKind[];
}

export function totalTokens(parts: readonly Part[]): number {
  let total = 0;
  for (const part of parts) total += part.tokens;
  return total;
}

/** Turns messages into parts, and remembers the answer for as long as the message lives. */
export class Parts {
  private readonly adopted = new WeakMap<object, AgentMessage>();
  private readonly measured = new WeakSet<Message>();
  private readonly notes = new Map<string, Part>();

  constructor(readonly counter: Counter) {}

  /** The message itself if the host made it, else a checked copy that its maker can no longer change. */
  adopt(message: unknown, place: string, index?: number): AgentMessage {
    if (sourceOf(message)) return message as AgentMessage;
    let view = this.adopted.get(message as object);
    if (!view) {
      view = viewOf(
        { message: admitMessage(message, index === undefined ? place : `${place}[${index}]`) },
        0,
      );
      if (Object.isFrozen(message)) this.adopted.set(message as object, view);
    }
    return view;
  }

  prepare(message: Message): Prepared {
    return this.known(message) ?? this.prepareView(this.adopt(message, "message"));
  }

  /** Prices the files of these messages by what is in them. */
  async measure(messages: readonly Message[]): Promise<void> {
    for (const message of messages) {
      if (!hasFile(message) || this.measured.has(message)) continue;
      await measureFiles(message, this.counter.countText);
      this.known(message)?.part?.recount();
      this.measured.add(message);
    }
  }

  /** Counts the newest messages that are not counted yet, up to `enough` tokens, without holding the event loop. */
  async countAhead(messages: readonly Message[], enough: number): Promise<void> {
    const uncounted = messages.slice(messages.findLastIndex((message) => this.known(message)) + 1);
    let tokens = 0;
    await mapPaced(uncounted.reverse(), (message) => tokens > enough || (tokens += this.tokensOf(message)));
  }

  tokensOf(message: Message): number {
    return this.prepare(message).part?.tokens ?? 0;
  }

  /** What a message costs in a prompt. One of the host's own is counted once, for engine and guard alike. */
  readonly countMessage = (message: Message): number =>
    sourceOf(message) ? this.tokensOf(message) : this.counter.countMessage(message);

  /** A user message that the guard adds to make a sequence valid. */
  note(text: string): Part {
    let part = this.notes.get(text);
    if (!part) {
      part = new Part({ role: "user", content: text, synthetic: { kind: "repair" } }, this.counter);
      this.notes.set(text, part);
    }
    return part;
  }

  private known(message: Message): Prepared | undefined {
    return memoOf(message, this) as Prepared | undefined;
  }

  private prepareView(view: AgentMessage): Prepared {
    let prepared = this.known(view);
    if (!prepared) {
      const { message: given, seq, promptHash } = sourceOf(view)!;
      const converted = toPromptMessage(given);
      const { message, repairs } = converted ? sanitize(converted) : { message: undefined, repairs: [] };
      prepared = {
        part: message && new Part(message, this.counter, { seq, promptHash, pinned: view.pinned }),
        repairs,
      };
      setMemo(view, this, prepared);
    }
    return prepared;
  }
}
