import type { Sizes } from "./config.js";
import type { Merge, Summary } from "./state.js";

const MAX_PARTS = 4;

/**
 * Groups neighbours for one round of merging; a group of one stays as it is. The oldest runs of one level
 * go first, so detail fades with age and a span is rewritten about as often as the logarithm of the history.
 */
export function groupForMerging(summaries: readonly Summary[], sizes: Sizes): Summary[][] {
  const maxParts = Math.max(2, Math.min(MAX_PARTS, Math.floor(sizes.inputTokens / sizes.summaryTokens)));
  const groups: Summary[][] = [];
  let excess = summaries.length - sizes.maxSummaries;
  for (const summary of summaries.slice(0, -1)) {
    const open = groups.at(-1);
    const joins = open && open[0]!.level === summary.level && open.length < maxParts;
    if (joins && (excess > 0 || open.length > 1)) {
      open.push(summary);
      excess--;
    } else groups.push([summary]);
  }
  if (groups.length === summaries.length - 1) groups.splice(0, 2, summaries.slice(0, 2));
  return [...groups, summaries.slice(-1)];
}

export function mergeOf(parts: Summary[], text: string): Merge {
  const from = Math.min(...parts.map((part) => part.from));
  const to = Math.max(...parts.map((part) => part.to));
  return { whole: { from, to, level: Math.max(...parts.map((part) => part.level)) + 1, text }, parts };
}
