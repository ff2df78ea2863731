import { textOf, type Message } from "@ctxengine/plugin-sdk";
import { linesIn, mentionIndexOf } from "../measure/references.js";

/** What a digest or a diff puts before a line that it quotes. */
const QUOTE_PREFIX = /^(?:\+|[-*>] |\[[^\]]{1,60}\] )/;

export interface Quotes {
  /** The history indexes of the messages that are quoted. */
  sources: number[];
  /** How much of the text is quoted, from 0 to 1. */
  share: number;
}

/** Finds the lines that an engine's own text repeats from messages before the cut, whatever the engine. */
export class QuoteFinder {
  private readonly found = new WeakMap<Message, Quotes>();

  readonly mentions: ReturnType<typeof mentionIndexOf>;

  constructor(history: readonly Message[]) {
    this.mentions = mentionIndexOf(history);
  }

  quotesIn(message: Message, cut: number): Quotes {
    if (!this.found.has(message)) {
      const { mentions } = this;
      const text = textOf(message);
      const sources = new Set<number>();
      let characters = 0;
      // A line that is only a name or a path mentions something, and quotes nothing.
      for (const line of linesIn(text).filter((each) => /\s/.test(each.replace(QUOTE_PREFIX, "")))) {
        const source =
          mentions.latest(line, cut) ?? mentions.latest(line.replace(QUOTE_PREFIX, "").trim(), cut);
        if (source === undefined) continue;
        sources.add(source);
        characters += line.length;
      }
      this.found.set(message, { sources: [...sources], share: characters / (text.length || 1) });
    }
    return this.found.get(message)!;
  }
}
