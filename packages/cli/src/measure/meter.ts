import type { Message } from "@ctxengine/plugin-sdk";
import { needsOf, wordsOf, type Need } from "./needs.js";

export interface Blindness {
  /** Replies whose calls repeat a name or a line from an earlier message. */
  steps: number;
  /** Those whose prompt lacked any of it. */
  blindSteps: number;
}

export interface Score extends Blindness {
  /** Input tokens, weighted by what a provider with a prompt cache charges for each. */
  bill: number;
  /** The same, had every call sent the whole history. */
  rawBill: number;
}

interface Text {
  systemPrompt?: string;
  messages: readonly Message[];
}

const ABANDONED: Message = { role: "user", content: "" };

/** Counts the blind steps in the prompts that one engine makes for a recorded conversation. */
export class Meter {
  readonly blindness: Blindness = { steps: 0, blindSteps: 0 };
  private needs: Need[][];
  private readonly words = new WeakMap<Message, string>();

  constructor(private conversation: Text) {
    this.needs = needsOf(conversation.messages, conversation.systemPrompt);
  }

  /** Takes the prompts in order, each with the place of the reply that followed it. Gives what it lacked. */
  add({ systemPrompt = "", messages }: Text, reply: number): Need[] {
    const needs = this.needs[reply] ?? [];
    if (needs.length === 0) return [];
    const prompt = [systemPrompt, ...messages.map((message) => this.wordsOf(message))].join("\n");
    const lacked = needs.filter(({ text }) => !prompt.includes(text));
    this.blindness.steps += 1;
    if (lacked.length > 0) this.blindness.blindSteps += 1;
    return lacked;
  }

  /** After a rewind: the messages at these places are needed no more. */
  abandon(places: ReadonlySet<number>): void {
    const { systemPrompt, messages } = this.conversation;
    const left = messages.map((message, place) => (places.has(place) ? ABANDONED : message));
    this.conversation = { systemPrompt, messages: left };
    this.needs = needsOf(left, systemPrompt);
  }

  private wordsOf(message: Message): string {
    if (!this.words.has(message)) this.words.set(message, wordsOf(message));
    return this.words.get(message)!;
  }
}

export function sumScores(scores: readonly Score[]): Score {
  const sum = (field: keyof Score): number => scores.reduce((total, score) => total + score[field], 0);
  return { steps: sum("steps"), blindSteps: sum("blindSteps"), bill: sum("bill"), rawBill: sum("rawBill") };
}
