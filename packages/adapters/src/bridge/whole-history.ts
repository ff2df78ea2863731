import type { Prompt, Session } from "@ctxengine/core";
import { isNote } from "@ctxengine/plugin-sdk/internal";
import type { Message, PromptMessage } from "@ctxengine/plugin-sdk";
import { appendReply, type LockedSession, type HistorySync } from "./history-sync.js";
import type { ListReader } from "./list-reader.js";
import { listCacheOf, sessionCacheOf } from "./session-cache.js";

const SETUP_HASH_KEY = "setting/1";

/** For a caller that sends the whole conversation with each request. Its list alone picks the branch. */
export class WholeHistory implements HistorySync {
  /** The list's last message, once it is stored. */
  private lastId: string | null | undefined;

  /** For a side call, such as for a title: the main conversation's last message, to return to. */
  private mainTipId: string | undefined;

  /** `setupHash` is a hash of the system prompt's start, without digits, and of whether there are tools. */
  constructor(
    private readonly list: ListReader,
    private readonly setupHash: string,
  ) {}

  async storeRequest({ session, tree }: LockedSession): Promise<void> {
    const { list, setupHash } = this;
    if (this.lastId !== undefined) return tree.checkOut(this.lastId, list);
    listCacheOf(session).set(session.id, await list.hash());

    const cache = sessionCacheOf(session);
    if (list.isOpening || cache.setupHash === undefined)
      cache.setupHash = (await tree.getMetadata(SETUP_HASH_KEY)) as string | undefined;
    // A request that opens a conversation under another system prompt, such as for a title, is no edit of this one.
    const mayBeSideCall = list.isOpening && cache.setupHash !== undefined && cache.setupHash !== setupHash;
    if (mayBeSideCall) await tree.settled();
    const { tip } = tree;
    const { fromId, lastId } = await tree.sync(list);
    this.lastId = lastId;
    if (mayBeSideCall && tip !== null && fromId !== tip) this.mainTipId = tip;
    else if (cache.setupHash !== setupHash)
      await tree.setMetadata(SETUP_HASH_KEY, (cache.setupHash = setupHash));
  }

  isAsListed({ tree }: LockedSession): boolean {
    return !tree.active().some(({ original }) => isNote(original));
  }

  arrange(_locked: LockedSession, messages: PromptMessage[]): PromptMessage[] {
    return messages;
  }

  async storeReply(
    { session, tree }: LockedSession,
    reply: readonly Message[],
    prompt: Prompt,
  ): Promise<void> {
    const { lastId = null } = this;
    const { tip } = tree;
    // The session may have been deleted since.
    if (tip !== lastId && lastId !== null && !(await tree.holds(lastId))) return;
    const isStillCurrent = tip === lastId || (await tree.follow(lastId, [])).id === tip;
    if (!isStillCurrent) await tree.checkOut(lastId);
    await appendReply(session, reply, prompt);
    // A call that has overtaken this one keeps the current branch.
    if (!isStillCurrent) await tree.checkOut(tip);
    else if (this.mainTipId) await tree.checkOut(this.mainTipId);
  }

  async endWithoutReply(session: Session): Promise<void> {
    const { mainTipId, lastId } = this;
    if (!mainTipId) return;
    await session.exclusive(async (tree) => {
      if (tree.tip === lastId) await tree.checkOut(mainTipId);
    });
  }
}
