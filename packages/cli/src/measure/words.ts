import { type Message, passagesOf, textOf } from "@ctxengine/plugin-sdk";
import { startsWith } from "./prefix.js";

/** In characters, summed over the prompts: what had been said before each, and how much of that it contained. */
export interface WordsKept {
  userSaid: number;
  userKept: number;
  assistantSaid: number;
  assistantKept: number;
}

interface Sentence {
  speaker: "user" | "assistant";
  text: string;
}

const LONGEST_LABEL = 120;

const normalizeSpace = (text: string): string => text.replace(/\s+/g, " ").trim();

function sentencesOf(message: Message): Sentence[] {
  return passagesOf(message).flatMap(({ speaker, text }) =>
    speaker === "user" || speaker === "assistant"
      ? text
          .split(/(?<=[.!?])\s+|(?<=[。！？])|\n/)
          .flatMap((part) => (part.trim() ? { speaker, text: normalizeSpace(part) } : []))
      : [],
  );
}

/** Counts the user's and the assistant's sentences that each prompt contains word for word. */
export class WordsMeter {
  readonly kept: WordsKept = { userSaid: 0, userKept: 0, assistantSaid: 0, assistantKept: 0 };
  private readonly sentences = new WeakMap<Message, Sentence[]>();
  private readonly said = { user: 0, assistant: 0 };
  /** A sentence that is said again counts once. */
  private readonly known = { user: new Set<string>(), assistant: new Set<string>() };
  private next = 0;
  private previous: readonly Message[] = [];
  /** The sentences of the last prompt, and their length. */
  private readonly inPrompt = { user: new Set<string>(), assistant: new Set<string>() };
  private lengthInPrompt = { user: 0, assistant: 0 };

  constructor(private readonly history: readonly Message[]) {}

  /** Takes the prompts in order, each with the index of the reply that followed it. */
  add(prompt: readonly Message[], replyIndex: number): void {
    const { said, known, kept, inPrompt } = this;
    for (; this.next < replyIndex; this.next++) {
      for (const { speaker, text } of sentencesOf(this.history[this.next]!)) {
        if (!known[speaker].has(text)) said[speaker] += text.length;
        known[speaker].add(text);
      }
    }
    const extendsLast = startsWith(prompt, this.previous);
    if (!extendsLast) {
      for (const sentences of Object.values(inPrompt)) sentences.clear();
      this.lengthInPrompt = { user: 0, assistant: 0 };
    }
    for (const message of prompt.slice(extendsLast ? this.previous.length : 0)) {
      for (const { speaker, text } of this.sentencesIn(message)) {
        if (!known[speaker].has(text) || inPrompt[speaker].has(text)) continue;
        inPrompt[speaker].add(text);
        this.lengthInPrompt[speaker] += text.length;
      }
    }
    this.previous = prompt;
    for (const speaker of ["user", "assistant"] as const) {
      kept[`${speaker}Said`] += said[speaker];
      kept[`${speaker}Kept`] += this.lengthInPrompt[speaker];
    }
  }

  private sentencesIn(message: Message): Sentence[] {
    if (!this.sentences.has(message))
      this.sentences.set(message, message.synthetic ? this.quotedIn(message) : sentencesOf(message));
    return this.sentences.get(message)!;
  }

  /**
   * A summary may put a label such as `User: ` before a sentence, so the text after each possible label is a candidate
   * too.
   */
  private quotedIn(message: Message): Sentence[] {
    const parts = sentencesOf({ role: "user", content: textOf(message) });
    const candidates = parts.flatMap(({ text }) => [
      text,
      ...[...text.slice(0, LONGEST_LABEL).matchAll(/[\]:>] /g)].map(({ index }) => text.slice(index + 2)),
    ]);
    return candidates.flatMap((text): Sentence[] => [
      { speaker: "user", text },
      { speaker: "assistant", text },
    ]);
  }
}
