export { CORE_CONTEXT_ENGINE_OWNER, type Quarantine } from "@ctxengine/plugin-sdk/internal";
export type { CallLabel, CallSummary } from "./calls/format.js";
export { readCalls, readCallSummary, type RecordedCall } from "./calls/read.js";
export type { CallNote } from "./calls/recorder.js";
export {
  clearContextEngineRuntimeQuarantine,
  ensureContextEnginesInitialized,
  listContextEngineQuarantines,
  registerContextEngineForOwner,
  registerLegacyContextEngine,
} from "./engines/registry.js";
export {
  resolveContextEngine,
  resolveDefaultContextEngine,
  wrapContextEngineWithRuntimeQuarantine,
} from "./engines/resolve.js";
export { type Planning, type PlanningParams, runCompactionPlanningWorker } from "./compaction/worker/run.js";
export {
  compactContextEngineWithSafetyTimeout,
  compactEmbeddedAgentSessionDirect,
} from "./engines/sessionless.js";
export { ContextError, type ErrorCode } from "./errors.js";
export { createContextHost } from "./host/create.js";
export type {
  CallFacts,
  CallOutcome,
  Clip,
  CompactionRecord,
  CompactionTrigger,
  Failure,
  Fallback,
  HostEvent,
  HostEventType,
  HostHooks,
  PromptReport,
  Repair,
  RepairKind,
} from "./events/events.js";
export type { ContextHost, Health, HostOptions, Session, Subagent } from "./host/types.js";
export type { AssembleOptions, CallOptions, ClientFacts, Prompt } from "./session/types.js";
export type { ModelLimits } from "./tokens/budget.js";
export type { MessageList } from "./history/listed.js";
export type { StoredMessage } from "./history/read.js";
export {
  classifyProviderError,
  type ProviderErrorClass,
  type ProviderErrorRule,
} from "./overflow/classify.js";
export {
  defaultSlotIdForKey,
  type HostConfig,
  hostConfigJsonSchema,
  loadHostConfig,
  removePlugin,
  resolveCompactionTimeoutMs,
} from "./plugins/config.js";
export { loadPlugin, loadPlugins } from "./plugins/load.js";
export type { ActiveMessage, HistoryTree } from "./session/tree.js";
export type { LogEntry } from "./store/entries.js";
export { fileStore } from "./store/file/store.js";
export { scopeOfSession } from "./store/scopes.js";
export { memoryStore } from "./store/memory.js";
export type {
  ContextStore,
  Damage,
  DamageOptions,
  Lease,
  LogQuery,
  ScopeState,
  SessionLog,
  SessionQuery,
  StateReader,
  StateWriteOptions,
  StoredSession,
} from "./store/store.js";
export { exportSession } from "./store/transfer/export.js";
export { importSession } from "./store/transfer/import.js";
export { lookUpModel, type ModelFacts } from "./tokens/catalogue.js";
export { createO200kCounter } from "./tokens/counter.js";
export { readUsage, type ReplyFacts, type TokenUsage } from "./tokens/usage.js";
