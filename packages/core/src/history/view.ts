import type { AgentMessage, Message } from "@ctxengine/plugin-sdk";
import { toAgentMessage } from "@ctxengine/plugin-sdk/internal";

/** What stands behind a message that the host handed to an engine. */
export interface Source {
  /** As the caller gave it, or as it was rewritten. */
  message: Message;
  seq?: number;
  promptHash?: string;
  rewriteSeq?: number;
  /** The caller now lists it with less than the log holds, as a blanked result or a reply without its reasoning. */
  differs?: boolean;
  /** What the log holds, where the engine's `rewrite` has changed `message`. */
  original?: Message;
}

/** The engine's `rewrite`, bound to a session. It gives back the same object for a message that it leaves alone. */
export type Rewriter = (message: Message, timestamp: number) => Message;

/** Every message from the log or the caller goes through this before it becomes a view. */
export function rewritten(source: Source, timestamp: number, rewriter: Rewriter | undefined): Source {
  const message = rewriter?.(source.message, timestamp) ?? source.message;
  return message === source.message ? source : { ...source, message, original: source.message };
}

/** Its subclass adds private fields to the given object, and not to a new one. */
// oxlint-disable-next-line typescript/no-extraneous-class
class Given {
  constructor(object: object) {
    return object;
  }
}

/**
 * Fields of a view that no engine can see, copy or forge. Each prompt reads them several times for
 * every message, and a WeakMap would add a tenth to the cost of a turn.
 */
class Hidden extends Given {
  readonly #source: Source;
  #owner: object | undefined;
  #memo: unknown;

  constructor(view: object, source: Source) {
    super(view);
    this.#source = source;
  }

  static #is(view: unknown): view is Hidden {
    return typeof view === "object" && view !== null && #source in view;
  }

  static sourceOf(this: void, view: unknown): Source | undefined {
    return Hidden.#is(view) ? view.#source : undefined;
  }

  /** What `owner` last noted on this message, if it is a view. */
  static memoOf(this: void, view: unknown, owner: object): unknown {
    return Hidden.#is(view) && view.#owner === owner ? view.#memo : undefined;
  }

  static setMemo(this: void, view: object, owner: object, memo: unknown): void {
    (view as Hidden).#owner = owner;
    (view as Hidden).#memo = memo;
  }
}

export const { sourceOf, memoOf, setMemo } = Hidden;

/** The frozen, filled-in form of a message that engines get. */
export function viewOf(source: Source, timestamp: number, pinned = source.message.pinned): AgentMessage {
  const view = toAgentMessage(source.message, timestamp);
  if (pinned !== view.pinned && (pinned || view.pinned)) view.pinned = pinned;
  return Object.freeze(new Hidden(view, source)) as object as AgentMessage;
}
