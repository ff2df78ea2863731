import type { HostServices } from "@ctxengine/plugin-sdk";
import { TranscriptIndex } from "./corpus/transcript-index.js";
import type { Models } from "./models/resolve.js";
import { VectorIndex } from "./models/vector-index.js";

/** A longer backlog is left for the calls that follow. */
const LONGEST_EMBEDDING_MS = 30_000;

/** Indexes and embeds the turns that have ended, and the open one before `openUntil`. */
export async function updateIndexes(
  services: HostServices,
  { embedding }: Models,
  openUntil: number,
  signal?: AbortSignal,
): Promise<void> {
  const index = TranscriptIndex.of(services);
  await index.catchUp(services, openUntil);
  if (!embedding) return;
  const forMs = Math.min(LONGEST_EMBEDDING_MS, services.timeLeftMs() / 2);
  await VectorIndex.of(services, embedding).catchUp(services, index.corpus.size, forMs, signal);
}
