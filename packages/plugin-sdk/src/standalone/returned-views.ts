import type { Message } from "../contract/messages.js";
import { isSameMessage } from "./recognize.js";

interface View {
  shown: readonly Message[];
  history: readonly Message[];
}

function startsWith(messages: readonly Message[], start: readonly Message[]): boolean {
  return (
    start.length <= messages.length && start.every((first, index) => isSameMessage(first, messages[index]!))
  );
}

/** OpenClaw feeds a turn's first view back as the history of its later calls. This recovers the real history. */
export class ReturnedViews {
  #first: View | undefined;
  #latest: View | undefined;

  /** The history that `given` stands for: `given` itself, unless it opens with a view of ours. */
  restore(given: readonly Message[]): readonly Message[] {
    const view = [this.#latest, this.#first].find((known) => known && startsWith(given, known.shown));
    return view ? [...view.history, ...given.slice(view.shown.length)] : given;
  }

  forget(): void {
    this.#first = this.#latest = undefined;
  }

  remember(view: View, { wasRestored }: { wasRestored: boolean }): void {
    // A view that is only the history's start could not be told from the history.
    this.#latest = startsWith(view.history, view.shown)
      ? undefined
      : { shown: [...view.shown], history: [...view.history] };
    if (!wasRestored) this.#first = this.#latest;
  }
}
