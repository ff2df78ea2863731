import { randomUUID } from "node:crypto";
import { isUserRequest, type Message } from "@ctxengine/plugin-sdk";
import { isEcho, isNote, mapPaced } from "@ctxengine/plugin-sdk/internal";
import { checkOut, dropRanges } from "./branches.js";
import type { LogWriter } from "./log-writer.js";
import type { MessageList } from "./listed.js";
import { findWindow, follow, type Match, type EntryRef, type SlidingWindow } from "./match.js";

const FIRST_LOOKUP = 16;
/** A client that slides a window keeps fewer rounds than this before it. */
const FIXED_ROUNDS = 4;

/** The newest round of a list that is stored, or -1, and its last message. */
interface Anchor {
  round: number;
  last?: EntryRef;
}

/** Some of a list's messages, each with the id that it is stored under if it is new. */
interface MessagesWithIds {
  ids: string[];
  messages: Message[];
}

export async function findAnchor(
  { active, log, aliases }: LogWriter,
  ids: readonly string[],
): Promise<Anchor> {
  const round = ids.findLastIndex((id) => active.find(id) ?? aliases.has(id));
  const last = round < 0 ? undefined : (active.find(ids[round]!) ?? aliases.get(ids[round]!));
  const seq = last?.seq ?? 0;
  // A newer round can lie only before the last cut, or on a branch that was left.
  const mayHaveMore =
    seq < (active.checkpoint?.firstKeptSeq ?? 0) || active.abandoned.some(([, to]) => to >= seq);
  for (let end = ids.length, size = FIRST_LOOKUP; mayHaveMore && end > round + 1; end -= size, size *= 4) {
    const newest = (await log.find(ids.slice(Math.max(round + 1, end - size), end))).at(-1);
    if (newest) return { round: ids.indexOf(newest.id), last: newest };
  }
  return { round, last };
}

async function roundsFrom(list: MessageList, first: number): Promise<MessagesWithIds> {
  const listed: MessagesWithIds = { ids: [], messages: [] };
  await mapPaced(list.ids.slice(first), (id, index) =>
    list.round(first + index).forEach((message, offset, { length }) => {
      listed.ids.push(offset === length - 1 ? id : `${id}.${offset}`);
      listed.messages.push(message);
    }),
  );
  return listed;
}

/** Makes the branch that a sliding window goes on from the current one, less what has left the window. */
async function slide(writer: LogWriter, listed: readonly Message[]): Promise<SlidingWindow | undefined> {
  let window = await findWindow(writer, listed);
  if (!window || window.match.count === listed.length) return undefined;
  const { active } = writer;
  await checkOut(writer, window.match.last!.id);
  // Checking out an earlier message restores what was dropped after it.
  if (writer.active !== active) window = await findWindow(writer, listed);
  if (!window || !writer.active.endsWith(window.match.last!.id)) return undefined;
  await dropRanges(writer, window.dropped);
  return window;
}

/** Maps the ids of rounds that the client has shortened to the stored ones, so that the next list matches by id. */
function noteAliases(
  { aliases }: LogWriter,
  list: MessageList,
  { ids }: MessagesWithIds,
  final: Match,
): void {
  for (let match = final; match.previous; match = match.previous) {
    const id = match.count > match.previous.count && ids[match.count - 1]!;
    if (id && id !== match.last!.id && !id.includes(".")) aliases.set(id, match.last!);
  }
  if (aliases.size <= 2 * list.ids.length) return;
  const listed = new Set(list.ids);
  for (const id of aliases.keys()) if (!listed.has(id)) aliases.delete(id);
}

/** Makes the longest stored part of the list the current branch. */
async function checkOutStored(
  writer: LogWriter,
  list: MessageList,
  anchor: Anchor,
): Promise<[Match, MessagesWithIds]> {
  const { items } = writer.active;
  const first = list.round(0)[0];
  // Notes that were pinned to an empty branch stay at the start of whichever conversation comes next.
  if (items.length > 0 && items.every(({ message }) => isNote(message) && !isEcho(message, first)))
    anchor = { round: -1, last: items.at(-1) };

  const maySlide = items.length > 0 && anchor.round < Math.min(FIXED_ROUNDS, list.ids.length - 2);
  const whole = maySlide ? await roundsFrom(list, 0) : undefined;
  const window = whole && (await slide(writer, whole.messages));
  if (window?.dropped.length) return [window.match, whole!];

  const listed = await roundsFrom(list, anchor.round + 1);
  const match = await follow(writer, anchor.last, listed.messages);
  // `follow` does not cross a drop, so it misses a window that slid earlier and has only grown since.
  if (window && window.match.last!.id !== match.last?.id) return [window.match, whole];
  noteAliases(writer, list, listed, match);
  await checkOut(writer, match.last?.id ?? null);
  return [match, listed];
}

/** The list from its latest request on, with the round before that. */
export function lastTurnOf(list: MessageList): Message[] {
  const start = list.ids.findLastIndex((_, index) => list.round(index).some(isUserRequest));
  return list.ids.flatMap((_, index) => (index >= start - 1 ? list.round(index) : []));
}

/** Checks out the longest stored part of the list. Returns its last message, and the rest with the ids to store them under. */
export async function checkOutList(
  writer: LogWriter,
  list: MessageList,
  anchor: Anchor,
): Promise<{ fromId: string | null; unstored: { id: string; message: Message }[] }> {
  const [match, { ids, messages }] = await checkOutStored(writer, list, anchor);
  const unstored = messages.slice(match.count).map((message, index) => {
    const id = ids[match.count + index]!;
    // Another branch holds that id.
    const isTaken = anchor.round >= 0 && list.ids.lastIndexOf(id.split(".")[0]!, anchor.round) >= 0;
    return { id: isTaken ? randomUUID() : id, message };
  });
  return { fromId: match.last?.id ?? null, unstored };
}
