import type { CompactParams, CompactResult, ContextEngine } from "../contract/engine.js";
import { clampCut } from "../helpers/cut.js";
import { isFailedReply } from "../helpers/turns.js";
import type { ActiveHistory } from "./history.js";
import type { SessionLog } from "./log.js";

/** Runs the engine's `compact` on the active history, and stores its cut as the host would. */
export async function compactHistory(
  engine: ContextEngine,
  log: SessionLog,
  active: ActiveHistory,
  params: CompactParams,
): Promise<CompactResult> {
  // OpenClaw 2026.6 stores a refused request's empty reply, which would pass for the newest round.
  const messages = active.messages.slice(
    0,
    active.messages.findLastIndex((message) => !isFailedReply(message)) + 1,
  );
  const outcome = await engine.compact({ ...params, messages });
  const keptId = outcome.ok && outcome.compacted ? outcome.result?.firstKeptEntryId : undefined;
  const wanted = keptId === undefined ? -1 : messages.findIndex(({ id }) => id === keptId);
  const { state } = log;
  const cutSeq = state.seqById.get(messages[clampCut(messages, wanted)]?.id ?? "");
  // Without an id from our log, either nothing was cut or the host compacted its own transcript.
  if (!outcome.result || cutSeq === undefined) return outcome;
  params.abortSignal?.throwIfAborted();

  const { summary, details, tokensBefore, tokensAfter } = outcome.result;
  const firstKeptSeq = Math.max(cutSeq, state.compaction?.firstKeptSeq ?? 0);
  const result = { summary, details, tokensBefore, tokensAfter };
  if (!(await log.write({ type: "compaction", at: Date.now(), firstKeptSeq, ...result }))) {
    return { ok: true, compacted: false, reason: "The history changed during the compaction." };
  }
  // The host looks ids up in its own transcript, so it gets its own id for the cut, and no successor session.
  const firstKeptEntryId = state.entries[firstKeptSeq - 1]?.source.id;
  return { ...outcome, result: { ...result, ...(firstKeptEntryId !== undefined && { firstKeptEntryId }) } };
}
