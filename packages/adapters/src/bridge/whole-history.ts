import type { Prompt, Session } from "@ctxengine/core";
import { isNote } from "@ctxengine/plugin-sdk/internal";
import type { Message, PromptMessage } from "@ctxengine/plugin-sdk";
import { appendReply, type Held, type Ledger } from "./ledger.js";
import type { ListReader } from "./list-reader.js";
import { listsOf, memoryOf } from "./memory.js";

const SETTING = "setting/1";

/** For a caller that sends the whole conversation with each request. Its list alone picks the branch. */
export class WholeHistory implements Ledger {
  /** The list's last message, once it is stored. */
  private lastId: string | null | undefined;

  /** Where the conversation stood, if this is a call beside it. */
  private homeId: string | undefined;

  /** `setting` is a digest of the call's system prompt and tools. */
  constructor(
    private readonly list: ListReader,
    private readonly setting: string,
  ) {}

  async enter({ session, tree }: Held): Promise<void> {
    const { list, setting } = this;
    if (this.lastId !== undefined) return tree.checkOut(this.lastId, list);
    listsOf(session).set(session.id, await list.hash());

    const memory = memoryOf(session);
    if (list.isOpening || memory.setting === undefined)
      memory.setting = (await tree.note(SETTING)) as string | undefined;
    // A request that opens a conversation under another system prompt, such as for a title, is no edit of this one.
    const mayBeAside = list.isOpening && memory.setting !== undefined && memory.setting !== setting;
    if (mayBeAside) await tree.settled();
    const { tip } = tree;
    const { fromId, lastId } = await tree.sync(list);
    this.lastId = lastId;
    if (mayBeAside && tip !== null && fromId !== tip) this.homeId = tip;
    else if (memory.setting !== setting) await tree.setNote(SETTING, (memory.setting = setting));
  }

  isAsListed({ tree }: Held): boolean {
    return !tree.active().some(({ original }) => isNote(original));
  }

  arrange(_held: Held, messages: PromptMessage[]): PromptMessage[] {
    return messages;
  }

  async answer({ session, tree }: Held, reply: readonly Message[], prompt: Prompt): Promise<void> {
    const { lastId = null } = this;
    const { tip } = tree;
    // The session may have been deleted since.
    if (tip !== lastId && lastId !== null && !(await tree.holds(lastId))) return;
    const goesOn = tip === lastId || (await tree.follow(lastId, [])).id === tip;
    if (!goesOn) await tree.checkOut(lastId);
    await appendReply(session, reply, prompt);
    // A call that has overtaken this one keeps the current branch.
    if (!goesOn) await tree.checkOut(tip);
    else if (this.homeId) await tree.checkOut(this.homeId);
  }

  async leave(session: Session): Promise<void> {
    const { homeId, lastId } = this;
    if (!homeId) return;
    await session.exclusive(async (tree) => {
      if (tree.tip === lastId) await tree.checkOut(homeId);
    });
  }
}
