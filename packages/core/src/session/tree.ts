import type { Message } from "@ctxengine/plugin-sdk";
import { checkOut, entryRefOf } from "../history/branches.js";
import { parseUnstored } from "../history/edits.js";
import { type MessageList, useListedForms, useListedForm } from "../history/listed.js";
import { follow } from "../history/match.js";
import type { StoredMessage } from "../history/read.js";
import { checkOutList, findAnchor, lastTurnOf } from "../history/sync.js";
import type { SessionRuntime } from "./runtime.js";

const METADATA_PREFIX = "adapter/";

/** A message that prompts are made from. */
export interface ActiveMessage {
  id: string;
  /** Undefined once an engine has rewritten it. */
  original: StoredMessage | undefined;
  /** It lies before the last compaction's cut. */
  carried: boolean;
  pinned: boolean;
}

interface SyncResult {
  /** The stored message that the list went on from. */
  fromId: string | null;
  /** The list's last message. */
  lastId: string | null;
}

/** A session's messages as a tree, for an adapter that is handed whole conversations and must find each one's branch. */
export class HistoryTree {
  constructor(private readonly runtime: SessionRuntime) {}

  /** The id of the current branch's last message. */
  get tip(): string | null {
    return this.runtime.state.writer.active.items.at(-1)?.id ?? null;
  }

  /** The current branch from the last compaction on, after what that compaction carried over. */
  active(): ActiveMessage[] {
    const { items, checkpoint } = this.runtime.state.writer.active;
    return items.map(({ id, seq, message, rewriteSeq, view }) => ({
      id,
      pinned: view.pinned === true,
      carried: seq < (checkpoint?.firstKeptSeq ?? 0),
      original: rewriteSeq === undefined ? (message as StoredMessage) : undefined,
    }));
  }

  /**
   * Makes the caller's list the current branch, and stores what is new in it. Prompts are then made of the
   * list's own messages: the log gives only the cut, the pins and what was derived.
   */
  async sync(list: MessageList): Promise<SyncResult> {
    const { runtime } = this;
    const { writer, generation, caches } = runtime.state;
    if (generation.followsInterruption) generation.throwIfInterrupted(lastTurnOf(list));
    const anchor = await findAnchor(writer, list.ids);
    const { fromId, unstored } = await runtime.edit(() => checkOutList(writer, list, anchor));
    // What engines keep in memory may come from messages that a sliding window has just dropped.
    if (!writer.active.endsWith(fromId)) caches.clear();
    const batch = unstored.map(({ id, message }) => ({ ...message, id }));
    if (batch.length > 0) await runtime.append(parseUnstored(batch), { imported: true });
    // These are the list's own messages already, and need not be compared with it.
    for (const { id, message } of unstored) {
      const item = writer.active.find(id);
      if (item) item.listed = message;
    }
    const lastId = unstored.at(-1)?.id ?? fromId;
    await this.checkOut(lastId, list);
    return { fromId, lastId };
  }

  /** Has prompts hold this form of an active message, for a caller that lists only some. */
  show(id: string, listed: Message): void {
    useListedForm(this.runtime.state.writer.active, id, listed);
  }

  /** Whether the session holds this message, on any branch. */
  async holds(id: string): Promise<boolean> {
    const { active, log } = this.runtime.state.writer;
    return active.find(id) !== undefined || (await log.find([id])).length > 0;
  }

  /** The last stored message that `messages` lead to from this one, on any branch, and how many of them do. */
  async follow(
    id: string | null,
    messages: readonly Message[],
  ): Promise<{ id: string | null; count: number }> {
    const { writer } = this.runtime.state;
    const { last, count } = await follow(writer, await entryRefOf(writer, id), messages);
    return { id: last?.id ?? null, count };
  }

  /** Goes on from this message, on any branch, with the summary that it had. `list` is one that was synced to it. */
  async checkOut(id: string | null, list?: MessageList): Promise<void> {
    const { runtime } = this;
    const { writer } = runtime.state;
    if (!writer.active.endsWith(id)) await runtime.edit(() => checkOut(writer, id));
    writer.onLoad = list && ((active) => active.endsWith(id) && useListedForms(active, list));
    writer.onLoad?.(writer.active);
  }

  /** Resolves once background work has ended. A summary that is half made when its branch is left is lost. */
  async settled(): Promise<void> {
    await this.runtime.maintenance.draining;
  }

  /** A JSON value that is stored and deleted with the session. */
  getMetadata(name: string): Promise<unknown> {
    return this.runtime.state.writer.log.state.get(METADATA_PREFIX + name);
  }

  async setMetadata(name: string, value: unknown): Promise<void> {
    await this.runtime.state.writer.writeState([{ key: METADATA_PREFIX + name, value }]);
  }
}
