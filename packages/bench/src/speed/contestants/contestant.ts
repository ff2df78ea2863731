import type { PromptMessage } from "@ctxengine/plugin-sdk";
import { standardWorkload } from "../../workload.js";

export const BUDGET = 32_000;

export const ENGINES = ["legacy", "rolling-window", "summarizing", "rag", "working-set"] as const;
export type EngineName = (typeof ENGINES)[number];
export type ContestantName =
  EngineName | "pi" | "splitMessages" | "trimMessages" | "trimMessages, discarding" | "floor";

/** Where a conversation is stored. */
export type StoreSpec =
  | { kind: "memory" }
  | { kind: "file"; dir: string }
  | { kind: "postgres"; connectionString: string; schema: string };

/** One conversation in one library. */
export interface Conversation {
  /** Adds whole turns by the quickest way that leaves the library in its usual state. Not timed. */
  fill(messages: PromptMessage[]): unknown;
  /**
   * Converts a turn, which is not timed. The function that it returns is timed: it appends the turn and returns the
   * prompt.
   */
  prepareTurn(turn: PromptMessage[]): () => readonly unknown[] | Promise<readonly unknown[]>;
  close?(): Promise<void>;
}

export interface Contestant {
  start(store: StoreSpec, name: string): Conversation | Promise<Conversation>;
  /** Opens a stored conversation and gives its first prompt. */
  reopen?(store: StoreSpec, name: string, request: PromptMessage): Promise<readonly unknown[]>;
}

const summaries = standardWorkload("en", 7);

/** What every summarizer's model answers, at once. */
export function writeSummary(): string {
  return summaries.prose(20);
}
