import type { AgentMessage } from "./messages.js";
import type { MaintenanceResult, RuntimeContext, RuntimeSettings, SessionTarget } from "./runtime.js";

export type HostOperation = "agent-run" | "manual-compact" | "subagent-spawn";

export type HostCapability =
  | "bootstrap"
  | "after-turn"
  | "maintain"
  | "assemble-before-prompt"
  | "compact"
  | "runtime-llm-complete"
  | "thread-bootstrap-projection";

export interface ContextEngineInfo {
  id: string;
  name: string;
  version?: string;
  /** Turns off the host's size precheck and automatic compaction. */
  ownsCompaction?: boolean;
  /** In `background` the reply does not wait for `maintain` or a requested compaction; disposal does. */
  turnMaintenanceMode?: "foreground" | "background";
  /**
   * Which of `sessionKey`, `prompt`, `runtimeSettings`, `sessionTarget`, `runtimeContext` and
   * `abortSignal` the engine gets. Absent means all. `compact` always keeps its signal.
   */
  acceptedHostParams?: string[];
  /** Both values, with `commitTurn`, make turns durable. */
  transcriptSemantics?: {
    currentTurnFence?: "before-current-turn-entry-v1";
    turnAdvancementIdempotency?: "atomic-idempotent-v1";
  };
  /** It reads the log itself, so a ctxengine host calls neither `ingest` nor `commitTurn`, and keeps no cursor. */
  readsTranscript?: boolean;
  hostRequirements?: Partial<
    Record<HostOperation, { requiredCapabilities: HostCapability[]; unsupportedMessage?: string }>
  >;
}

export interface SessionParams {
  /** May change at a compaction. */
  sessionId: string;
  /** The id that the caller opened. It never changes. */
  sessionKey?: string;
}

interface RuntimeParams extends SessionParams {
  runtimeSettings?: RuntimeSettings;
  runtimeContext?: RuntimeContext;
}

export interface BootstrapParams extends RuntimeParams {
  sessionTarget?: SessionTarget;
  sessionFile: string;
}

export interface BootstrapResult {
  bootstrapped: boolean;
  /** Above zero, it tells the host not to deliver the history that the engine has just read itself. */
  importedMessages?: number;
  reason?: string;
}

export interface MaintainParams extends BootstrapParams {
  abortSignal?: AbortSignal;
}

export interface IngestParams extends SessionParams {
  message: AgentMessage;
  isHeartbeat?: boolean;
}

export interface IngestBatchParams extends SessionParams {
  messages: AgentMessage[];
  isHeartbeat?: boolean;
}

export interface AssembleParams extends RuntimeParams {
  /** The active history, the current turn included. The messages are frozen. */
  messages: AgentMessage[];
  /** Room for the messages and the engine's addition; the system prompt and tools are already taken off. */
  tokenBudget?: number;
  availableTools?: Set<string>;
  citationsMode?: "auto" | "on" | "off";
  model?: string;
  /** The text of the latest user message. */
  prompt?: string;
}

export interface ContextProjection {
  mode: "per_turn" | "thread_bootstrap";
  epoch?: string;
  fingerprint?: string;
}

export interface AssembleResult {
  messages: AgentMessage[];
  estimatedTokens: number;
  systemPromptAddition?: string;
  /** With `preassembly_may_overflow` the precheck also counts the history, even for an owning engine. */
  promptAuthority?: "assembled" | "preassembly_may_overflow";
  contextProjection?: ContextProjection;
}

export interface CompactParams extends RuntimeParams {
  agentId?: string;
  sessionTarget?: SessionTarget;
  sessionFile?: string;
  /** The active history. */
  messages?: AgentMessage[];
  tokenBudget?: number;
  force?: boolean;
  currentTokenCount?: number;
  /** `budget`: get under `tokenBudget`. `threshold`: get well under it, to the engine's own mark. */
  compactionTarget?: "budget" | "threshold";
  customInstructions?: string;
  abortSignal?: AbortSignal;
}

/** Applied: `ok` and `compacted`. Skipped: `ok` alone. Failed: not `ok`. */
export interface CompactResult {
  ok: boolean;
  compacted: boolean;
  reason?: string;
  result?: {
    tokensBefore: number;
    tokensAfter?: number;
    summary?: string;
    /** The active history starts here from now on, after the summary and the pinned messages. */
    firstKeptEntryId?: string;
    /** JSON. It is stored with the compaction and comes back on the summary message. */
    details?: unknown;
    sessionId?: string;
    sessionTarget?: SessionTarget;
    sessionFile?: string;
  };
}

