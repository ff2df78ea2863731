import type { Message } from "../contract/messages.js";
import { toPromptMessage } from "../helpers/normalize.js";
import type { Counter } from "../helpers/pricing.js";
import { Part, type Provenance } from "./part.js";
import type { RepairKind } from "./report.js";
import { sanitize } from "./sanitize.js";

export interface Prepared {
  /** Absent if the message has nothing to send. */
  part?: Part;
  /** What was wrong within the message. */
  repairs: readonly RepairKind[];
}

/** Makes a message into a part once, and not for every prompt. Each host has its own place to remember that. */
export abstract class PartCache {
  private readonly fillers = new Map<string, Part>();

  constructor(readonly counter: Counter) {}

  /** Gives the same answer each time for the same message. */
  abstract prepare(message: Message): Prepared;

  /** A user message that the guard adds to make a sequence valid. */
  filler(text: string): Part {
    let part = this.fillers.get(text);
    if (!part) {
      part = new Part({ role: "user", content: text, synthetic: { kind: "repair" } }, this.counter);
      this.fillers.set(text, part);
    }
    return part;
  }

  /** It freezes `given`. */
  protected convert(given: Message, provenance: Provenance): Prepared {
    const converted = toPromptMessage(given);
    const { message, repairs } = converted ? sanitize(converted) : { message: undefined, repairs: [] };
    return { part: message && new Part(message, this.counter, provenance), repairs };
  }
}
