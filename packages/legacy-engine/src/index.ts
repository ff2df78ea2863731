import {
  delegateCompactionToRuntime,
  type AssembleParams,
  type AssembleResult,
  type CompactParams,
  type CompactResult,
  type ContextEngine,
  type ContextEngineInfo,
} from "@ctxengine/plugin-sdk";

/** The default engine. It has no policy of its own: the host's guard and native compaction do the work. */
export class LegacyContextEngine implements ContextEngine {
  readonly info: ContextEngineInfo = { id: "legacy", name: "Legacy context engine" };

  async ingest(_params?: unknown): Promise<{ ingested: boolean }> {
    return { ingested: false };
  }

  async assemble({ messages }: AssembleParams): Promise<AssembleResult> {
    return { messages, estimatedTokens: 0 };
  }

  async afterTurn(_params?: unknown): Promise<void> {}

  compact(params: CompactParams): Promise<CompactResult> {
    return delegateCompactionToRuntime(params);
  }
}
