import type { ContextEngineFactory, Plugin } from "@ctxengine/plugin-sdk";

/** A plugin, an engine's factory, or the id of a registered engine. */
export type EngineUnderTest = Plugin | ContextEngineFactory | string;

export interface EngineCheckOptions {
  engineConfig?: unknown;
  /** Default 1. */
  seed?: number;
  /** Random conversations for each case. Default 8. */
  runs?: number;
  /** The deadline of each engine call. Default 10,000. */
  timeoutMs?: number;
  /** Cases to leave out, each with its reason. */
  skip?: Partial<Record<EngineCaseId, string>>;
}

export type EngineCaseId =
  | "contract"
  | "budget"
  | "pairing"
  | "task"
  | "own-output"
  | "compaction"
  | "abort"
  | "commit"
  | "restart"
  | "instance-per-turn"
  | "isolation";

/** A turn, by the number of words in each of its messages. */
export interface TurnShape {
  request: number;
  /** Each round is one reply with a tool call for each of these results. */
  rounds: number[][];
  reply: number;
}

export interface Conversation {
  budget: number;
  turns: TurnShape[];
}

export type EngineCaseResult = { id: EngineCaseId; title: string } & (
  | { status: "passed" }
  | { status: "skipped"; reason: string }
  | {
      status: "failed";
      reason: string;
      /** The smallest conversation that was found to fail. */
      smallest: Conversation;
    }
);

export interface EngineReport {
  /** No case failed. */
  ok: boolean;
  seed: number;
  cases: EngineCaseResult[];
}
