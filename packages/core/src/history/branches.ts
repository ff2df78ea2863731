import { isUserRequest } from "@ctxengine/plugin-sdk";
import type { SeqRange } from "../store/entries.js";
import { type ActiveHistory, isInRanges } from "./active.js";
import { findOnBranch, undoCompactionsAt } from "./edits.js";
import type { Draft, LogWriter } from "./log-writer.js";
import { loadActiveHistory } from "./load.js";
import type { EntryRef } from "./match.js";
import { findMessage, readAbandoned, readBranch } from "./read.js";

const PAGE = 1_024;

export async function entryRefOf(
  { active, log }: LogWriter,
  id: string | null,
): Promise<EntryRef | undefined> {
  return id === null ? undefined : (active.find(id) ?? findMessage(log, id));
}

/** The last `seq` that a rewind to a message keeps: its turn's end and compactions stay. Undefined if no message follows. */
async function forkPoint(writer: LogWriter, after: number): Promise<number | undefined> {
  let toSeq = after;
  for await (const entry of readBranch(writer, after)) {
    if (entry.type === "message" || (entry.type === "branch" && entry.drops)) return toSeq;
    if (entry.type !== "branch") toSeq = entry.seq;
  }
  return undefined;
}

export async function rewind(writer: LogWriter, id: string | null): Promise<void> {
  await writer.write(async (active) => {
    const toSeq = await forkPoint(writer, id === null ? 0 : (await findOnBranch(writer, id)).seq);
    if (toSeq === undefined) return [];
    const earlier = active.abandoned.filter(([from]) => from <= toSeq);
    // What a sliding window has dropped since comes back.
    const mayHaveDropped = earlier.length > 0 && !active.onlyGrewSince(toSeq);
    const abandoned: SeqRange[] = [
      ...(mayHaveDropped ? await readAbandoned(writer.log, undefined, toSeq + 1) : earlier),
      [toSeq + 1, active.head.seq],
    ];
    const pins = [...active.pins].flatMap(([pinId, seqs]): [string, number[]][] => {
      const stays = (active.find(pinId)?.seq ?? Infinity) <= toSeq;
      return stays ? [[pinId, seqs.filter((seq) => seq <= toSeq)]] : [];
    });
    return [{ type: "branch", toSeq, abandoned, pins }];
  });
}

/** The last entry that was written while the branch ended at this message, so that its compactions count. */
async function branchEndSeq(writer: LogWriter, target: EntryRef): Promise<number> {
  let [endSeq, after] = [target.seq, target.seq];
  const endsAtTarget = new Set([target.seq]);
  for (let page; (page = await writer.readAfter(after, PAGE)).length > 0;) {
    for (const entry of page) {
      const isBranch = entry.type === "branch";
      const stays = isBranch ? !entry.drops && endsAtTarget.has(entry.toSeq) : endsAtTarget.has(after);
      after = entry.seq;
      if (!stays || entry.type === "message") continue;
      endsAtTarget.add(after);
      if (!isBranch) endSeq = after;
    }
  }
  return endSeq;
}

/** Returns to an abandoned branch. Shared messages keep today's pins; the branch's own get back those that they had. */
function draftReturn(now: ActiveHistory, then: ActiveHistory, toSeq: number): Draft {
  const abandoned: SeqRange[] = [...then.abandoned, [toSeq + 1, now.head.seq]];
  const stays = (seq: number): boolean => seq <= toSeq && !then.isAbandoned(seq);
  const pins = [
    ...[...then.pins].filter(([, seqs]) => seqs.some((seq) => now.isAbandoned(seq))),
    ...[...now.pins].filter(([, seqs]) => seqs.every(stays)),
  ];
  return { type: "branch", toSeq, abandoned, pins };
}

/** A rewind that keeps the last compaction, where all that it covers lies before the fork. */
async function fork(writer: LogWriter, target: EntryRef): Promise<void> {
  const { checkpoint } = writer.active;
  await rewind(writer, target.id);
  if (!checkpoint || checkpoint.firstKeptSeq > target.seq || !writer.active.isAbandoned(checkpoint.seq))
    return;
  await writer.write((active) => {
    const {
      seq: _seq,
      id: _id,
      parentId: _parent,
      timestamp: _time,
      rotates: _rotates,
      turnFirstSeq: _turn,
      ...kept
    } = checkpoint;
    // The request that is the latest on this branch may have been summarized on that one.
    const request = active.items.findLast(({ message }) => isUserRequest(message))?.seq;
    const carried = new Set([
      ...kept.carriedSeqs,
      ...[...active.pins.values()].flat(),
      ...(request ? [request] : []),
    ]);
    const { turnFirstSeq } = active;
    return [
      {
        ...kept,
        carriedSeqs: [...carried].filter((seq) => seq < kept.firstKeptSeq).sort((a, b) => a - b),
        pins: [...active.pins],
        abandoned: [...active.abandoned],
        ...(turnFirstSeq !== undefined && { turnFirstSeq }),
      },
    ];
  });
}

/** Like `rewind`, but also to a message on a branch that was left. */
export async function checkOut(writer: LogWriter, id: string | null): Promise<void> {
  if (writer.active.endsWith(id)) return;
  const target = await entryRefOf(writer, id);
  if (!target) return rewind(writer, id);
  if (!writer.active.isAbandoned(target.seq)) return fork(writer, target);
  await writer.write(async (active) => {
    const toSeq = await branchEndSeq(writer, target);
    return [draftReturn(active, await loadActiveHistory(writer.log, toSeq + 1), toSeq)];
  });
}

/** Takes ranges out of the current branch, with any summary of them. They stay in the log. */
export async function dropRanges(writer: LogWriter, ranges: readonly SeqRange[]): Promise<void> {
  if (ranges.length === 0) return;
  for (let cut; (cut = writer.active.checkpoint) && cut.firstKeptSeq > ranges[0]![0];)
    await undoCompactionsAt(writer, [cut.seq]);
  await writer.write((active) => {
    const isDropped = (seq: number): boolean => isInRanges(ranges, seq);
    const others = active.abandoned.filter(([from, to]) => !isDropped(from) || !isDropped(to));
    const abandoned = [...others, ...ranges].sort(([a], [b]) => a - b);
    const pins = [...active.pins].filter(([, seqs]) => !seqs.some(isDropped));
    return [{ type: "branch", toSeq: active.head.seq, abandoned, pins, drops: true }];
  });
}
