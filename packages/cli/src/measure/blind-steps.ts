import type { Message } from "@ctxengine/plugin-sdk";
import { type Reference, referencesAt, searchableText } from "./references.js";

export interface BlindSteps {
  /** Replies whose tool calls repeat a name or a line from an earlier message. */
  steps: number;
  /** Those of them whose prompt lacked any of what they repeat. */
  blindSteps: number;
}

/** A conversation or a prompt. */
export interface MessageList {
  systemPrompt?: string;
  messages: readonly Message[];
}

/** Counts the blind steps in the prompts that one engine makes for a recorded conversation. */
export class BlindStepMeter {
  readonly counts: BlindSteps = { steps: 0, blindSteps: 0 };
  private readonly texts = new WeakMap<Message, string>();

  constructor(private readonly conversation: MessageList) {}

  /** Returns the references of the reply at `replyIndex` that its prompt does not contain. */
  add(prompt: MessageList, replyIndex: number, abandoned?: ReadonlySet<number>): Reference[] {
    const { messages, systemPrompt } = this.conversation;
    const references = referencesAt(messages, replyIndex, systemPrompt, abandoned);
    if (references.length === 0) return [];
    // From the end, where most references are found.
    const contains = (text: string): boolean =>
      prompt.messages.findLast((message) => this.textOf(message).includes(text)) !== undefined ||
      (prompt.systemPrompt ?? "").includes(text);
    const missing = references.filter(({ text }) => !contains(text));
    this.counts.steps += 1;
    if (missing.length > 0) this.counts.blindSteps += 1;
    return missing;
  }

  private textOf(message: Message): string {
    if (!this.texts.has(message)) this.texts.set(message, searchableText(message));
    return this.texts.get(message)!;
  }
}