export interface AfterTurnParams extends BootstrapParams {
  /** The active history; the turn starts at `prePromptMessageCount`. */
  messages: AgentMessage[];
  prePromptMessageCount: number;
  autoCompactionSummary?: string;
  isHeartbeat?: boolean;
  tokenBudget?: number;
}

export interface TranscriptAnchor {
  agentId: string;
  sessionId: string;
  sessionKey: string;
  storePath: string;
  generation: string;
  entryId: string;
  rawSeq: number;
  effectiveParentId: string | null;
  activeMessagePosition: number;
  idempotencyKey?: string;
}

export interface CommitTurnParams extends RuntimeParams {
  sessionTarget?: SessionTarget;
  /** The same on every retry of this turn. */
  advancementKey: string;
  admission: TranscriptAnchor & { role: "user"; logicalTurnId: string };
  terminal: TranscriptAnchor;
  /** The turn's own messages, from `admission` to `terminal`. */
  messages: AgentMessage[];
  isHeartbeat?: boolean;
}

export interface CommitTurnResult {
  status: "committed" | "duplicate";
}

export interface SubagentSpawnParams {
  parentSessionKey: string;
  childSessionKey: string;
  contextMode?: "isolated" | "fork";
  parentSessionId?: string;
  parentSessionFile?: string;
  childSessionId?: string;
  childSessionFile?: string;
  ttlMs?: number;
}

export interface SubagentSpawnPreparation {
  /** Runs when the spawn fails after it was prepared. */
  rollback(): void | Promise<void>;
}

export type SubagentEndReason = "deleted" | "completed" | "swept" | "released";

export interface ToolDefinition {
  name: string;
  description?: string;
  /** A JSON Schema. */
  parameters?: unknown;
}

/** A tool that an engine offers the agent. A throw becomes an error result for the model. */
export interface EngineTool extends ToolDefinition {
  description: string;
  parameters: Record<string, unknown>;
  execute(
    args: Record<string, unknown>,
    context: SessionParams & { abortSignal?: AbortSignal },
  ): Promise<string>;
}

/** A throw, a missed deadline or a malformed result from any method quarantines the engine. */
export interface ContextEngine {
  readonly info: ContextEngineInfo;
  readonly tools?: readonly EngineTool[];
  /** When a session that has history is opened. */
  bootstrap?(params: BootstrapParams): Promise<BootstrapResult>;
  /** On append, unless turns are durable or there is an `ingestBatch`. */
  ingest(params: IngestParams): Promise<{ ingested: boolean }>;
  ingestBatch?(params: IngestBatchParams): Promise<{ ingestedCount: number }>;
  /** Before every model call. It must bear its own output as input. */
  assemble(params: AssembleParams): Promise<AssembleResult>;
  compact(params: CompactParams): Promise<CompactResult>;
  /** Once for each successful turn, in order. Store the turn and its key in one atomic write. */
  commitTurn?(params: CommitTurnParams): Promise<CommitTurnResult>;
  afterTurn?(params: AfterTurnParams): Promise<void>;
  /** After `bootstrap`, a successful turn and a compaction. */
  maintain?(params: MaintainParams): Promise<MaintenanceResult>;
  prepareSubagentSpawn?(params: SubagentSpawnParams): Promise<SubagentSpawnPreparation | undefined>;
  onSubagentEnded?(params: { childSessionKey: string; reason: SubagentEndReason }): Promise<void>;
  dispose?(): Promise<void>;
}

export interface ContextEngineFactoryContext {
  config?: unknown;
  agentDir?: string;
  workspaceDir?: string;
}

/**
 * Gives a message in the form that all but the log will see, or nothing to leave it as it is. It runs again
 * whenever the message is read, so it must answer the same each time, and leave its own output alone.
 */
export type Rewrite = (message: AgentMessage) => AgentMessage | undefined;

export interface ContextEngineFactory {
  (context: ContextEngineFactoryContext): ContextEngine | Promise<ContextEngine>;
  /** It is the factory's and not the engine's, so that it also holds while legacy stands in. */
  rewrite?: Rewrite;
}
