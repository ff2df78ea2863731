import type { AgentMessage } from "@ctxengine/plugin-sdk";
import { impliedBy, namesIn } from "../memory/names.js";
import { namesOf, wordsOf } from "../memory/rounds.js";
import { bareLine } from "../text.js";

/** The lines and names that a prompt already holds, and that need not be shown again. */
export class PromptContents {
  readonly #pieces = new Set<string>();
  /** The names whose shorter spellings are there too. */
  readonly #expanded = new Set<string>();

  constructor(private readonly earlier?: PromptContents) {}

  addMessages(messages: readonly AgentMessage[]): void {
    for (const message of messages) this.add(wordsOf(message), namesOf(message));
  }

  add(text: string, names?: Iterable<string>): void {
    for (const line of text.split("\n")) this.#pieces.add(line.trim()).add(bareLine(line));
    this.addNames(text, names);
  }

  /** For a text whose lines are no file's as it stands now. */
  addNames(text: string, names: Iterable<string> = namesIn(text)): void {
    for (const name of names) {
      if (this.#expanded.has(name)) continue;
      this.#expanded.add(name);
      this.#pieces.add(name);
      for (const implied of impliedBy(name)) this.#pieces.add(implied);
    }
  }

  /** A name, or a line without its indentation. */
  has(piece: string): boolean {
    return this.#pieces.has(piece) || Boolean(this.earlier?.has(piece));
  }
}
