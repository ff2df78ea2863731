import {
  type AfterTurnParams,
  type AssembleParams,
  type AssembleResult,
  commitOnce,
  type ContextEngine,
  DURABLE_TURNS,
  hostServices,
} from "@ctxengine/plugin-sdk";
import { compact } from "./compact.js";
import type { Settings } from "./config.js";
import { planCut, total } from "./plan.js";
import { lastBudget, tools } from "./tools.js";

export const ID = "summarizing";
export const NAME = "Summarizing";

/** The active history is the view already: the last compaction's text, pinned messages and the tail. */
function assemble({ messages, tokenBudget }: AssembleParams, settings: Settings): AssembleResult {
  const host = hostServices();
  const budget = tokenBudget ?? Infinity;
  const mark = budget * settings.triggerShare;
  const estimatedTokens = total(messages, host);
  lastBudget(host).tokens = tokenBudget;

  if (estimatedTokens > mark) {
    const stored = messages.slice(
      0,
      messages.findLastIndex((message) => host.transcript.seqOf(message) !== undefined) + 1,
    );
    const urgent = estimatedTokens > budget;
    // `compact` does not see pending messages, so it has to be forced where they are what overflows.
    const isPastMark = total(stored, host) > mark;
    if ((urgent || isPastMark) && planCut(stored, { budget }, settings, host)) {
      host.requestCompaction({ urgent, force: !isPastMark, compactionTarget: "threshold" });
    }
  }
  return { messages, estimatedTokens };
}

/** Asks for a compaction ahead of need, so that it runs while the user reads the reply. */
function afterTurn({ messages, tokenBudget }: AfterTurnParams, settings: Settings): void {
  const host = hostServices();
  const budget = tokenBudget ?? lastBudget(host).tokens ?? Infinity;
  if (
    total(messages, host) > budget * settings.triggerShare &&
    planCut(messages, { budget }, settings, host)
  ) {
    host.requestCompaction({ compactionTarget: "threshold" });
  }
}

export function createEngine(settings: Settings): ContextEngine {
  return {
    info: {
      id: ID,
      name: NAME,
      ownsCompaction: true,
      turnMaintenanceMode: "background",
      transcriptSemantics: DURABLE_TURNS,
    },
    tools,
    ingest: async () => ({ ingested: false }),
    commitTurn: async ({ advancementKey }) => commitOnce(hostServices().storage, advancementKey),
    afterTurn: async (params) => afterTurn(params, settings),
    assemble: async (params) => assemble(params, settings),
    compact: async (params) => compact(params, settings, hostServices()),
  };
}
