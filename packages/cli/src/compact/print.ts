import { count, oneLine, printable } from "../output/format.js";
import type { CompactOutcome } from "./run.js";

function headlineOf(outcome: CompactOutcome): string {
  const { action, changed, dryRun, engine, reason, tokensBefore, tokensAfter } = outcome;
  if (action === "undo") {
    if (!changed) return "There is no compaction to undo.";
    return dryRun ? "Would undo the latest compaction." : "Undid the latest compaction.";
  }
  if (!changed) return `${engine} found nothing to compact${reason ? `: ${reason}` : "."}`;
  return `${engine} ${dryRun ? "would compact" : "compacted"} ${count(tokensBefore)} tokens to ${count(tokensAfter)}.`;
}

export function formatOutcome(outcome: CompactOutcome): string {
  const { action, changed, dryRun, firstKeptEntryId, summary, warnings } = outcome;
  const lines = [headlineOf(outcome), ...warnings];
  if (firstKeptEntryId) lines.push(`The history stays word for word from message ${firstKeptEntryId} on.`);
  if (dryRun) lines.push("This was a dry run: the store is unchanged.");
  else if (changed && action === "compact")
    lines.push("The originals stay in the log; --undo takes this back.");
  const text = lines.map(oneLine).join("\n");
  return summary?.trim() ? `${text}\n\nSummary:\n${printable(summary)}` : text;
}
