import type { Prompt, Session, StoredMessage } from "@ctxengine/core";
import { type Message, type PromptMessage, toolCallsOf } from "@ctxengine/plugin-sdk";
import { isEcho } from "@ctxengine/plugin-sdk/internal";
import { appendReply, type Held, type Ledger } from "./ledger.js";
import { memoryOf } from "./memory.js";

/** How many messages of other runs may have come between those of one. */
const OVERLAP = 64;

/** The places in `tail` of the first of `messages`, in order, with the one at `pivot` standing at `place`. */
function placesAround(
  tail: readonly Message[],
  messages: readonly Message[],
  pivot: number,
  place: number,
): number[] | undefined {
  const places = [place];
  for (let index = pivot - 1; index >= 0; index--) {
    while (--place >= 0 && !isEcho(tail[place]!, messages[index]));
    if (place < 0) return undefined;
    places.push(place);
  }
  places.reverse();
  for (place = places.at(-1)! + 1; place < tail.length; place++) {
    const [stored, next] = [tail[place]!, messages[places.length]];
    if (isEcho(stored, next)) places.push(place);
  }
  return places;
}

/** The places in `tail` of those first `messages` that it holds already. */
function placesOf(
  tail: readonly StoredMessage[],
  messages: readonly Message[],
  unanswered: ReadonlySet<string>,
): number[] {
  // A run's later steps are known by a tool call's id, whatever other runs have stored meanwhile.
  const step = messages.findLastIndex((message) => toolCallsOf(message).length > 0);
  const lastCall = tail.findLastIndex((stored) => isEcho(stored, messages[step]));
  const failed = tail.findLastIndex((stored) => unanswered.has(stored.id) && isEcho(stored, messages.at(-1)));
  const places =
    (lastCall >= 0 && placesAround(tail, messages, step, lastCall)) ||
    (failed >= 0 && placesAround(tail, messages, messages.length - 1, failed));
  if (places) return places;

  // Text that the branch ends with is sent again. Further back, it is said again.
  for (let start = Math.max(0, tail.length - messages.length); ; start++) {
    const end = tail.slice(start);
    if (end.every((stored, index) => isEcho(stored, messages[index])))
      return end.map((_, index) => start + index);
  }
}

/** For a caller that sends only its run's messages. The session is the one copy, and all runs go on its one line. */
export class NewInput implements Ledger {
  /** The run's messages, by the ids that they are stored under. */
  private entries: Map<string | undefined, Message> | undefined;
  private lastId: string | undefined;
  /** Another call had stored the whole request. */
  private isRepeat = false;

  constructor(
    private readonly messages: readonly Message[],
    private readonly unanswered: Set<string>,
  ) {}

  async enter({ session, tree }: Held): Promise<void> {
    this.entries ??= await this.store(session);
    for (const [id, listed] of this.entries) tree.show(id!, listed);
  }

  private async store(session: Session): Promise<Map<string, Message>> {
    const { messages, unanswered } = this;
    const limit = messages.length + OVERLAP;
    const tail = await session.history({ branch: "current", fromEnd: true, limit });
    const known = placesOf(tail, messages, unanswered).map((place) => tail[place]!);
    const rest = messages.slice(known.length);
    const ids = known.map(({ id }) => id);
    if (rest.length > 0) ids.push(...(await session.append(rest, { imported: true })));
    this.lastId = ids.at(-1);
    this.isRepeat = rest.length === 0 && !unanswered.has(this.lastId!);
    // Once the conversation has gone on and this text is said anew, it is no retry.
    unanswered.delete(this.lastId!);
    return new Map(messages.map((listed, index) => [ids[index]!, listed]));
  }

  isAsListed(): boolean {
    return false;
  }

  /** What other runs stored during this one goes before it, so that the model answers this one's request. */
  arrange({ tree }: Held, messages: PromptMessage[]): PromptMessage[] {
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

  async answer({ session, tree }: Held, reply: readonly Message[], prompt: Prompt): Promise<void> {
    const { lastId } = this;
    if (lastId !== undefined && tree.tip !== lastId) {
      if (!(await tree.holds(lastId))) return;
      if (this.isRepeat && (await tree.follow(lastId, reply.slice(0, 1))).count > 0) return;
    }
    await appendReply(session, reply, prompt);
  }

  async leave(): Promise<void> {
    if (this.lastId !== undefined) this.unanswered.add(this.lastId);
  }
}

/** Stores those of a run's messages that no model call has carried. */
export function recordRun(session: Session, messages: readonly Message[]): Promise<void> {
  return session.exclusive((tree) =>
    new NewInput(messages, memoryOf(session).unanswered).enter({ session, tree }),
  );
}
