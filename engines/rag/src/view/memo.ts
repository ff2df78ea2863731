import type { HostServices } from "@ctxengine/plugin-sdk";
import { type Recall, renderRecall, storedChoice } from "./recall.js";
import type { Turn } from "./turn.js";

/** What one call about a session leaves for the next. */
export interface Memo {
  /** The text last recalled, and the request, window and room that it was recalled for. */
  last?: { recall: Recall; digest: number; requestSeq?: number; situation: string };
  /** The situation for which a compaction was last asked. */
  askedToCompact?: string;
  /** Whether the last prompt offered the model tools besides ours. */
  offersTools?: boolean;
}

export function memoOf(services: HostServices): Memo {
  return services.sessionCache<Memo>("rag.memo", () => ({}));
}

/** The text that the model has already seen in this turn's tool loop, which must not change. */
export async function fixedRecall(services: HostServices, turn: Turn): Promise<Recall | undefined> {
  if (!turn.inToolLoop) return undefined;
  const memo = memoOf(services);
  const { last } = memo;
  const { digest, requestSeq } = turn;
  // A request that was pending when it was first seen has no place to be known by.
  if (last && (last.requestSeq === undefined ? last.digest === digest : last.requestSeq === requestSeq)) {
    last.requestSeq = requestSeq;
    return last.recall;
  }
  const choice = storedChoice(turn);
  if (!choice) return undefined;
  const recall = await renderRecall(services, choice, Infinity);
  memo.last = { recall, digest, requestSeq, situation: "" };
  return recall;
}
