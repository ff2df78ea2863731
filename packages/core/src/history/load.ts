import type { CompactionEntry, LogEntry, SeqRange } from "../store/entries.js";
import type { SessionLog } from "../store/store.js";
import { ActiveHistory } from "./active.js";
import type { Rewriter } from "./view.js";

const FIRST_PAGE = 256;
const MAX_PAGE = 8_192;

/** The current branch from its end back to the first message that the last compaction kept, newest first. */
async function walkBack(
  log: SessionLog,
  before: number | undefined,
): Promise<{ walked: LogEntry[]; checkpoint?: CompactionEntry }> {
  const walked: LogEntry[] = [];
  const undone = new Set<number>();
  let checkpoint: CompactionEntry | undefined;
  let floor = 1;
  let abandoned: readonly SeqRange[] | undefined;

  for (
    let limit = FIRST_PAGE;
    before === undefined || before > floor;
    limit = Math.min(limit * 2, MAX_PAGE)
  ) {
    const page = await log.read({ after: floor - 1, before, limit, fromEnd: true });
    if (page.length === 0) break;
    for (const entry of page.toReversed()) {
      if (before !== undefined && entry.seq >= before) continue;
      if (entry.type === "branch" || entry.type === "compaction") abandoned ??= entry.abandoned;
      const next = entry.type === "branch" ? entry.toSeq : entry.seq - 1;
      // What a sliding window has dropped is not read.
      before = abandoned?.findLast(([, to]) => to === next)?.[0] ?? next + 1;
      if (entry.seq < floor) break;
      if (entry.type === "undo") undone.add(entry.targetSeq);
      if (entry.type === "compaction") {
        if (checkpoint || undone.has(entry.seq)) continue;
        checkpoint = entry;
        floor = entry.firstKeptSeq;
      }
      walked.push(entry);
    }
  }
  return { walked, checkpoint };
}

/** Reads only the tail of the log, so opening a session costs by its window and not by its age. With `before`, as it was up to there. */
export async function loadActiveHistory(
  log: SessionLog,
  before?: number,
  rewriter?: Rewriter,
): Promise<ActiveHistory> {
  const { walked, checkpoint } = await walkBack(log, before);
  const carriedSeqs = checkpoint?.carriedSeqs.filter((seq) => seq < checkpoint.firstKeptSeq) ?? [];
  const carried = carriedSeqs.length > 0 ? await log.get(carriedSeqs) : [];

  const active = new ActiveHistory(rewriter);
  for (const entry of [...carried, ...walked.reverse()]) active.apply(entry);
  // The last turn may have ended before the part that was read.
  if (checkpoint) active.lastTurnSeq = Math.max(active.lastTurnSeq, checkpoint.firstKeptSeq - 1);

  const missing = active.missingPins();
  if (missing.length > 0)
    active.restore((await log.get(missing)).filter((entry) => entry.type === "message"));
  return active;
}
