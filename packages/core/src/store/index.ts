export type { LogEntry } from "./entries.js";
export type {
  ContextStore,
  Damage,
  DamageOptions,
  Lease,
  LogQuery,
  ScopeState,
  SessionLog,
  StateReader,
  StateWriteOptions,
  StoredSession,
} from "./store.js";
export { memoryStore } from "./memory.js";
export { fileStore } from "./file/store.js";
export { exportSession, type ExportOptions } from "./transfer/export.js";
export { importSession, type ImportOptions } from "./transfer/import.js";
export type { ExportSource } from "./transfer/read.js";
