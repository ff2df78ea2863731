import { defineEnginePlugin, type EnginePlugin } from "@ctxengine/plugin-sdk";
import { configSchema, type SummarizingConfig } from "./config.js";
import { createEngine, ID, NAME } from "./engine.js";

export type { SummarizingConfig };

const plugin: EnginePlugin<SummarizingConfig> = defineEnginePlugin({
  id: ID,
  name: NAME,
  description: "Keeps layered summaries of the far past, and the recent turns word for word.",
  configSchema,
  createEngine,
});

export default plugin;
