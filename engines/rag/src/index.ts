import { defineEnginePlugin, type EnginePlugin } from "@ctxengine/plugin-sdk";
import { configSchema, type RagConfig } from "./config.js";
import { createEngine, ID, NAME } from "./engine.js";
import { createMemory } from "./memory.js";
import { resolveModels } from "./models/resolve.js";

export type { RagConfig } from "./config.js";
export type { Embedder, EmbedOptions, Reranker } from "./models/types.js";

const plugin: EnginePlugin<RagConfig> = defineEnginePlugin({
  id: ID,
  name: NAME,
  description: "Keeps a recent window, and recalls the old passages that bear on the current turn.",
  configSchema,
  createEngine,
  createMemory: (settings) => createMemory(() => resolveModels(settings)),
});

export default plugin;
