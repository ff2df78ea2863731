import { defineEnginePlugin, type EnginePlugin } from "@ctxengine/plugin-sdk";
import { configSchema, type RollingWindowConfig } from "./config.js";
import { createEngine, ID, NAME } from "./engine.js";

export type { RollingWindowConfig };

const plugin: EnginePlugin<RollingWindowConfig> = defineEnginePlugin({
  id: ID,
  name: NAME,
  description: "Keeps the newest whole turns and the pinned messages, and evicts in large steps.",
  configSchema,
  createEngine,
});

export default plugin;
