import type { HostCapability, Llm } from "@ctxengine/plugin-sdk";
import type { Billing } from "@ctxengine/plugin-sdk/cost";
import { rewriteMessage } from "@ctxengine/plugin-sdk/host";
import { Queue } from "@ctxengine/plugin-sdk/internal";
import { CallRecorder } from "../calls/recorder.js";
import type { CompactionSettings } from "../compaction/sizes.js";
import { boundLlm, type EngineCall } from "../engines/call.js";
import type { Supervisor } from "../engines/supervisor.js";
import { ContextError } from "../errors.js";
import type { Emitter } from "../events/emitter.js";
import type { CompactionRecord, Fallback, HostEvent, HostHooks, PromptReport } from "../events/events.js";
import { observe } from "../events/telemetry.js";
import { LogWriter } from "../history/log-writer.js";
import type { Parts } from "../history/parts.js";
import type { ProviderErrorRule } from "../overflow/classify.js";
import type { DeleteListener, MemorySlot } from "../plugins/register.js";
import type { ContextStore, DamageOptions } from "../store/store.js";
import { Activity } from "../activity.js";
import type { Budget, Budgets, ModelLimits, OwnRatios } from "../tokens/budget.js";
import type { Generation } from "./generation.js";
import { Ownership } from "./ownership.js";

/** The options of a host that its sessions read. */
export interface SharedOptions {
  /** Default: exact o200k. */
  countTokens?: (text: string) => number;
  /** One price for every image. Default: by its size in pixels, up to 4,784. */
  imageTokens?: number;
  /** What this host can do, against engines' `hostRequirements`. Default: all but a backend thread. */
  capabilities?: readonly HostCapability[];
  /** Serve only an engine with durable turns. */
  requireDurableTurns?: boolean;
  /** Throw `ENGINE_FAILED` in place of falling back to legacy. */
  strict?: boolean;
  /** Tried before the built-in rules. */
  errorRules?: readonly ProviderErrorRule[];
  llm?: Llm;
  /** Store each model call with its session, for the inspector, and emit `call` events. */
  recordCalls?: boolean;
  hooks?: HostHooks;
  workspaceDir?: string;
}

/** What every session of one host shares. */
export interface Environment<Options = SharedOptions> {
  options: Options;
  timeouts: { callMs: number; compactMs: number; leaseMs: number };
  compaction: CompactionSettings;
  store: ContextStore;
  supervisor: Supervisor;
  memory: MemorySlot | undefined;
  deletions: DeleteListener[];
  budgets: Budgets;
  parts: Parts;
  emitter: Emitter;
  now: () => number;
}

/** A session that is never prompted keeps only this many of each kind. */
const MAX_REPORT_ITEMS = 100;

type ReportItems = Pick<PromptReport, "compactions" | "fallbacks" | "degraded">;

/** The model that a prompt or a compaction is for, and the tokens available to it. */
export interface PromptLimits {
  /** The model, and what it takes in all. */
  modelBudget: Budget;
  /** The tokens that the engine is given for messages, by our count. */
  messageTokens: number;
  /** What the guard allows the whole prompt. The engine may be asked for less: to cut before the client does, or for `keepFree`. */
  maxPromptTokens: number;
  billing?: Billing;
  /** Set while an overflow is recovered from. */
  overflowed?: boolean;
}

function pushBounded<T>(items: T[], item: T): void {
  if (items.push(item) > MAX_REPORT_ITEMS) items.shift();
}

/** What the parts of one open session share. */
export class SessionState {
  readonly writer: LogWriter;
  /** See `SessionRuntime` for the order of the queues. */
  readonly steps = new Queue();
  readonly activity = new Activity();
  /** Plugins' `sessionCache` values. */
  readonly caches = new Map<string, unknown>();
  readonly calls: CallRecorder | undefined;
  readonly damageOptions: DamageOptions;
  readonly ownership: Ownership;
  readonly key: string;
  /** Work between prompts is done for the last prompt's model. */
  lastLimits: PromptLimits;
  private readonly ratios: OwnRatios = new Map();
  private unreported: ReportItems = { compactions: [], fallbacks: [], degraded: [] };

