import type { EngineTool, Rewrite } from "../contract/engine.js";
import type { AgentMessage, ToolCallBlock, ToolResultMessage, UserMessage } from "../contract/messages.js";
import type { MemoryProvider } from "../contract/plugin.js";
import type { Llm } from "../contract/runtime.js";
import type { HostServices } from "../contract/services.js";

type Eventually<Value> = Value | Promise<Value>;

/** The room that a stage would like, in tokens. Claims that are too much together are shared fairly. */
export interface Claim {
  /** For what `onCut` writes. Default, as for `inject`: a tenth of the budget. */
  digest?: number;
  /** For what `inject` adds to a turn, and for what `afterRound` adds to one round. */
  inject?: number;
  /** What a cut keeps word for word. The smallest claim holds. Default: half of what is unclaimed. */
  tail?: number;
  /** For the user's earlier words. The largest claim holds. Default: 5% of the budget, up to 4,000. */
  requests?: number;
  /** For a journal of all that was said and done, in place of the user's words alone. The largest claim holds. */
  journal?: number;
  /** With less than this free, the window is cut between turns, ahead of need. The largest claim holds. */
  headroom?: number;
}

export interface StageContext {
  host: HostServices;
  /** The tokens that a cut divides among the stages. For `inject` and `afterRound`, the limit for all messages. */
  budget: number;
  /** The names of the tools that the last prompt offered. */
  tools: ReadonlySet<string>;
  /** The host's model, in `onCut` and `maintain`, if it has one. */
  llm?: Llm;
  /** Aborts when the driver stops waiting for this hook. */
  signal: AbortSignal;
}

/** What a stage leaves at a cut. */
export interface Digest<State = unknown> {
  /** Stands at the head of the prompt, marked as data, until the next cut. Clipped to the room. */
  text: string;
  /** Plain JSON, with no Set or Map. It is stored with the cut, so it follows branches, undo and restarts. */
  state?: State;
}

export interface ReserveContext<State = unknown> extends StageContext {
  messages: readonly AgentMessage[];
  /** This stage's digest from the last cut. */
  digest?: Digest<State>;
}

export interface CutContext extends StageContext {
  /** What stays word for word, as the prompt will show it. A later cut evicts these in their turn. */
  kept: readonly AgentMessage[];
  /** The `seq` of the tail's first message. */
  firstKeptSeq: number;
  /** The journal's text after this cut. A stage that `summarizes` is asked before it is written. */
  journal: string;
  /** What the caller of this compaction wants kept. */
  instructions?: string;
  /** For a stage that `summarizes`: what another engine, or a stage that is gone, left as its summary. */
  inherited?: { text: string; details?: unknown };
}

export interface ViewContext<State = unknown> extends StageContext {
  /** This stage's digest from the last cut. */
  digest?: Digest<State>;
  /** The latest request. `message` is absent where the host shows only its text. */
  request: { text: string; message?: AgentMessage };
}

export interface ShortenContext extends StageContext {
  /** The results of the round that this result or call is in. */
  round: readonly AgentMessage[];
  /** The size of the messages after that round. */
  newerTokens: number;
}

/** A string is marked as data for you. A message, from `syntheticMessage`, is sent as it is. */
export type Note = string | UserMessage | undefined;

/** One policy of a window. A hook that throws or hangs is left out and reported, and the others go on. */
export interface Stage<State = unknown> {
  /** Its state is stored under this. */
  id: string;
  /** As a message arrives. If it fails, a placeholder is sent in the message's place. */
  rewrite?: Rewrite;
  /** A number is the room for its digest and for its notes. Default: a tenth of the budget. */
  reserve?(budget: number, context: ReserveContext<State>): number | Claim;
  /** When the window is full: the tokens of text that a tool result keeps, a text to replace it, or nothing. */
  shorten?(result: ToolResultMessage, context: ShortenContext): number | string | undefined;
  /** When the window is full: shorter arguments for a call that has been answered, or nothing. */
  shortenCall?(call: ToolCallBlock, context: ShortenContext): Record<string, unknown> | undefined;
  /** At a cut. Each message is evicted once, as it was before any shortening. Return `undefined` to keep the last digest. */
  onCut?(
    evicted: readonly AgentMessage[],
    previous: Digest<State> | undefined,
    room: number,
    context: CutContext,
  ): Eventually<Digest<State> | string | undefined>;
  /** As a turn opens: text for just before its request. It stays the same until the turn ends, then goes. */
  inject?(view: readonly AgentMessage[], room: number, context: ViewContext<State>): Eventually<Note>;
  /**
   * Text to follow the tool round that `view` ends on; `view` has earlier notes too. It stays until the
   * next cut. It is not stored but asked for again after a restart, so let it depend on its arguments alone.
   */
  afterRound?(view: readonly AgentMessage[], room: number, context: ViewContext<State>): Eventually<Note>;
  /** After a turn and after a cut. */
  maintain?(context: StageContext): Promise<void>;
  tools?: readonly EngineTool[];
  /** Lets the plugin serve the memory slot. */
  memory?: MemoryProvider;
  /** Its digest is the session's summary: it takes over another engine's, and outlasts the stage. */
  summarizes?: boolean;
  /** Replies wait neither for `maintain` nor for a cut ahead of need. */
  background?: boolean;
  /** For one call of a hook. Default: 10 s, or 150 s where it is offered a model. */
  timeoutMs?: number;
}
