import type { CompactParams, CompactResult } from "../contract/engine.js";
import type { HostServices } from "../contract/services.js";
import { textOf } from "../helpers/content.js";
import { mapPaced, pauseIfLong } from "../helpers/pacing.js";
import { type Replacement, type StoredNote, writeCheckpoint } from "./checkpoint.js";
import { fittedJournal, journalGrows, writeHead } from "./head.js";
import { withServices } from "./hooks.js";
import { readTurn } from "./notes.js";
import { planCut } from "./plan.js";
import { allocate } from "./allocation.js";
import type { Stage } from "./stage.js";
import { Window } from "./window.js";

/** A forced cut keeps at most this share of the messages, however few they are. */
const FORCED_SHARE = { budget: 1 / 2, threshold: 1 / 3 };

function skipped(reason: string): CompactResult {
  return { ok: true, compacted: false, reason };
}

/** Plans one cut, and has each stage and the journal take their part of the head. */
export async function compact(window: Window, params: CompactParams): Promise<CompactResult> {
  const { host, cutBudget: budget, messages, memo } = window;
  const { force, compactionTarget = "threshold", abortSignal: signal } = params;
  signal?.throwIfAborted();
  // An imported history is not counted yet.
  await mapPaced(messages, (message) => host.countMessage(message));
  const allocation = allocate(window);
  const { message: request, existingNotes } = readTurn(window);
  const existingNoteTokens = window.count(existingNotes ?? []);
  const extraTokens = Math.max(memo.pendingAndNoteTokens, existingNoteTokens);
  const { cutReason: reason = force ? "It was asked for." : "The prompt had reached its limit." } = memo;
  Object.assign(memo, { pendingAndNoteTokens: 0, cutReason: undefined });
  const tokensBefore = window.count(window.head) + window.countShown(messages);
  const mark = compactionTarget === "budget" ? budget : budget - allocation.headroom;
  if (!force && tokensBefore + extraTokens <= mark) return skipped("The window has room.");
  const forcedShare = force ? FORCED_SHARE[compactionTarget] : undefined;
  await pauseIfLong(messages);
  const plan = planCut(window, allocation, messages, { extraTokens, existingNoteTokens, forcedShare });
  await pauseIfLong(messages);
  if (!plan) return skipped("Too little is old enough to cut.");

  const { digests, journal } =
    plan.evicted.length > 0 ? await writeHead(window, allocation, plan, params) : window.sinceCut.checkpoint;
  const requestSeq = request && host.transcript.seqOf(request);
  const notes = existingNotes?.map(
    (note) => ({ text: textOf(note), synthetic: note.synthetic }) as StoredNote,
  );
  const limits = [...plan.limits];
  const replacements = limits.filter((entry): entry is Replacement => typeof entry[1] !== "number");
  const { summary, details } = writeCheckpoint(
    {
      digests,
      journal,
      limits: limits.filter((entry): entry is [string, number] => typeof entry[1] === "number"),
      replacements: replacements.length > 0 ? replacements : undefined,
      notesFrom: host.transcript.seqOf(messages.at(-1)!),
      turn: requestSeq && notes ? { requestSeq, notes } : undefined,
    },
    { shown: fittedJournal(journal, window, plan), inBlocks: journalGrows(window, allocation) },
  );
  const tokensAfter = plan.tokens + host.countMessage({ role: "compactionSummary", summary, details });
  if (force && tokensAfter >= tokensBefore) return skipped("A cut would free nothing.");
  signal?.throwIfAborted();
  const result = { summary, details, tokensBefore, tokensAfter, firstKeptEntryId: plan.tail[0]?.id };
  return { ok: true, compacted: true, reason, result };
}

/** One cut outside any engine, for a host's own compaction. The stage has no other services than these. */
export function compactWithStage(
  stage: Stage,
  params: CompactParams,
  given: Pick<HostServices, "countText" | "countMessage" | "transcript" | "reportDegraded">,
): Promise<CompactResult> {
  const services: Partial<HostServices> = {
    ...given,
    sessionCache: (_name, create) => create(),
    timeLeftMs: () => Infinity,
  };
  return withServices(services as HostServices, () =>
    compact(new Window({ id: stage.id, stages: [stage] }, params), params),
  );
}
