import type { AgentMessage, Message, PromptMessage, ToolDefinition } from "@ctxengine/plugin-sdk";
import type { PromptReport } from "../events/events.js";
import type { ModelLimits } from "../tokens/budget.js";
import type { Preamble } from "../tokens/preamble.js";

/** What the caller knows of the client whose request this is. Only a host with `tokenBudget: "auto"` reads it. */
export interface ClientFacts {
  /** The size of a prompt, in the provider's tokens, at which it compacts by itself. Infinity for near the window. */
  compactsAt?: number;
  /** The request asks the provider to cache it for an hour. */
  cachesAnHour?: boolean;
  /** The model runs on the user's own machines, so there is no bill to lower. */
  isLocal?: boolean;
}

export interface AssembleOptions {
  systemPrompt?: string;
  /** A `deferred` tool costs nothing until the provider's tool search has found it. */
  tools?: readonly (ToolDefinition & { deferred?: boolean })[];
  /** A model's name, or its limits where they differ from the host's. */
  model?: string | ModelLimits;
  /** Names the key or endpoint that the request uses. Limits learnt from refusals hold for one account and scope. */
  account?: string;
  /** The output cap that this request will carry. Room is kept for it. */
  maxOutputTokens?: number;
  /** Asks the engine to leave this many tokens of the budget free, up to a tenth, for what you add to the prompt. */
  keepFree?: number;
  /** False for a model whose signed thinking holds after any prefix, which is then never left out. */
  bindsThinking?: boolean;
  client?: ClientFacts;
  signal?: AbortSignal;
  /** Placed after the history for this prompt alone, and not stored. */
  pending?: readonly Message[];
}

/** A caller's options, checked and measured once. */
export interface PromptSpec extends Omit<AssembleOptions, "pending"> {
  preamble: Preamble;
  pending: AgentMessage[];
}

export interface CallOptions extends AssembleOptions {
  /** Set it if the function passes on `prompt.maxOutputTokens`: a refused output cap is then lowered and retried. */
  lowerOutputCap?: boolean;
  /** Wraps each step that reads or writes the history: an assembly, or the undo of a compaction. With it, the session is not held while the model answers. */
  aroundStep?: <T>(step: () => Promise<T>) => Promise<T>;
}

export interface Prompt {
  /** The caller's, then the engine's addition. */
  systemPrompt: string;
  /** Frozen. One that nobody changed is the message as it was appended, with its id. */
  messages: PromptMessage[];
  /** System prompt, tools and messages together. */
  tokens: number;
  /** The engine that really served. */
  engine: string;
  report: PromptReport;
  /** It is the whole conversation with nothing added, but for the repairs in its report. */
  whole?: true;
  /** The output cap to send, where a higher one is known not to work. */
  maxOutputTokens?: number;
}

export interface AppendOptions {
  /** The messages were recorded elsewhere, and do not answer this session's last prompt. */
  imported?: boolean;
  /** The prompt that they answer, where calls overlap. */
  answers?: Prompt;
}

export interface EndTurnOptions {
  failed?: boolean;
  isHeartbeat?: boolean;
}

export interface CompactOptions {
  customInstructions?: string;
  signal?: AbortSignal;
}

export interface ToolCall {
  id: string;
  name: string;
  arguments?: Record<string, unknown>;
}

export type ToolResult = Extract<PromptMessage, { role: "toolResult" }>;