  constructor(
    readonly generation: Generation,
    readonly environment: Environment,
  ) {
    const key = (this.key = generation.key);
    const { store, timeouts, now, emitter } = environment;
    const { engineId, rewrite } = environment.supervisor;
    this.damageOptions = {
      onDamage: (damage) => {
        emitter.logger.warn(`Stored data at ${damage.place} is damaged and was set aside: ${damage.reason}`);
        this.emit({ type: "damage", ...damage });
      },
    };
    this.writer = new LogWriter(store.open(key, this.damageOptions), {
      sessionKey: key,
      leaseMs: timeouts.leaseMs,
      now,
      rewriter:
        rewrite &&
        ((message, timestamp) =>
          rewriteMessage(message, timestamp, rewrite, (reason) => this.noteDegraded(engineId, reason))),
      onError: (error) => this.fail("store", error),
      check: () => this.ownership.check(),
      mayStoreState: () => !generation.awaitsNewRun,
      onChanged: async (change) => {
        if (change === "deleted") generation.deletedBy ??= "another host";
        else await this.ownership.refresh();
        generation.throwIfDeleted();
      },
    });
    this.ownership = new Ownership(generation, this.writer);
    this.calls = environment.options.recordCalls ? new CallRecorder(this) : undefined;
    this.lastLimits = this.budgetWithoutPrompt(undefined);
  }

  get scope(): string | undefined {
    const { caller, storedScope } = this.ownership;
    return caller ? caller.scope : storedScope;
  }

  /** The model of the session handle whose operation is running, or else the host's. */
  get llm(): Llm | undefined {
    return this.ownership.caller?.llm ?? this.environment.options.llm;
  }

  /** That model, as a plugin gets it for one call. */
  llmFor(call: EngineCall): Llm | undefined {
    const { llm, environment } = this;
    return llm && boundLlm(llm, call, environment.timeouts.compactMs);
  }

  /** Runs a write that a plugin asks for, unless its call is over. Closing the session waits for it. */
  writeFor<T>(call: EngineCall, write: () => Promise<T>): Promise<T> {
    const written = this.activity.track(async () => {
      call.throwIfEnded();
      return write();
    });
    // A plugin that does not wait for its write must not take the process down.
    written.catch(() => {});
    return written;
  }

  /** With no system prompt or tools to take off, the messages have the whole budget. */
  budgetWithoutPrompt(model: string | ModelLimits | undefined): PromptLimits {
    const budget = this.budgetOf(model);
    return { modelBudget: budget, messageTokens: budget.countable, maxPromptTokens: budget.countable };
  }

  budgetOf(model: string | ModelLimits | undefined, outputCap?: number, account?: string): Budget {
    return this.environment.budgets.of(model, this.ratios, outputCap, [this.scope, account]);
  }

  emit(event: HostEvent): void {
    event.sessionKey = this.key;
    this.environment.emitter.emit(event);
  }

  fail(operation: string, error: unknown): void {
    if (ContextError.is(error, "SESSION_DELETED")) return;
    this.environment.emitter.fail(operation, error, this.key);
  }

  noteFallback(fallback: Fallback): void {
    pushBounded(this.unreported.fallbacks, fallback);
    this.emit({ type: "fallback", ...fallback });
    void observe(
      "fallback",
      { sessionKey: this.key, model: this.lastLimits.modelBudget.model },
      async ({ labels }) => {
        labels["ctxengine.engine"] = fallback.engineId;
        labels["ctxengine.operation"] = fallback.operation;
      },
    );
  }

  noteCompaction(record: CompactionRecord): void {
    pushBounded(this.unreported.compactions, record);
    this.emit({ type: "compaction", ...record });
  }

  noteDegraded(engineId: string, reason: string): void {
    if (this.unreported.degraded.includes(reason)) return;
    pushBounded(this.unreported.degraded, reason);
    this.emit({ type: "degraded", engineId, reason });
  }

  /** What happened since the last prompt, for the next one's report. */
  takeReportItems(): ReportItems {
    const { unreported } = this;
    this.unreported = { compactions: [], fallbacks: [], degraded: [] };
    return unreported;
  }
}
