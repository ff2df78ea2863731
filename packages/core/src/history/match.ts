import type { Message } from "@ctxengine/plugin-sdk";
import { isEcho, isNote, isShortened } from "@ctxengine/plugin-sdk/internal";
import type { MessageEntry, SeqRange } from "../store/entries.js";
import type { LogWriter } from "./log-writer.js";
import { readBranch } from "./read.js";

const PAGE = 64;
/** The search gives up on a branch after this many entries that do not match. */
const MAX_UNMATCHED_ENTRIES = 128;
/** A sliding window may leave out this many of the branch's newest messages. */
const WINDOW_SLACK = 4;

export type EntryRef = Pick<MessageEntry, "id" | "seq">;
type Stored = EntryRef & { message: Message };

/** A stored message that the first `count` of some listed ones lead to. */
export interface Match {
  /** The last message that matched. Undefined at the start of the session. */
  last: EntryRef | undefined;
  count: number;
  previous?: Match;
  /** A result that differs from the stored one counts as shortened only once the reply to it has matched too. */
  isTentative?: boolean;
}

/** The one rule by which a stored message matches the next listed one. A pinned note need not be listed. */
function advance(
  from: Match,
  stored: Stored,
  listed: readonly Message[],
  isCurrent = true,
): Match | undefined {
  const { id, seq, message } = stored;
  const next = { last: { id, seq }, count: from.count + 1, previous: from };
  if (isEcho(message, listed[from.count]))
    return { ...next, isTentative: from.isTentative && message.role !== "assistant" };
  if (isNote(message)) return { ...next, count: from.count, isTentative: from.isTentative };
  return isCurrent && isShortened(message, listed[from.count]) ? { ...next, isTentative: true } : undefined;
}

/** Follows `listed` down from a stored message as far as any branch goes. The current branch wins a tie. */
export async function follow(
  writer: LogWriter,
  root: EntryRef | undefined,
  listed: readonly Message[],
): Promise<Match> {
  const { active } = writer;
  let best: Match = { last: root, count: 0 };
  let [after, lastMatched, isBestCurrent] = [root?.seq ?? 0, root?.seq ?? 0, true];
  /** By `seq`, the match that the branch stood at as of that entry. */
  const matches = new Map([[after, best]]);
  while (after < active.head.seq) {
    const page = await writer.readAfter(after, PAGE);
    if (page.length === 0) break;
    for (const entry of page) {
      const from = entry.type !== "branch" ? matches.get(after) : !entry.drops && matches.get(entry.toSeq);
      after = entry.seq;
      if (!from) continue;
      const isCurrent = !active.isAbandoned(after);
      const match = entry.type === "message" ? advance(from, entry, listed, isCurrent) : from;
      if (match) matches.set(after, match);
      if (!match || match === from) continue;
      lastMatched = after;
      const lead = match.count - best.count || Number(isCurrent || !isBestCurrent);
      if (lead > 0 && !match.isTentative) [best, isBestCurrent] = [match, isCurrent];
    }
    if (after - lastMatched <= MAX_UNMATCHED_ENTRIES) continue;
    const left = active.abandoned.find(([from, to]) => from <= after && after <= to && matches.has(from - 1));
    if (!left) break;
    after = lastMatched = left[1];
  }
  return best;
}

async function currentBranch(writer: LogWriter): Promise<readonly Stored[]> {
  const { checkpoint, items } = writer.active;
  if (!checkpoint && items.every(({ rewriteSeq }) => rewriteSeq === undefined)) return items;
  const branch: Stored[] = [];
  for await (const entry of readBranch(writer, 0)) if (entry.type === "message") branch.push(entry);
  return branch;
}

/** How far `listed` follows `branch` from `start`, and the index after that. */
function matchRange(
  branch: readonly Stored[],
  start: number,
  from: Match,
  listed: readonly Message[],
): [Match, number] {
  let found: [Match, number] = [from, start];
  for (let index = start, match: Match | undefined = from; match && index < branch.length; index++) {
    match = advance(match, branch[index]!, listed);
    if (match && !match.isTentative) found = [match, index + 1];
  }
  return found;
}

/** A list that is the current branch with its oldest messages left out, perhaps after a fixed opening. */
export interface SlidingWindow {
  match: Match;
  /** What the current branch holds and the list no longer does. */
  dropped: SeqRange[];
}

export async function findWindow(
  writer: LogWriter,
  listed: readonly Message[],
): Promise<SlidingWindow | undefined> {
  const branch = await currentBranch(writer);
  const [opening, gapStart] = matchRange(branch, 0, { last: undefined, count: 0 }, listed);
  const reachesEnd = (end: number): boolean => end >= branch.length - WINDOW_SLACK;
  for (let start = gapStart + 1; start < branch.length - 1; start++) {
    const [match, end] = matchRange(branch, start, opening, listed);
    const shared = listed.slice(opening.count, match.count);
    if (!reachesEnd(end) || shared.length < 2 || !shared.some(({ role }) => role === "assistant")) continue;
    // Pinned notes stay, so the ranges go around them.
    const stays = [opening.last, ...branch.slice(gapStart, start).filter(({ message }) => isNote(message))];
    const dropped = stays.map((kept, index): SeqRange => [
      (kept?.seq ?? 0) + 1,
      (stays[index + 1] ?? branch[start]!).seq - 1,
    ]);
    return { match, dropped: dropped.filter(([from, to]) => from <= to) };
  }
  return opening.count > 0 && reachesEnd(gapStart) ? { match: opening, dropped: [] } : undefined;
}
