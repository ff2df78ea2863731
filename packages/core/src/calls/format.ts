import type { Message } from "@ctxengine/plugin-sdk";
import type { CallFacts, PromptReport } from "../events/events.js";
import type { SeqRange } from "../store/entries.js";

/** Keys in a session's state. The number is the format's version. */
export const KEYS = { call: "calls/1/call/", blob: "calls/1/blob/", summary: "calls/1/summary" };

/** The name of a value that is stored once, under `KEYS.blob`. */
export type BlobId = string;

/** What the guard did to a prompt. */
export type GuardReport = Pick<PromptReport, "repairs" | "clips" | "dropped">;

/**
 * One model call. Its key is the log's last `seq` when it was stored, the id of the writer (one open
 * session in one process), and the writer's count of calls, so that keys sort in the order of the calls.
 */
export interface StoredCall extends CallFacts {
  /** The log's last `seq` when the prompt was assembled. */
  head: number;
  /** The first `seq` that the compaction in force kept. */
  firstKeptSeq?: number;
  system: BlobId;
  tools: BlobId;
  /** The prompt is the first `keep` messages of the same writer's call before, then those in `add`. */
  keep: number;
  /** Messages of the log, or the blobs of `StoredMessageForm`s. */
  add: (SeqRange | BlobId)[];
  /** The tokens of each message in `add`, which spare a reader the counting. */
  sizes: number[];
  guard?: BlobId;
  breakdown: PromptReport["breakdown"];
  fallbacks?: PromptReport["fallbacks"];
  degraded?: PromptReport["degraded"];
}

/** A message that the log does not hold in this form. */
export interface StoredMessageForm {
  fields: Omit<Message, "content">;
  /** The log entry that numbers in `content` refer to. */
  seq?: number;
  /** Blocks, where a number is the entry's block at that index. */
  content?: string | (number | object)[];
  /** In place of `content`: the text before and after the summary of the compaction at `seq`. */
  aroundSummary?: [string, string];
  /** Where that text was sent as several blocks, which a line break joins: the length of each. */
  blockLengths?: number[];
}

/** What a list of conversations says of one. */
export interface CallLabel {
  /** The program that made the calls, and its working directory. */
  client?: string;
  folder?: string;
  /** The same for a conversation, its subagents and its side calls. */
  group?: string;
  kind?: "main" | "subagent" | "side call";
}

export interface CallSummary {
  firstAt: number;
  lastAt: number;
  calls: number;
  compactions: number;
  /** Of the newest call. */
  model?: string;
  /** At list prices, of the calls whose usage was reported and whose model's prices are known. */
  dollars?: number;
  label?: CallLabel;
}
