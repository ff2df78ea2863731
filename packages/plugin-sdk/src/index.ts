export type {
  AfterTurnParams,
  AssembleParams,
  AssembleResult,
  BootstrapParams,
  BootstrapResult,
  CommitTurnParams,
  CommitTurnResult,
  CompactParams,
  CompactResult,
  ContextEngine,
  ContextEngineFactory,
  ContextEngineFactoryContext,
  ContextEngineInfo,
  ContextProjection,
  EngineTool,
  HostCapability,
  HostOperation,
  IngestBatchParams,
  IngestParams,
  MaintainParams,
  Rewrite,
  SessionParams,
  SubagentEndReason,
  SubagentSpawnParams,
  SubagentSpawnPreparation,
  ToolDefinition,
  TranscriptAnchor,
} from "./contract/engine.js";
export type {
  AgentMessage,
  AssistantMessage,
  BashExecutionMessage,
  BranchSummaryMessage,
  CompactionSummaryMessage,
  ContentBlock,
  CustomMessage,
  ImageBlock,
  Message,
  OpaqueBlock,
  PromptMessage,
  StopReason,
  Synthetic,
  TextBlock,
  ThinkingBlock,
  ToolCallBlock,
  ToolResultMessage,
  Usage,
  UserMessage,
} from "./contract/messages.js";
export type { MemoryProvider, Plugin, PluginApi } from "./contract/plugin.js";
export type {
  Llm,
  LlmCompleteParams,
  LlmCompleteResult,
  MaintenanceResult,
  RuntimeContext,
  RuntimeReason,
  RuntimeSettings,
  SessionTarget,
  TranscriptRewriteRequest,
} from "./contract/runtime.js";
export type {
  CompactionRequest,
  EngineStorage,
  HostServices,
  LoggedMessage,
  Logger,
  MemoryHit,
  MemoryNote,
  StorageChange,
  StorageQuery,
  TokenCounter,
  TranscriptPage,
  TranscriptReader,
} from "./contract/services.js";
export { clipText } from "./helpers/clip.js";
export { blocksOf, markAsData, syntheticMessage, textOf, toolCallsOf } from "./helpers/content.js";
export { commitOnce, DURABLE_TURNS } from "./helpers/durable-turns.js";
export { mapText } from "./helpers/map-text.js";
export { mapPaced } from "./helpers/pacing.js";
export { within } from "./helpers/timing.js";
export { isRecord, parseJsonObject, reasonOf, stringsIn } from "./helpers/values.js";
export { hostServices } from "./runtime/call-context.js";
export { defineEnginePlugin, type EnginePlugin } from "./plugin/define-plugin.js";
export { delegateCompactionToRuntime } from "./runtime/delegate.js";
export {
  PUBLIC_CONTEXT_ENGINE_OWNER,
  registerContextEngine,
  type RegistrationResult,
} from "./runtime/registry.js";
export type { Speaker } from "./helpers/rules.js";
export { type Passage, passagesOf } from "./helpers/speakers.js";
export { defineTool } from "./helpers/tools.js";
export { chooseCut, type Cut } from "./helpers/cut.js";
export { endsTurn, isUserRequest, roundsOf } from "./helpers/turns.js";
export { extractiveSummary } from "./summarize/journal/journal.js";
export { sliceUp } from "./summarize/slices.js";
export { Summarizer } from "./summarize/summarizer.js";
export { type ModelSummary, summarizeWithModel } from "./summarize/model.js";
export { renderTranscript } from "./summarize/transcript.js";
export { type Detail, findDetails } from "./summarize/details.js";
export type {
  Claim,
  CutContext,
  Digest,
  Note,
  ReserveContext,
  ShortenContext,
  Stage,
  StageContext,
  ViewContext,
} from "./window/stage.js";
export { isChat } from "./window/chat.js";
export { windowEngine, type WindowPlugin } from "./window/engine.js";
