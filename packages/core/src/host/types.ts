import type { Llm, Logger } from "@ctxengine/plugin-sdk";
import type { Quarantine } from "@ctxengine/plugin-sdk/internal";
import type { CompactionSettings } from "../compaction/sizes.js";
import type { Failure, HostEvent, HostEventType } from "../events/events.js";
import type { HostConfig } from "../plugins/config.js";
import type { PluginOptions } from "../plugins/register.js";
import type { SharedOptions } from "../session/state.js";
import type { ContextStore, StoredSession } from "../store/store.js";
import type { ModelLimits } from "../tokens/budget.js";
import type { Session } from "./session.js";

export interface HostOptions<EngineConfig = unknown> extends PluginOptions<EngineConfig>, SharedOptions {
  config?: HostConfig;
  /** A model's id, or its limits. Default: the model that each call names, or else a window of 128,000. */
  model?: string | ModelLimits;
  /**
   * A number is the most that a prompt may take, with nothing taken off for the reply, whatever `model` gives.
   * `window`, the default, cuts when the model's window is full, and `auto` as soon as that lowers the bill.
   */
  tokenBudget?: number | "auto" | "window";
  /** Default: `memoryStore()`. */
  store?: ContextStore;
  timeouts?: {
    /** For each engine call but `compact` and background `maintain`. Default 10,000. */
    callMs?: number;
    /** Default 180,000. */
    compactMs?: number;
    /** How long to wait for a session that another host is writing. Default 30,000. */
    leaseMs?: number;
  };
  compaction?: CompactionSettings;
  /** Lift a quarantine after this long. Default: never. */
  retryAfterMs?: number;
  /** Idle sessions past this many leave memory, and are read again on use. Default 1,000. */
  maxOpenSessions?: number;
  /** So do those past this size of active history in all. Default: a sixteenth of Node's heap limit. */
  maxOpenBytes?: number;
  onEvent?: (event: HostEvent) => void;
  /** Default: warnings and errors go to the console. */
  logger?: Logger;
  /** Handed to engine factories. */
  agentDir?: string;
  /** The clock for timestamps and cooldowns. */
  now?: () => number;
}

export interface SessionOptions {
  /** A user or tenant. It is stored with the session, which then opens with no other, nor without it. */
  scope?: string | number;
  /** Gives a session that has a history and no scope to this scope. Without it, such a session is refused. */
  adopt?: boolean;
  /** Overrides the host's for the work that this handle starts. */
  llm?: Llm;
}

export interface Health {
  /** The engine that serves now. */
  engine: string;
  quarantined: Quarantine[];
  /** Compactions that keep failing, and errors that plugins logged. Absent if there are none. */
  failures?: Failure[];
}

export interface ContextHost {
  /** The engine has a `rewrite`, so no message may reach a provider but through a session's prompt. */
  readonly rewritesMessages: boolean;
  session(id: string, options?: SessionOptions): Promise<Session>;
  /** For adapters: a stand-in for a session that cannot be opened. See `Session.standby`. */
  standby(id: string, cause: unknown, options?: SessionOptions): Session;
  /** Deletes a session with its engine state. False if there was none. */
  deleteSession(id: string): Promise<boolean>;
  /** For data that you keep beside a session. Each delete waits for the listener. Returns a function that removes it. */
  onDeleteSession(listener: (id: string) => unknown): () => void;
  /** The sessions of a scope, or with no argument of every scope, the last written first. */
  listSessions(query?: { scope: string | number }): Promise<StoredSession[]>;
  /** Deletes all that is stored for a user or tenant, and returns the ids of its sessions. */
  deleteScope(scope: string | number): Promise<string[]>;
  /** Resolves when no session has work in progress. A serverless function can hand it to `waitUntil`. */
  idle(): Promise<void>;
  health(): Health;
  /** Lifts the selected engine's quarantine. It then catches up on what it missed. */
  release(engineId?: string): void;
  /** Returns a function that stops listening. */
  on<Type extends HostEventType>(type: Type, listener: (event: HostEvent<Type>) => void): () => void;
  /** Waits for work in progress, then disposes of the engine and closes the store. */
  dispose(): Promise<void>;
}
