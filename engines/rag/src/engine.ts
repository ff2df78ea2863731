import { commitOnce, type ContextEngine, DURABLE_TURNS, hostServices } from "@ctxengine/plugin-sdk";
import { assemble } from "./assemble.js";
import { compact } from "./compact.js";
import type { Settings } from "./config.js";
import { resolveModels } from "./models/resolve.js";
import { searchTool } from "./search-tool.js";
import { updateIndexes } from "./update.js";
import { totalTokens } from "./view/window.js";

export const ID = "rag";
export const NAME = "RAG";

/** The index is built from the host's log, not from deliveries, so it is right however messages arrived. */
export function createEngine(settings: Settings): ContextEngine {
  const models = resolveModels(settings);
  return {
    info: {
      id: ID,
      name: NAME,
      ownsCompaction: true,
      turnMaintenanceMode: models.embedding ? "background" : "foreground",
      transcriptSemantics: DURABLE_TURNS,
    },
    tools: [searchTool(models)],

    ingest: async () => ({ ingested: false }),
    commitTurn: async ({ advancementKey }) => commitOnce(hostServices().storage, advancementKey),
    assemble: async (params) => assemble(hostServices(), settings, models, params),
    compact: async (params) => compact(hostServices(), settings, models, params),

    // Keeps the active history bounded in a session that is written to and never prompted.
    async afterTurn({ messages, tokenBudget = Infinity }) {
      const services = hostServices();
      if (totalTokens(services, messages, tokenBudget) > tokenBudget)
        services.requestCompaction({ compactionTarget: "budget" });
    },

    async maintain({ abortSignal }) {
      await updateIndexes(hostServices(), models, 0, abortSignal);
      return { changed: false, bytesFreed: 0, rewrittenEntries: 0 };
    },
  };
}
