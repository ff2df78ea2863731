export type { LogEntry } from "./entries.js";
export type {
  ContextStore,
  Damage,
  Lease,
  LogQuery,
  ScopeState,
  SessionLog,
  StateReader,
  StoredSession,
} from "./store.js";
export { memoryStore } from "./memory.js";
