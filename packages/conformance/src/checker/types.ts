import type { Message, ToolDefinition } from "@ctxengine/plugin-sdk";

/** What a model is sent. A host's `Prompt` is one, and so is a line of `ctxengine replay --prompts`. */
export interface CheckedPrompt {
  systemPrompt?: string;
  messages: readonly Message[];
}

export interface Pricing {
  tools?: readonly ToolDefinition[];
  /** Default: exact o200k. */
  countTokens?: (text: string) => number;
  /** Default 85. */
  imageTokens?: number;
}

export interface CheckOptions extends Pricing {
  budget: number;
  /** The caller's own, which the prompt's must start with. */
  systemPrompt?: string;
  /** The messages so far, pending ones included; the current turn is enough. Without it the task is not checked. */
  history?: readonly Message[];
  /** The prompt that a thinking signature was made for. Without it signatures are not checked. */
  signedFor?: (signature: string) => CheckedPrompt | undefined;
}

export type ViolationRule =
  | "over-budget"
  | "role"
  | "opening"
  | "empty-message"
  | "empty-block"
  | "misplaced-block"
  | "broken-call"
  | "duplicate-call-id"
  | "missing-result"
  | "orphan-result"
  | "ill-formed-text"
  | "stale-thinking"
  | "system-prompt"
  | "ending"
  | "request-lost"
  | "request-doubled"
  | "round-lost"
  | "needless-clip";

export interface Violation {
  guarantee: "fits" | "valid" | "keeps-task";
  rule: ViolationRule;
  message: string;
  /** The position in the prompt's messages. */
  index?: number;
}
