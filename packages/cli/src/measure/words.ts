import { type Message, passagesOf, textOf } from "@ctxengine/plugin-sdk";

/** In characters, summed over the prompts: what had been said before each, and how much of that it held. */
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

const flat = (text: string): string => text.replace(/\s+/g, " ").trim();

function sentencesOf(message: Message): Sentence[] {
  return passagesOf(message).flatMap(({ speaker, text }) =>
    speaker === "user" || speaker === "assistant"
      ? text
          .split(/(?<=[.!?])\s+|(?<=[。！？])|\n/)
          .flatMap((part) => (part.trim() ? { speaker, text: flat(part) } : []))
      : [],
  );
}

/** Counts the sentences of the user's and of the assistant's that each prompt holds word for word. */
export class WordsMeter {
  readonly kept: WordsKept = { userSaid: 0, userKept: 0, assistantSaid: 0, assistantKept: 0 };
  private readonly sentences = new WeakMap<Message, Sentence[]>();
  private readonly said = { user: 0, assistant: 0 };
  /** A sentence that is said again counts once. */
  private readonly known = { user: new Set<string>(), assistant: new Set<string>() };
  private next = 0;
  private before: readonly Message[] = [];
  /** The sentences of the last prompt, and their length. */
  private readonly held = { user: new Set<string>(), assistant: new Set<string>() };
  private heldLength = { user: 0, assistant: 0 };

  constructor(private readonly history: readonly Message[]) {}

  /** Takes the prompts in order, each with the place of the reply that followed it. */
  add(prompt: readonly Message[], reply: number): void {
    const { said, known, kept, held } = this;
    for (; this.next < reply; this.next++) {
      for (const { speaker, text } of sentencesOf(this.history[this.next]!)) {
        if (!known[speaker].has(text)) said[speaker] += text.length;
        known[speaker].add(text);
      }
    }
    const extendsLast = this.before.every((message, index) => message === prompt[index]);
    if (!extendsLast) {
      for (const sentences of Object.values(held)) sentences.clear();
      this.heldLength = { user: 0, assistant: 0 };
    }
    for (const message of prompt.slice(extendsLast ? this.before.length : 0)) {
      for (const { speaker, text } of this.heldBy(message)) {
        if (!known[speaker].has(text) || held[speaker].has(text)) continue;
        held[speaker].add(text);
        this.heldLength[speaker] += text.length;
      }
    }
    this.before = prompt;
    for (const speaker of ["user", "assistant"] as const) {
      kept[`${speaker}Said`] += said[speaker];
      kept[`${speaker}Kept`] += this.heldLength[speaker];
    }
  }

  private heldBy(message: Message): Sentence[] {
    if (!this.sentences.has(message))
      this.sentences.set(message, message.synthetic ? this.quotedIn(message) : sentencesOf(message));
    return this.sentences.get(message)!;
  }

  /** An engine's own text may put a label before a sentence, so each sentence's endings are looked up. */
  private quotedIn(message: Message): Sentence[] {
    const parts = sentencesOf({ role: "user", content: textOf(message) });
    const endings = parts.flatMap(({ text }) => [
      text,
      ...[...text.slice(0, LONGEST_LABEL).matchAll(/[\]:>] /g)].map(({ index }) => text.slice(index + 2)),
    ]);
    return endings.flatMap((text): Sentence[] => [
      { speaker: "user", text },
      { speaker: "assistant", text },
    ]);
  }
}
