import type { CompactResult } from "@ctxengine/plugin-sdk";
import { carriedOver, clampCut, pairedIndexes, sum } from "@ctxengine/plugin-sdk/internal";
import type { Parts } from "../history/parts.js";
import type { Draft, LogWriter } from "../history/log-writer.js";

type Result = NonNullable<CompactResult["result"]>;

export interface Proposal {
  engine: string;
  result: Result;
  /** The latest request when the compaction began. It was not summarized, so it stays even if another has come. */
  requestId: string | undefined;
}

/** The entry for an engine's result, if the result changes anything that the host holds. */
export function draftCompaction(
  writer: LogWriter,
  parts: Parts,
  { engine, result, requestId }: Proposal,
): Draft[] {
  const { active } = writer;
  const { items, checkpoint } = active;
  const views = items.map((item) => item.view);
  // A cut never goes back before the last one.
  const lastCutIndex = active.indexFrom(checkpoint?.firstKeptSeq ?? 0);
  const askedIndex = views.findIndex((view) => view.id === result.firstKeptEntryId);
  const cutIndex = askedIndex < 0 ? lastCutIndex : Math.max(lastCutIndex, clampCut(views, askedIndex));
  const first = items[cutIndex];
  if (!first) return [];

  const { sessionId = writer.sessionId } = result;
  const sessionFile = result.sessionFile === writer.sessionFile ? undefined : result.sessionFile;
  const changesSession = sessionId !== writer.sessionId || sessionFile !== undefined;
  const hasSummary = result.summary !== undefined || result.details !== undefined;
  const compacts = result.firstKeptEntryId !== undefined && (cutIndex > lastCutIndex || hasSummary);
  if (!compacts && !changesSession) return [];
  const { summary, details } = compacts ? result : (checkpoint ?? {});

  const stays = new Set(carriedOver(views, cutIndex));
  const carried = items.filter(
    (item, index) => index < cutIndex && (!compacts || stays.has(item.view) || item.id === requestId),
  );
  const carriedSeqs = new Set(carried.flatMap(({ seq, rewriteSeq = seq }) => [seq, rewriteSeq]));
  const pins: [string, number[]][] = [];
  items.forEach(({ id, seq, view }, index) => {
    if (view.pinned && (index >= cutIndex || carriedSeqs.has(seq)))
      pins.push([id, pairedIndexes(views, index).map((member) => items[member]!.seq)]);
  });
  const countKept = (): number =>
    parts.counter.countText(summary ?? "") +
    sum([...carried, ...items.slice(cutIndex)], ({ view }) => parts.tokensOf(view));

  const draft = {
    type: "compaction" as const,
    engine,
    summary,
    details,
    firstKeptEntryId: first.id,
    firstKeptSeq: first.seq,
    tokensBefore: result.tokensBefore,
    tokensAfter: result.tokensAfter ?? countKept(),
    sessionId,
    sessionFile: changesSession ? sessionFile : checkpoint?.sessionFile,
    rotates: sessionId !== writer.sessionId || undefined,
    carriedSeqs: [...carriedSeqs].sort((a, b) => a - b),
    pins,
    turnFirstSeq: active.turnFirstSeq,
    abandoned: [...active.abandoned],
  };
  // Without its undefined fields, the entry is the same in every store.
  return [Object.fromEntries(Object.entries(draft).filter(([, value]) => value !== undefined)) as Draft];
}
