import type { AgentMessage, CompactResult } from "@ctxengine/plugin-sdk";

// OpenClaw checks no result, so its plugins answer more loosely than our host allows.

/** The fields that have a value. */
export function filledFields<Result extends object>(result: Result | undefined): Partial<Result> {
  return Object.fromEntries(
    Object.entries(result ?? {}).filter(([, value]) => value !== undefined && value !== null),
  ) as Partial<Result>;
}

/** Ids that the plugin made up, and successor sessions, mean nothing in our log. */
export function toCompactResult(
  answer: CompactResult | undefined,
  active: readonly AgentMessage[] = [],
): CompactResult {
  const { result, ...outcome } = filledFields(answer) as CompactResult;
  if (!result) return outcome;
  const { tokensBefore = 0, tokensAfter, summary, details, firstKeptEntryId } = filledFields(result);
  const isOurs = active.some(({ id }) => id === firstKeptEntryId);
  return {
    ...outcome,
    result: { tokensBefore, tokensAfter, summary, details, ...(isOurs && { firstKeptEntryId }) },
  };
}
