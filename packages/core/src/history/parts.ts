import type { AgentMessage, Message } from "@ctxengine/plugin-sdk";
import { mapPaced, PartCache, type Prepared } from "@ctxengine/plugin-sdk/internal";
import { parseMessage } from "../frozen.js";
import { countByDefault } from "../tokens/counter.js";
import { longTextsOf, withTextsCounted } from "../tokens/long-texts.js";
import { hasFile, measureFiles } from "../tokens/media.js";
import { memoOf, setMemo, sourceOf, viewOf } from "./view.js";

/** The guard's parts, and so each message's token count, kept on the message itself for as long as it lives. */
export class Parts extends PartCache {
  private readonly adopted = new WeakMap<object, AgentMessage>();
  private readonly measured = new WeakSet<Message>();

  /** The message itself if the host made it, else a checked copy that its maker can no longer change. */
  adopt(message: unknown, name: string, index?: number): AgentMessage {
    if (sourceOf(message)) return message as AgentMessage;
    let view = this.adopted.get(message as object);
    if (!view) {
      view = viewOf({ message: parseMessage(message, index === undefined ? name : `${name}[${index}]`) }, 0);
      if (Object.isFrozen(message)) this.adopted.set(message as object, view);
    }
    return view;
  }

  prepare(message: Message): Prepared {
    return this.known(message) ?? this.prepareView(this.adopt(message, "message"));
  }

  /** Prices the files of these messages by what is in them. */
  async measure(messages: readonly Message[]): Promise<void> {
    for (const message of messages) {
      if (!hasFile(message) || this.measured.has(message)) continue;
      await measureFiles(message, this.counter.countText);
      this.known(message)?.part?.recount();
      this.measured.add(message);
    }
  }

  /** Counts the newest messages that are not counted yet, up to `enough` tokens, without holding the event loop. */
  async countAhead(messages: readonly Message[], enough: number): Promise<void> {
    const uncounted = messages.filter((message) => !this.known(message));
    // A prompt clips such a message, so it may reach past any number of them.
    for (const message of this.counter.countText === countByDefault ? uncounted : []) {
      const texts = longTextsOf(message);
      if (texts.length > 0) await withTextsCounted(texts, () => this.tokensOf(message));
    }
    let tokens = 0;
    await mapPaced(uncounted.reverse(), (message) => tokens > enough || (tokens += this.tokensOf(message)));
  }

  tokensOf(message: Message): number {
    return this.prepare(message).part?.tokens ?? 0;
  }

  /** What a message costs in a prompt. One of the host's own is counted once, for engine and guard alike. */
  readonly countMessage = (message: Message): number =>
    sourceOf(message) ? this.tokensOf(message) : this.counter.countMessage(message);

  private known(message: Message): Prepared | undefined {
    return memoOf(message, this) as Prepared | undefined;
  }

  private prepareView(view: AgentMessage): Prepared {
    let prepared = this.known(view);
    if (!prepared) {
      const { message, seq, promptHash } = sourceOf(view)!;
      prepared = this.convert(message, { seq, promptHash, pinned: view.pinned });
      setMemo(view, this, prepared);
    }
    return prepared;
  }
}
