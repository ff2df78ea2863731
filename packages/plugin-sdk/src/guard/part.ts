import { createHash } from "node:crypto";
import type { ContentBlock, PromptMessage, ToolCallBlock } from "../contract/messages.js";
import { blocksOf, toolCallsOf } from "../helpers/content.js";
import { isAttachment } from "../helpers/encoded.js";
import type { Counter } from "../helpers/pricing.js";
import { rulesOf } from "../helpers/rules.js";
import { deepFreeze } from "../helpers/values.js";

const MAX_VARIANTS = 4;

export function isSignedThinking(block: ContentBlock): boolean {
  return (
    block.type === "thinking" && Boolean(block.thinkingSignature || block.redacted) && !rulesOf(block).unbound
  );
}

const withoutNative = (block: ContentBlock): object => ({ ...block, native: undefined });

export interface Provenance {
  /** Its number in the log, if it is a stored message. */
  seq?: number;
  /** For a reply with signed thinking, the hash of the prompt that it answered. */
  promptHash?: string;
  pinned?: boolean;
}

/** One message of a prompt, valid in itself, with its token count and what else the guard needs computed once. */
export class Part {
  readonly role: PromptMessage["role"];
  tokens: number;
  readonly calls: readonly ToolCallBlock[];
  /** The call that it is the result of. */
  readonly answers: string | undefined;
  /** It has thinking whose signature is bound to the prompt before it. */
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
      if (this.variants.size >= MAX_VARIANTS) this.variants.clear();
      part = new Part(edit(this.message), this.counter, this.provenance, this.origin);
      this.variants.set(key, part);
    }
    return part;
  }
}

export function totalTokens(parts: readonly Part[]): number {
  let total = 0;
  for (const part of parts) total += part.tokens;
  return total;
}
