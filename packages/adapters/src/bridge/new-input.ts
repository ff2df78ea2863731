import type { Prompt, Session, StoredMessage } from "@ctxengine/core";
import { type Message, type PromptMessage, toolCallsOf } from "@ctxengine/plugin-sdk";
import { isEcho } from "@ctxengine/plugin-sdk/internal";
import { appendReply, type LockedSession, type HistorySync } from "./history-sync.js";
import { sessionCacheOf } from "./session-cache.js";

/** How many messages of other runs may be stored between those of this run. */
const MAX_INTERLEAVED = 64;

/** Matches the leading `messages` with `tail`, given that the one at `pivot` is at `position`. Returns their positions. */
function positionsAround(
  tail: readonly Message[],
  messages: readonly Message[],
  pivot: number,
  position: number,
): number[] | undefined {
  const positions = [position];
  for (let index = pivot - 1; index >= 0; index--) {
    while (--position >= 0 && !isEcho(tail[position]!, messages[index]));
    if (position < 0) return undefined;
    positions.push(position);
  }
  positions.reverse();
  for (position = positions.at(-1)! + 1; position < tail.length; position++) {
    const [stored, next] = [tail[position]!, messages[positions.length]];
    if (isEcho(stored, next)) positions.push(position);
  }
  return positions;
}

/** The positions in `tail` of the leading `messages` that are stored already. */
function storedPositions(
  tail: readonly StoredMessage[],
  messages: readonly Message[],
  unanswered: ReadonlySet<string>,
): number[] {
  // A run's later steps are known by a tool call's id, whatever other runs have stored meanwhile.
  const step = messages.findLastIndex((message) => toolCallsOf(message).length > 0);
  const lastCall = tail.findLastIndex((stored) => isEcho(stored, messages[step]));
  const failed = tail.findLastIndex((stored) => unanswered.has(stored.id) && isEcho(stored, messages.at(-1)));
  const positions =
    (lastCall >= 0 && positionsAround(tail, messages, step, lastCall)) ||
    (failed >= 0 && positionsAround(tail, messages, messages.length - 1, failed));
  if (positions) return positions;

  // A match at the very end of the branch is a retry. An earlier match is the user repeating a message.
  for (let start = Math.max(0, tail.length - messages.length); ; start++) {
    const end = tail.slice(start);
    if (end.every((stored, index) => isEcho(stored, messages[index])))
      return end.map((_, index) => start + index);
  }
}

/** For a caller that sends only its run's messages. The session is the one copy, and all runs append to one branch. */
export class NewInput implements HistorySync {
  /** The run's messages, by the ids that they are stored under. */
  private entries: Map<string | undefined, Message> | undefined;
  private lastId: string | undefined;
  /** Another call had stored the whole request. */
  private isRepeat = false;

  constructor(
    private readonly messages: readonly Message[],
    private readonly unanswered: Set<string>,
  ) {}

  async storeRequest({ session, tree }: LockedSession): Promise<void> {
    this.entries ??= await this.store(session);
    for (const [id, listed] of this.entries) tree.show(id!, listed);
  }

  private async store(session: Session): Promise<Map<string, Message>> {
    const { messages, unanswered } = this;
    const limit = messages.length + MAX_INTERLEAVED;
    const tail = await session.history({ branch: "current", fromEnd: true, limit });
    const known = storedPositions(tail, messages, unanswered).map((position) => tail[position]!);
    const rest = messages.slice(known.length);
    const ids = known.map(({ id }) => id);
    if (rest.length > 0) ids.push(...(await session.append(rest, { imported: true })));
    this.lastId = ids.at(-1);
    this.isRepeat = rest.length === 0 && !unanswered.has(this.lastId!);
    // If the same text is sent again after this call, that is a new message and not a retry.
    unanswered.delete(this.lastId!);
    return new Map(messages.map((listed, index) => [ids[index]!, listed]));
  }

  isAsListed(): boolean {
    return false;
  }

  /** What other runs stored during this one goes before it, so that the model answers this one's request. */
  arrange({ tree }: LockedSession, messages: PromptMessage[]): PromptMessage[] {
    const entries = this.entries!;
    const active = tree.active().map(({ id }) => id);
    const start = active.findIndex((id) => entries.has(id));
    const others = new Set(active.slice(start).filter((id) => start >= 0 && !entries.has(id)));
    const first = messages.findIndex(({ id }) => entries.has(id));
    const [before, own, foreign] = [messages.slice(0, Math.max(0, first)), [], []] as PromptMessage[][];
    let run = own!;
    for (const message of messages.slice(before!.length)) {
      // A result stays with its call, and text that the engine added with the message before it.
      if (message.role !== "toolResult" && message.id !== undefined)
        run = others.has(message.id) ? foreign! : own!;
      run.push(message);
    }
    return [...before!, ...foreign!, ...own!];
  }

  async storeReply(
    { session, tree }: LockedSession,
    reply: readonly Message[],
    prompt: Prompt,
  ): Promise<void> {
    const { lastId } = this;
    if (lastId !== undefined && tree.tip !== lastId) {
      if (!(await tree.holds(lastId))) return;
      if (this.isRepeat && (await tree.follow(lastId, reply.slice(0, 1))).count > 0) return;
    }
    await appendReply(session, reply, prompt);
  }

  async endWithoutReply(): Promise<void> {
    if (this.lastId !== undefined) this.unanswered.add(this.lastId);
  }
}

/** Stores those of a run's messages that no model call has carried. */
export function recordRun(session: Session, messages: readonly Message[]): Promise<void> {
  return session.exclusive((tree) =>
    new NewInput(messages, sessionCacheOf(session).unanswered).storeRequest({ session, tree }),
  );
}
