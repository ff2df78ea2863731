import { randomUUID } from "node:crypto";
import { isUserRequest, type Message } from "@ctxengine/plugin-sdk";
import { isEcho, isNote, mapPaced } from "@ctxengine/plugin-sdk/internal";
import { checkOut, dropRanges } from "../history/branches.js";
import { admitListed } from "../history/edits.js";
import type { Journal } from "../history/journal.js";
import type { MessageList } from "../history/listed.js";
import { findWindow, follow, type Match, type Place, type SlidingWindow } from "../history/match.js";
import type { SessionRuntime } from "./runtime.js";

const FIRST_LOOKUP = 16;
/** A client that slides a window keeps fewer rounds than this before it. */
const FIXED_ROUNDS = 4;

/** The newest round of a list that is stored, or -1, and its last message. */
interface Anchor {
  round: number;
  place?: Place;
}

/** Some of a list's messages, each with the id that it is stored under if it is new. */
interface Named {
  ids: string[];
  messages: Message[];
}

export interface Synced {
  /** The stored message that the list went on from. */
  fromId: string | null;
  /** The list's last message. */
  lastId: string | null;
}

async function findAnchor({ active, log, aliases }: Journal, ids: readonly string[]): Promise<Anchor> {
  const round = ids.findLastIndex((id) => active.find(id) ?? aliases.has(id));
  const place = round < 0 ? undefined : (active.find(ids[round]!) ?? aliases.get(ids[round]!));
  const seq = place?.seq ?? 0;
  // A newer round can lie only before the last cut, or on a branch that was left.
  const mayHaveMore =
    seq < (active.checkpoint?.firstKeptSeq ?? 0) || active.abandoned.some(([, to]) => to >= seq);
  for (let end = ids.length, size = FIRST_LOOKUP; mayHaveMore && end > round + 1; end -= size, size *= 4) {
    const newest = (await log.find(ids.slice(Math.max(round + 1, end - size), end))).at(-1);
    if (newest) return { round: ids.indexOf(newest.id), place: newest };
  }
  return { round, place };
}

async function roundsFrom(list: MessageList, first: number): Promise<Named> {
  const named: Named = { ids: [], messages: [] };
  await mapPaced(list.ids.slice(first), (id, index) =>
    list.round(first + index).forEach((message, offset, { length }) => {
      named.ids.push(offset === length - 1 ? id : `${id}.${offset}`);
      named.messages.push(message);
    }),
  );
  return named;
}

/** Makes the branch that a sliding window goes on from the current one, less what has left the window. */
async function slide(journal: Journal, listed: readonly Message[]): Promise<SlidingWindow | undefined> {
  let window = await findWindow(journal, listed);
  if (!window || window.match.count === listed.length) return undefined;
  const { active } = journal;
  await checkOut(journal, window.match.place!.id);
  // Going back brings back what was dropped since.
  if (journal.active !== active) window = await findWindow(journal, listed);
  if (!window || !journal.active.endsWith(window.match.place!.id)) return undefined;
  await dropRanges(journal, window.dropped);
  return window;
}

/** So that the next list, which has the same results blanked, need not be followed through them again. */
function noteAliases({ aliases }: Journal, list: MessageList, { ids }: Named, last: Match): void {
  for (let match = last; match.previous; match = match.previous) {
    const id = match.count > match.previous.count && ids[match.count - 1]!;
    if (id && id !== match.place!.id && !id.includes(".")) aliases.set(id, match.place!);
  }
  if (aliases.size <= 2 * list.ids.length) return;
  const listed = new Set(list.ids);
  for (const id of aliases.keys()) if (!listed.has(id)) aliases.delete(id);
}

/** Makes the longest stored part of the list the current branch. Inside the session's `steps`. */
async function goToStored(journal: Journal, list: MessageList, anchor: Anchor): Promise<[Match, Named]> {
  const { items } = journal.active;
  const first = list.round(0)[0];
  // Notes that were pinned to an empty branch open whichever conversation comes next.
  if (items.length > 0 && items.every(({ message }) => isNote(message) && !isEcho(message, first)))
    anchor = { round: -1, place: items.at(-1) };

  const maySlide = items.length > 0 && anchor.round < Math.min(FIXED_ROUNDS, list.ids.length - 2);
  const whole = maySlide ? await roundsFrom(list, 0) : undefined;
  const window = whole && (await slide(journal, whole.messages));
  if (window?.dropped.length) return [window.match, whole!];

  const named = await roundsFrom(list, anchor.round + 1);
  const match = await follow(journal, anchor.place, named.messages);
  // A window that has not moved since it last did lies beyond the walk.
  if (window && window.match.place!.id !== match.place?.id) return [window.match, whole];
  noteAliases(journal, list, named, match);
  await checkOut(journal, match.place?.id ?? null);
  return [match, named];
}

/** The list from its latest request on, with the round before that. */
function lastTurnOf(list: MessageList): Message[] {
  const start = list.ids.findLastIndex((_, index) => list.round(index).some(isUserRequest));
  return list.ids.flatMap((_, index) => (index >= start - 1 ? list.round(index) : []));
}

/** Makes the list's conversation the current branch, and stores what is new in it. */
export async function syncList(runtime: SessionRuntime, list: MessageList): Promise<Synced> {
  const { journal, generation } = runtime.state;
  if (generation.followsInterruption) generation.admit(lastTurnOf(list));
  const anchor = await findAnchor(journal, list.ids);
  const [match, { ids, messages }] = await runtime.edit(() => goToStored(journal, list, anchor));
  const fromId = match.place?.id ?? null;
  // What engines keep in memory may come from messages that a sliding window has just dropped.
  if (!journal.active.endsWith(fromId)) runtime.state.caches.clear();
  const fresh = messages.slice(match.count).map((message, index) => {
    const id = ids[match.count + index]!;
    // Another branch holds that id.
    const isTaken = anchor.round >= 0 && list.ids.lastIndexOf(id.split(".")[0]!, anchor.round) >= 0;
    return { ...message, id: isTaken ? randomUUID() : id };
  });
  if (fresh.length > 0) await runtime.append(admitListed(fresh), { imported: true });
  // These are the list's own messages already, and need not be compared with it.
  fresh.forEach(({ id }, index) => {
    const item = journal.active.find(id);
    if (item) item.listed = messages[match.count + index];
  });
  return { fromId, lastId: fresh.at(-1)?.id ?? fromId };
}
