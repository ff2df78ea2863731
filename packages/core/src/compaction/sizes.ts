/** Native compaction. Each size is capped at a share of a small budget. */
export interface CompactionSettings {
  /** False turns off automatic compaction; the guard still makes prompts fit. */
  auto?: boolean;
  /** Compact when fewer tokens than this are free. Default: 20,000, or a quarter of the budget if that is less. */
  reserveTokens?: number;
  /** The tail that stays word for word. Default: 20,000, or 30% of the budget if that is less. */
  keepRecentTokens?: number;
  /** With the user's own words. Default: 6,000, or 13.5% of the budget if that is less. */
  summaryTokens?: number;
  /** The summarizer's own window. Default: the budget. */
  summarizerWindow?: number;
  /** Passed to `llm.complete`. */
  model?: string;
  /** Summarizer calls at once. Default 4. */
  concurrency?: number;
}

export interface Sizes {
  /** Automatic compaction starts above this. */
  trigger: number;
  keepTokens: number;
  summaryTokens: number;
}

/** The setting, or else the default capped at `defaultShare` of the budget. Never more than `maxShare` of it. */
function scaled(
  budget: number,
  setting: number | undefined,
  defaultTokens: number,
  defaultShare: number,
  maxShare: number,
): number {
  return Math.floor(Math.min(setting ?? Math.min(defaultTokens, budget * defaultShare), budget * maxShare));
}

/** The settings, capped so that a compaction always ends well under its trigger. */
export function sizesFor(budget: number, settings: CompactionSettings): Sizes {
  const trigger = budget - scaled(budget, settings.reserveTokens, 20_000, 0.25, 0.5);
  return {
    trigger,
    keepTokens: scaled(trigger, settings.keepRecentTokens, 20_000, 0.4, 0.65),
    summaryTokens: scaled(trigger, settings.summaryTokens, 6_000, 0.18, 0.2),
  };
}
