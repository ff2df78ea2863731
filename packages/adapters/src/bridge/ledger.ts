import type { Session, StoredMessage } from "@ctxengine/core";
import type { Message } from "@ctxengine/plugin-sdk";
import { type Identity, identityOf, isEcho } from "./identity.js";

export interface Entry {
  id: string;
  place: number;
  identity: Identity;
  /** It was appended as pinned, beside the framework, whose list need not hold it. */
  pinned: boolean;
  /** The framework's latest spelling of it. */
  listed?: Message;
}

/** The session's current branch, as it was last seen. */
export interface KnownBranch {
  entries: Entry[];
  byId: Map<string, Entry>;
}

/** Matches a framework's list with the session's current branch, by place and by content. */
export class Ledger {
  private readonly branch: Entry[];
  private readonly byId: Map<string, Entry>;

  constructor(
    private readonly session: Session,
    known: KnownBranch,
  ) {
    this.branch = known.entries;
    this.byId = known.byId;
  }

  get length(): number {
    return this.branch.length;
  }

  get(id: string | undefined): Entry | undefined {
    return id === undefined ? undefined : this.byId.get(id);
  }

  isLast(id: string | null): boolean {
    return this.branch.at(-1)?.id === id;
  }

  /** Reads what others have written since. When nobody has, that is one message. */
  async catchUp(): Promise<void> {
    for (let limit = 1; ; limit *= 32) {
      const page = await this.session.history({
        branch: "current",
        ...(this.branch.length > 0 && { fromEnd: true, limit }),
      });
      const shared = page.findLastIndex((message) => this.byId.has(message.id));
      if (shared < 0 && this.branch.length > 0 && page.length === limit) continue;
      this.cut(this.placeAfter(page[shared]?.id) ?? 0);
      for (const message of page.slice(shared + 1)) this.add(message);
      return;
    }
  }

  /** Where the messages after this one start: 0 for `null`, and nowhere if it has left the branch. */
  placeAfter(id: string | null | undefined): number | undefined {
    if (id === null) return 0;
    const entry = this.get(id);
    return entry && entry.place + 1;
  }

  /** Where `messages` start if they go on from the branch, which may already end with some of them. */
  placeOfContinuation(messages: readonly Message[]): number {
    let start = Math.max(0, this.branch.length - messages.length);
    while (this.match(messages, start).end < this.branch.length) start++;
    return start;
  }

  /**
   * Makes the branch hold `messages` from `start` on, and returns the id of the last.
   * Where they part from it, the rest of it is left behind, as is a `surplus` after them unless it is kept.
   */
  async write(
    messages: readonly Message[],
    start: number,
    surplus: "leave" | "keep",
  ): Promise<string | null> {
    const { count, end } = this.match(messages, start);
    const added = messages.slice(count);
    const lastShared = this.branch[end - 1]?.id ?? null;
    if (added.length === 0 && surplus === "keep") return lastShared;

    if (end < this.branch.length) {
      await this.session.rewind(lastShared);
      this.cut(end);
    }
    if (added.length === 0) return lastShared;
    // Only a reply that we record ourselves is known to answer the session's last prompt.
    const ids = await this.session.append(added, { imported: surplus === "leave" });
    added.forEach((message, index) => this.add(message, ids[index]!, message));
    return ids.at(-1)!;
  }

  /** How many of `messages` the branch holds from `start` on, and where they end in it. */
  private match(messages: readonly Message[], start: number): { count: number; end: number } {
    let [count, end] = [0, start];
    for (; end < this.branch.length; end++) {
      const [entry, message] = [this.branch[end]!, messages[count]];
      if (message && (entry.listed === message || isEcho(entry.identity, identityOf(message)))) {
        entry.listed = message;
        count++;
      } else if (!entry.pinned) break;
    }
    return { count, end };
  }

  private add(message: Message, id = (message as StoredMessage).id, listed?: Message): void {
    const entry = {
      id,
      place: this.branch.length,
      identity: identityOf(message),
      pinned: !!message.pinned,
      listed,
    };
    this.branch.push(entry);
    this.byId.set(id, entry);
  }

  private cut(length: number): void {
    for (const entry of this.branch.splice(length)) this.byId.delete(entry.id);
  }
}
