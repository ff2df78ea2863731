import type {
  CompactResult,
  Llm,
  Logger,
  Message,
  SubagentEndReason,
  ToolDefinition,
} from "@ctxengine/plugin-sdk";
import type { Quarantine } from "@ctxengine/plugin-sdk/internal";
import type { CallNote } from "../calls/recorder.js";
import type { CompactionSettings } from "../compaction/sizes.js";
import type { Failure, HostEvent, HostEventType } from "../events/events.js";
import type { HistoryQuery, StoredMessage } from "../history/read.js";
import type { HostConfig } from "../plugins/config.js";
import type { PluginOptions } from "../plugins/register.js";
import type { SharedOptions } from "../session/state.js";
import type { HistoryTree } from "../session/tree.js";
import type {
  AppendOptions,
  AssembleOptions,
  CallOptions,
  CompactOptions,
  EndTurnOptions,
  Prompt,
  ToolCall,
  ToolResult,
} from "../session/types.js";
import type { ContextStore, StoredSession } from "../store/store.js";
import type { ModelLimits } from "../tokens/budget.js";
import type { ReplyFacts } from "../tokens/usage.js";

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

export interface SpawnOptions {
  /** `isolated`, the default, starts empty; `fork` starts with a copy of the parent's active history. */
  mode?: "isolated" | "fork";
  /** The most that a fork copies. Default: half of the budget. */
  forkTokens?: number;
  /** The child is ended as `swept` after this long. */
  ttlMs?: number;
  /** Starts the child's run. If it throws, the spawn is rolled back. */
  start?: (child: Subagent) => void | Promise<void>;
}

export interface Session {
  /** The id that was opened. */
  readonly id: string;
  readonly scope: string | undefined;
  /** One opaque object for each host. Two handles with the same `hostKey` and `id` are one session. */
  readonly hostKey: object;
  /** Stores the messages, all or none, and returns their ids. A known id is skipped. */
  append(messages: Message | readonly Message[], options?: AppendOptions): Promise<string[]>;
  assemble(options?: AssembleOptions): Promise<Prompt>;
  /** Assembles, runs `ask`, and runs it again with a corrected prompt after a refusal. It stores no message. */
  call<Reply>(ask: (prompt: Prompt) => Reply | Promise<Reply>, options?: CallOptions): Promise<Reply>;
  /** Corrects the count from a provider's usage object. `call` does it when its reply has a `usage`. */
  reportUsage(prompt: Prompt, usage: unknown, reply?: ReplyFacts): void;
  /** As the host's. */
  readonly rewritesMessages: boolean;
  /**
   * For adapters: says, once for each reason, that a request is about to go to the provider with no engine.
   * Throws `HOST_UNSUPPORTED` if the engine rewrites messages, and the request must then not be sent.
   */
  reportBypass(reason: string): void;
  /** With `recordCalls`: adds to the record of the call that sends `prompt`. What ends a call first stands. */
  noteCall(prompt: Prompt, note: CallNote): void;
  /** A failed turn stays in the history and is not committed to the engine. */
  endTurn(options?: EndTurnOptions): Promise<void>;
  /** Appends `input`, runs `run` and ends the turn, as failed if `run` throws. No other turn comes between. */
  turn<Result>(
    input: Message | readonly Message[],
    run: (session: Session) => Result | Promise<Result>,
  ): Promise<Result>;
  /** For adapters: runs `work` while no other `exclusive`, on any host, can move the current branch. Do not nest it. */
  exclusive<Result>(
    work: (tree: HistoryTree) => Promise<Result>,
    options?: { signal?: AbortSignal },
  ): Promise<Result>;
  /**
   * For adapters that are sent the whole conversation: a session in memory alone, to fit it with while the store
   * fails. `cause` is reported as an `error` event.
   */
  standby(cause: unknown): Session;
  compact(options?: CompactOptions): Promise<CompactResult>;
  /** Takes back the latest compaction. False if there is none. */
  undoCompaction(): Promise<boolean>;
  history(query?: HistoryQuery): Promise<StoredMessage[]>;
  /** Goes on from just after this message, or from the start with `null`. What followed it stays in the history. */
  rewind(id: string | null): Promise<void>;
  pin(id: string): Promise<void>;
  unpin(id: string): Promise<void>;
  /** The serving engine's tools. Offer them to the model beside your own. */
  tools(): Promise<Required<ToolDefinition>[]>;
  /** Runs one of them, and returns the result to append. */
  runTool(call: ToolCall, options?: { signal?: AbortSignal }): Promise<ToolResult>;
  /** For adapters that keep data of their own. The function tells whether the session was deleted after this call. */
  watchForDelete(): () => Promise<boolean>;
  spawn(id: string, options?: SpawnOptions): Promise<Subagent>;
  /** Resolves when background maintenance and queued compactions have ended. */
  idle(): Promise<void>;
  /** Waits for background work, then frees the session's memory. */
  close(): Promise<void>;
}

export interface Subagent extends Session {
  /** Tells the engine and closes the session; `deleted` also deletes it. Default `completed`. */
  end(reason?: SubagentEndReason): Promise<void>;
}
