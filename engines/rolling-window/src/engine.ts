import {
  type AgentMessage,
  type AssembleParams,
  type AssembleResult,
  commitOnce,
  type CompactParams,
  type CompactResult,
  type ContextEngine,
  DURABLE_TURNS,
  hostServices,
  type TokenCounter,
} from "@ctxengine/plugin-sdk";
import type { Settings } from "./config.js";
import { planEviction } from "./plan.js";
import { detailsOf, viewOf, windowOf } from "./window.js";

export const ID = "rolling-window";
export const NAME = "Rolling window";

function total(messages: AgentMessage[], counter: TokenCounter): number {
  return messages.reduce((sum, message) => sum + counter.countMessage(message), 0);
}

async function assemble(params: AssembleParams, settings: Settings): Promise<AssembleResult> {
  const host = hostServices();
  const { tokenBudget: budget = Infinity } = params;
  const window = await windowOf(params.messages, host);
  const view = viewOf(params.messages, window, host);
  const estimatedTokens = total(view, host);

  if (estimatedTokens > budget) {
    const stored =
      params.messages.findLastIndex((message) => host.transcript.seqOf(message) !== undefined) + 1;
    const messages = params.messages.slice(0, stored);
    const pendingTokens = total(params.messages.slice(stored), host);
    const plan = planEviction({ messages, window, budget, pendingTokens }, settings, host);
    // `compact` does not see pending messages, so it has to be told that turns must go.
    if (plan) host.requestCompaction({ urgent: true, force: plan.cut.evicted.length > 0 });
  }
  return { messages: view, estimatedTokens };
}

async function compact(params: CompactParams, settings: Settings): Promise<CompactResult> {
  const host = hostServices();
  const { messages = [], force } = params;
  const window = await windowOf(messages, host);
  params.abortSignal?.throwIfAborted();
  const tokensBefore = total(viewOf(messages, window, host), host);
  const budget = params.tokenBudget ?? tokensBefore;
  if (!force && tokensBefore <= budget) return { ok: true, compacted: false, reason: "The window has room." };

  const plan = planEviction({ messages, window, budget, force }, settings, host);
  if (!plan) return { ok: true, compacted: false, reason: "Nothing can be evicted." };
  const { carried, tail } = plan.cut;
  const tokensAfter = total(viewOf([...carried, ...tail], plan.window, host), host);
  const result = {
    tokensBefore,
    tokensAfter,
    firstKeptEntryId: tail[0]?.id,
    details: detailsOf(plan.window),
  };
  return { ok: true, compacted: true, result };
}

/** All of its state is the session's last compaction entry. */
export function createEngine(settings: Settings): ContextEngine {
  return {
    info: { id: ID, name: NAME, ownsCompaction: true, transcriptSemantics: DURABLE_TURNS },
    ingest: async () => ({ ingested: false }),
    commitTurn: async ({ advancementKey }) => commitOnce(hostServices().storage, advancementKey),
    assemble: (params) => assemble(params, settings),
    compact: (params) => compact(params, settings),
  };
}
