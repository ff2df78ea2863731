import type { HostOptions } from "@ctxengine/core";
import rag, { stage as recall } from "@ctxengine/engine-rag";
import { localEmbedder } from "@ctxengine/engine-rag/local";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing, { stage as summaries } from "@ctxengine/engine-summarizing";
import workingSet from "@ctxengine/engine-working-set";
import { windowEngine } from "@ctxengine/plugin-sdk";
import { withEmbeddingCache } from "./embedding-cache.js";

/** A busy machine must not change a score, so nothing may time out. */
const TIMEOUT_MS = 600_000;
const timeouts = { callMs: TIMEOUT_MS, compactMs: TIMEOUT_MS };

/** By their names in the tables. */
export const ENGINES = {
  Legacy: { timeouts },
  "Rolling window": { engine: rollingWindow, timeouts },
  Summarizing: { engine: summarizing, timeouts },
  RAG: { engine: rag, timeouts },
  "Summarizing + RAG": {
    engine: windowEngine({ id: "summarizing+rag", stages: [summaries(), recall()] }),
    timeouts,
  },
  "Working set": { engine: workingSet, timeouts },
} satisfies Record<string, HostOptions>;

/** Those that are compared on the sessions of agents with tools. */
export const AGENT_ENGINES = {
  "working-set": ENGINES["Working set"],
  "plain window": ENGINES["Rolling window"],
  "old results masked": { ...ENGINES["Rolling window"], engineConfig: { stubToolOutput: true } },
  legacy: ENGINES.Legacy,
  summarizing: ENGINES.Summarizing,
  rag: ENGINES.RAG,
} satisfies Record<string, HostOptions>;

export function ragWithEmbedder(cacheFile?: string): HostOptions {
  const embedder = withEmbeddingCache(
    localEmbedder({ cacheDir: process.env.CTXENGINE_MODELS, threads: 1 }),
    cacheFile,
  );
  return { ...ENGINES.RAG, engineConfig: { embedder, modelTimeoutMs: TIMEOUT_MS } };
}
