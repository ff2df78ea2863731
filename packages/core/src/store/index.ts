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
