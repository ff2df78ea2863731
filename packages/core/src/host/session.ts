import type { CompactResult, Message, SubagentEndReason, ToolDefinition } from "@ctxengine/plugin-sdk";
import type { CallNote } from "../calls/recorder.js";
import type { HistoryQuery, StoredMessage } from "../history/types.js";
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
import type { ReplyFacts } from "../tokens/usage.js";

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
  /** Assembles, runs `ask`, and runs it again with a mended prompt after a refusal. It stores no message. */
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
