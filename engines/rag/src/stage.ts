import type { HostServices, Stage } from "@ctxengine/plugin-sdk";
import type { Settings } from "./config.js";
import { TranscriptIndex } from "./corpus/transcript-index.js";
import { createMemory } from "./memory.js";
import { type Models, resolveModels } from "./models/resolve.js";
import { VectorIndex } from "./models/vector-index.js";
import { searchTool } from "./search-tool.js";
import { reservationFor } from "./view/reserve.js";
import { recallFor } from "./view/recall.js";

/** A longer backlog is left for the calls that follow. */
const MAX_EMBEDDING_MS = 30_000;

/** Indexes and embeds the turns that have ended, and the open one before `openUntil`. */
async function updateIndexes(
  services: HostServices,
  { embedding }: Models,
  openUntil: number,
  signal?: AbortSignal,
): Promise<void> {
  const index = TranscriptIndex.of(services);
  await index.catchUp(services, openUntil);
  if (!embedding) return;
  const forMs = Math.min(MAX_EMBEDDING_MS, services.timeLeftMs() / 2);
  await VectorIndex.of(services, embedding).catchUp(services, index.corpus.size, forMs, signal);
}

/** The index is built from the host's log, not from deliveries, so it is right however messages arrived. */
export function createStage(settings: Settings): Stage {
  const models = resolveModels(settings);
  return {
    id: "rag",
    background: models.embedding !== undefined,
    // Indexing goes by the host's deadline, and each call of a model has its own.
    timeoutMs: Infinity,
    tools: [searchTool(models)],
    memory: createMemory(models),
    reserve: (_budget, context) => reservationFor(settings, context),
    inject: (view, room, context) => recallFor(models, view, room, context),
    maintain: ({ host, signal }) => updateIndexes(host, models, 0, signal),
    // What leaves the window is indexed first, so the next prompt can recall it.
    async onCut(_evicted, _previous, _room, { host, firstKeptSeq, signal }) {
      await updateIndexes(host, models, firstKeptSeq, signal);
      return undefined;
    },
  };
}
