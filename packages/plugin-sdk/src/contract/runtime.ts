import type { AgentMessage } from "./messages.js";

export type RuntimeReason =
  | "provider_timeout"
  | "provider_unavailable"
  | "rate_limited"
  | "context_overflow"
  | "runtime_unavailable"
  | "unknown";

/** What the host knows of the run. An unknown value is `null`. */
export interface RuntimeSettings {
  schemaVersion: 1;
  runtime: {
    host: string;
    mode: "normal" | "fallback" | "degraded";
    harnessId: string | null;
    runtimeId: string | null;
  };
  model: {
    requested: string | null;
    resolved: string | null;
    provider: string | null;
    family: string | null;
  };
  contextEngineSelection: { selectedId: string | null; source: "configured" | "default" | "unknown" };
  executionHost: { id: string | null; label: string | null };
  limits: { promptTokenBudget: number | null; maxOutputTokens: number | null };
  diagnostics: { fallbackReason: RuntimeReason | null; degradedReason: RuntimeReason | null };
}

export interface SessionTarget {
  agentId?: string;
  sessionId?: string;
  sessionKey?: string;
  storePath?: string;
  threadId?: string | number;
}

export interface LlmCompleteParams {
  messages: { role: "system" | "user" | "assistant"; content: string }[];
  systemPrompt?: string;
  model?: string;
  maxTokens?: number;
  temperature?: number;
  signal?: AbortSignal;
  purpose?: string;
}

export interface LlmCompleteResult {
  text: string;
  provider?: string;
  model?: string;
  agentId?: string;
  usage?: { inputTokens?: number; outputTokens?: number; totalTokens?: number };
  /** `length`, `error` and `aborted` mean that `text` is not a whole answer. */
  stopReason?: string;
  execution?: unknown;
  audit?: unknown;
}

export interface Llm {
  complete(params: LlmCompleteParams): Promise<LlmCompleteResult>;
}

export interface TranscriptRewriteRequest {
  replacements: { entryId: string; message: AgentMessage }[];
  allowedRewriteSuffixEntryIds?: string[];
}

export interface MaintenanceResult {
  changed: boolean;
  bytesFreed: number;
  rewrittenEntries: number;
  reason?: string;
}

/** US dollars for a million tokens. */
export interface Prices {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** Default: `cacheWrite`. */
  cacheWrite1h?: number;
  /** The prices of the whole call, once its prompt has more than `above` tokens. */
  longPrompt?: Prices & { above: number };
}

/** What a prompt costs, for an engine that cuts when that pays. */
export interface Billing {
  prices: Prices;
  /** How long the provider keeps a prompt that nobody reads. */
  cacheLifeMs: number;
  /** The system prompt and the tools, in the provider's tokens. */
  fixedTokens: number;
  /** The provider's tokens for one of ours in the history, with its hidden reasoning. */
  historyRatio: number;
  /** By the clock of the messages' timestamps. */
  now: number;
}

/** An open record that may hold the host's whole config: never log it. */
export interface RuntimeContext {
  [field: string]: unknown;
  cwd?: string;
  tokenBudget?: number;
  currentTokenCount?: number;
  /** From a ctxengine host with `tokenBudget: "auto"`, where the model has a price. */
  billing?: Billing;
  agentHarnessId?: string;
  allowDeferredCompactionExecution?: boolean;
  sessionTarget?: SessionTarget;
  transcriptStorage?: { kind: string };
  promptCache?: {
    retention?: string;
    lastCallUsage?: unknown;
    observation?: unknown;
    lastCacheTouchAt?: number;
    expiresAt?: number;
  };
  /** Offered to `bootstrap`, `afterTurn`, `maintain` and `compact`, where the host has a model. */
  llm?: Llm;
  /**
   * Offered to `maintain`. Replaces messages in the view, all or none; the originals stay in the log.
   * A message that has left the view is passed over.
   */
  rewriteTranscriptEntries?: (request: TranscriptRewriteRequest) => Promise<MaintenanceResult>;
}
