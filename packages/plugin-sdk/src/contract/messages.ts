export interface TextBlock {
  type: "text";
  text: string;
  textSignature?: string;
}

export interface ImageBlock {
  type: "image";
  /** Base64. */
  data: string;
  mimeType: string;
}

export interface ThinkingBlock {
  type: "thinking";
  thinking: string;
  /** Binds the block to the prompt that produced it. */
  thinkingSignature?: string;
  redacted?: boolean;
}

export interface ToolCallBlock {
  type: "toolCall";
  id: string;
  name: string;
  arguments: Record<string, unknown>;
  thoughtSignature?: string;
}

/** A block that the host keeps and prices but does not read. Any other `type` is treated alike. */
export interface OpaqueBlock {
  type: "file" | "audio" | "video" | "document" | "opaque";
  [field: string]: unknown;
}

export type ContentBlock = TextBlock | ImageBlock | ThinkingBlock | ToolCallBlock | OpaqueBlock;

export interface Usage {
  /** Excludes the cached tokens. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour. */
  cacheWrite1h?: number;
  totalTokens: number;
  cost: { input: number; output: number; cacheRead: number; cacheWrite: number; total: number };
}

export type StopReason = "stop" | "length" | "toolUse" | "error" | "aborted";

/** Marks a message that exists only in a view. A host never stores one. */
export interface Synthetic {
  kind: "summary" | "recall" | "note" | "repair";
  /** Ids of the messages that it quotes. */
  sources?: string[];
}

interface Envelope {
  /** Epoch milliseconds. */
  timestamp: number;
  id?: string;
  /** The speaker. */
  name?: string;
  /** Stays in the prompt through every compaction. */
  pinned?: boolean;
  synthetic?: Synthetic;
  /** What a converter needs to restore a provider's own shape. Never priced. */
  native?: unknown;
}

export interface UserMessage extends Envelope {
  role: "user";
  content: string | (TextBlock | ImageBlock)[];
  runtimeContextCarrier?: boolean;
}

export interface AssistantMessage extends Envelope {
  role: "assistant";
  content: (TextBlock | ThinkingBlock | ToolCallBlock)[];
  api: string;
  provider: string;
  model: string;
  usage: Usage;
  stopReason: StopReason;
  errorMessage?: string;
  responseId?: string;
}

export interface ToolResultMessage extends Envelope {
  role: "toolResult";
  toolCallId: string;
  toolName: string;
  content: (TextBlock | ImageBlock)[];
  isError: boolean;
  details?: unknown;
}

export interface CompactionSummaryMessage extends Omit<Envelope, "timestamp"> {
  role: "compactionSummary";
  timestamp: number | string;
  summary: string;
  tokensBefore: number;
  tokensAfter?: number;
  firstKeptEntryId?: string;
  details?: unknown;
}

export interface BranchSummaryMessage extends Envelope {
  role: "branchSummary";
  summary: string;
  fromId: string;
}

export interface CustomMessage extends Envelope {
  role: "custom";
  customType: string;
  content: string | (TextBlock | ImageBlock)[];
  display: boolean;
  details?: unknown;
  excludeFromContext?: boolean;
}

export interface BashExecutionMessage extends Envelope {
  role: "bashExecution";
  command: string;
  output: string;
  exitCode: number | undefined;
  cancelled: boolean;
  truncated: boolean;
  fullOutputPath?: string;
  excludeFromContext?: boolean;
}

/**
 * A message as an engine sees it, with every field of the contract filled in.
 * It may hold fields and blocks that are not listed here: pass them on.
 */
export type AgentMessage =
  | UserMessage
  | AssistantMessage
  | ToolResultMessage
  | CompactionSummaryMessage
  | BranchSummaryMessage
  | CustomMessage
  | BashExecutionMessage;

type Needing<Full, Key extends keyof Full> = Pick<Full, Key> & Partial<Omit<Full, Key | "content">>;
type Content = { content: string | ContentBlock[] };

/** The three roles that reach a model. */
export type PromptMessage =
  | (Needing<UserMessage, "role"> & Content)
  | (Needing<AssistantMessage, "role"> & Content)
  | (Needing<ToolResultMessage, "role" | "toolCallId"> & Content);

/** A message as a caller gives it and history returns it. Every `AgentMessage` is one. */
export type Message =
  | PromptMessage
  | (Needing<CustomMessage, "role"> & Content)
  | Needing<CompactionSummaryMessage, "role" | "summary">
  | Needing<BranchSummaryMessage, "role" | "summary">
  | Needing<BashExecutionMessage, "role" | "command" | "output">;
