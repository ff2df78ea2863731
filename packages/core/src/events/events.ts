import type { CompactResult, SubagentEndReason } from "@ctxengine/plugin-sdk";
import type { BilledTokens } from "@ctxengine/plugin-sdk/cost";
import type { Clip, GuardReport, Repair, RepairKind } from "@ctxengine/plugin-sdk/internal";

export type { Clip, Repair, RepairKind };

/** Legacy did an operation in the selected engine's place. */
export interface Fallback {
  engineId: string;
  operation: string;
  reason: string;
}

export type CompactionTrigger = "auto" | "manual" | "overflow" | "requested";

export interface CompactionRecord {
  trigger: CompactionTrigger;
  engine: string;
  status: "applied" | "skipped" | "failed";
  reason?: string;
  tokensBefore?: number;
  tokensAfter?: number;
  firstKeptEntryId?: string;
}

/** Something that went wrong in an engine which still serves. */
export interface Failure {
  /** Or the id of the plugin that logged it. */
  engineId: string;
  kind: "compaction" | "logged-error";
  /** Compactions that failed since the last that was applied, or errors logged since the last `release`. */
  count: number;
  /** Of the latest. */
  reason: string;
}

/** What was done to make one prompt, and to the session since the prompt before. */
export interface PromptReport extends GuardReport {
  budget: number;
  compactions: CompactionRecord[];
  fallbacks: Fallback[];
  /** Lesser work, such as an extractive summary in place of the model's. */
  degraded: string[];
  /** For a host with a lasting backend thread: whether to send it the context anew. */
  projection: {
    mode: "per_turn" | "thread_bootstrap";
    resend: boolean;
    epoch?: string;
    fingerprint?: string;
  };
}

/** `refused` is an error from the provider, `failed` any other, and `interrupted` an abort or a stream that broke off. */
export type CallOutcome = "answered" | "refused" | "failed" | "interrupted";

/** One model call, as a host with `recordCalls` records it. */
export interface CallFacts {
  /** When its prompt was ready, in epoch milliseconds, and how long it took from then. */
  at: number;
  ms?: number;
  model?: string;
  engine: string;
  budget: number;
  /** Of what was sent, by our count. */
  tokens: number;
  /** From 0. Later steps send the same prompt with the results of the engine's tools. */
  step: number;
  outcome: CallOutcome;
  error?: string;
  stopReason?: string;
  /** As the provider reported it. */
  usage?: BilledTokens;
  /** Since the call before. */
  compactions?: CompactionRecord[];
}

interface EventFields {
  quarantine: { engineId: string; operation: string; reason: string };
  release: { engineId: string };
  fallback: Fallback;
  degraded: { engineId: string; reason: string };
  repair: { repairs: Repair[] };
  clip: { clips: Clip[] };
  drop: PromptReport["dropped"];
  prompt: { engine: string; tokens: number; report: PromptReport };
  /** A model call has ended. Only with `recordCalls`. */
  call: { call: CallFacts };
  "compaction-start": { trigger: CompactionTrigger; engine: string };
  compaction: CompactionRecord;
  maintenance: { engineId: string; changed: boolean; rewrittenEntries: number; bytesFreed: number };
  turn: { status: "committed" | "failed" };
  overflow: { attempt: number; tokens: number; limit?: number; used?: number };
  /** The provider's numbers changed the budget, the output cap or the correction of the count. */
  limit: { model: string | undefined; budget: number; maxOutputTokens?: number; countRatio: number };
  /** The provider reported far fewer input tokens than it was sent. */
  truncation: { model: string | undefined; sent: number; reported: number };
  "subagent-spawn": { childSessionKey: string; mode: "isolated" | "fork" };
  "subagent-end": { childSessionKey: string; reason: SubagentEndReason };
  damage: { place: string; reason: string; setAsideAt?: string };
  /** Work that no caller waits for has failed: a hook, the memory plugin, a delivery that will be retried. */
  error: { operation: string; reason: string };
}

export type HostEventType = keyof EventFields;

export type HostEvent<Type extends HostEventType = HostEventType> = {
  [Each in Type]: { type: Each; sessionKey?: string } & EventFields[Each];
}[Type];

interface CompactionHookParams {
  sessionKey: string;
  trigger: CompactionTrigger;
  engine: string;
}

/** Awaited, within `timeouts.callMs`, around every compaction. One that fails is an `error` event. */
export interface HostHooks {
  beforeCompaction?(params: CompactionHookParams): void | Promise<void>;
  afterCompaction?(params: CompactionHookParams & { result: CompactResult }): void | Promise<void>;
}
