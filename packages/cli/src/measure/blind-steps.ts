import type { Message } from "@ctxengine/plugin-sdk";
import { needsAt, wordsOf, type Need } from "./references.js";
import type { WordsKept } from "./words.js";

export interface Blindness {
  /** Replies whose calls repeat a name or a line from an earlier message. */
  steps: number;
  /** Those whose prompt lacked any of it. */
  blindSteps: number;
}

export interface Score extends Blindness, WordsKept {
  /** Input tokens, weighted by what a provider with a prompt cache charges for each. */
  bill: number;
  /** The same, had every call sent the whole history. */
  rawBill: number;
}

interface Text {
  systemPrompt?: string;
  messages: readonly Message[];
}

/** Counts the blind steps in the prompts that one engine makes for a recorded conversation. */
export class Meter {
  readonly blindness: Blindness = { steps: 0, blindSteps: 0 };
  /** The places of the messages that a rewind has left behind, which are needed no more. */
  readonly abandoned = new Set<number>();
  private readonly words = new WeakMap<Message, string>();

  constructor(private readonly conversation: Text) {}

  /** Takes the prompts in order, each with the place of the reply that followed it. Gives what it lacked. */
  add({ systemPrompt = "", messages }: Text, reply: number): Need[] {
    const needs = needsAt(this.conversation.messages, reply, this.conversation.systemPrompt, this.abandoned);
    if (needs.length === 0) return [];
    // From the end, where most needs are met.
    const holds = (text: string): boolean =>
      messages.findLast((message) => this.wordsOf(message).includes(text)) !== undefined ||
      systemPrompt.includes(text);
    const lacked = needs.filter(({ text }) => !holds(text));
    this.blindness.steps += 1;
    if (lacked.length > 0) this.blindness.blindSteps += 1;
    return lacked;
  }

  private wordsOf(message: Message): string {
    if (!this.words.has(message)) this.words.set(message, wordsOf(message));
    return this.words.get(message)!;
  }
}

export function sumScores(scores: readonly Score[]): Score {
  const sum = (field: keyof Score): number => scores.reduce((total, score) => total + score[field], 0);
  return {
    steps: sum("steps"),
    blindSteps: sum("blindSteps"),
    bill: sum("bill"),
    rawBill: sum("rawBill"),
    userSaid: sum("userSaid"),
    userKept: sum("userKept"),
    assistantSaid: sum("assistantSaid"),
    assistantKept: sum("assistantKept"),
  };
}
