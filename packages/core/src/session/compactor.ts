import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { AgentMessage, CompactionRequest, CompactParams, CompactResult } from "@ctxengine/plugin-sdk";
import {
  abortable,
  latestRequestIndex,
  DEFAULT_CONTEXT_ENGINE_ID,
  Queue,
  reasonOf,
} from "@ctxengine/plugin-sdk/internal";
import { draftCompaction, type Proposal } from "../compaction/draft.js";
import { EngineCall } from "../engines/call.js";
import type { EngineInstance } from "../engines/instance.js";
import { ContextError } from "../errors.js";
import type { CompactionTrigger, HostHooks } from "../events/events.js";
import { type Observation, observe } from "../events/telemetry.js";
import { frozenCopy } from "../frozen.js";
import { LONG_BATCH } from "../history/log-writer.js";
import { AGENT_ID, lifecycleParams, type EngineRunner } from "./runner.js";
import type { PromptLimits, SessionState } from "./state.js";

export interface CompactionJob extends CompactionRequest {
  trigger: CompactionTrigger;
  limits: PromptLimits;
  currentTokenCount?: number;
  signal?: AbortSignal;
  /** By the host's own compaction, whichever engine serves. */
  native?: boolean;
  /** The history's epoch when it was requested. If another compaction comes first, this one is skipped. */
  epoch?: string;
  /** Other hosts may go on with the session meanwhile. */
  inBackground?: boolean;
}

export interface CompactionOutcome {
  result: CompactResult;
  /** Whether the history is now compacted further, by this job or by one that came first. */
  progressed: boolean;
}

const SUPERSEDED: CompactResult = {
  ok: true,
  compacted: false,
  reason: "The history changed while it was being compacted.",
};

/** Runs a session's compactions one at a time, without holding up appends, and stores their results. */
export class Compactor {
  private readonly queue = new Queue();

  constructor(
    private readonly state: SessionState,
    private readonly runner: EngineRunner,
  ) {}

  compact(job: CompactionJob): Promise<CompactionOutcome> {
    const { writer, activity, environment } = this.state;
    const work = async (): Promise<CompactionOutcome> => {
      job.signal?.throwIfAborted();
      const stale = job.epoch !== undefined && job.epoch !== writer.active.epoch && !job.customInstructions;
      if (stale) return { result: SUPERSEDED, progressed: true };
      const { epoch } = writer.active;
      const legacy = job.native ? await environment.supervisor.legacy() : undefined;
      const about = { sessionKey: this.state.key, model: job.limits.modelBudget.model };
      const result = await observe("compact", about, (observation) =>
        this.runWithHooks(job, legacy, observation),
      );
      return { result, progressed: result.compacted || epoch !== writer.active.epoch };
    };
    const queued = (): Promise<CompactionOutcome> =>
      this.queue.run(job.inBackground ? work : () => writer.hold(work, job.signal));
    return abortable(activity.track(queued), job.signal);
  }

  /** Runs the job, with its events and hooks. A failure is a result; only an abort and strict mode throw. */
  private async runWithHooks(
    job: CompactionJob,
    legacy: EngineInstance | undefined,
    observation: Observation,
  ): Promise<CompactResult> {
    const { state } = this;
    const { trigger } = job;
    let engine: string | undefined;
    const attempt = async (instance: EngineInstance): Promise<CompactResult> => {
      const isFirstAttempt = engine === undefined;
      engine = instance.id;
      if (isFirstAttempt) {
        state.emit({ type: "compaction-start", trigger, engine });
        await this.hook("beforeCompaction", (hooks) =>
          hooks.beforeCompaction?.({ sessionKey: state.key, trigger, engine: instance.id }),
        );
      }
      return this.attempt(instance, job);
    };

    let result: CompactResult;
    let thrown: { error: unknown } | undefined;
    try {
      result = await (legacy ? attempt(legacy) : this.runner.withEngineOrLegacy("compact", attempt));
    } catch (error) {
      if (engine === undefined) throw error;
      if (job.signal?.aborted || ContextError.is(error, "ENGINE_FAILED")) thrown = { error };
      result = { ok: false, compacted: false, reason: reasonOf(error) };
    }

    const { ok, compacted, reason, result: { tokensBefore, tokensAfter, firstKeptEntryId } = {} } = result;
    const status = !ok ? "failed" : compacted ? "applied" : "skipped";
    const about = { trigger, engine: engine! };
    observation.tokens = { before: tokensBefore, after: tokensAfter };
    Object.assign(observation.labels, {
      "ctxengine.engine": engine,
      "ctxengine.trigger": trigger,
      "ctxengine.status": status,
    });
    if (!ok) observation.labels["error.type"] = "compaction_failed";
    state.noteCompaction({ ...about, status, reason, tokensBefore, tokensAfter, firstKeptEntryId });
    await this.hook("afterCompaction", (hooks) =>
      hooks.afterCompaction?.({ sessionKey: state.key, ...about, result }),
    );
    if (thrown) throw thrown.error;
    return result;
  }

  private async attempt(instance: EngineInstance, job: CompactionJob): Promise<CompactResult> {
    const { state } = this;
    const { active } = state.writer;
    const { epoch } = active;
    const messages = active.messages();
    const {
      force = false,
      compactionTarget = "budget",
      customInstructions,
      currentTokenCount,
      limits,
      signal,
    } = job;

    let native: CompactResult | undefined;
    const params = (call: EngineCall): CompactParams => ({
      ...lifecycleParams(state, instance, call, limits),
      agentId: AGENT_ID,
      messages: [...messages],
      tokenBudget: limits.messageTokens,
      force,
      compactionTarget,
      ...(customInstructions !== undefined && { customInstructions }),
      ...(currentTokenCount !== undefined && { currentTokenCount }),
      abortSignal: call.signal,
    });
    const compactNatively = async (asked: CompactParams, call: EngineCall): Promise<CompactResult> =>
      (native = await this.compactNatively(asked, messages, limits, call));
    const answer = await this.runner.invoke(instance, "compact", params, {
      signal,
      long: true,
      compactNatively,
    });
    if (!answer.ok || !answer.compacted) return { ...answer, compacted: false };

    // An engine that delegates need not pass the whole result on.
    const given =
      answer.result?.firstKeptEntryId === undefined && native?.compacted ? native.result : answer.result;
    if (!given) return answer;
    const result = {
      ...given,
      details: instance.check("compact", () => frozenCopy(given.details, "details")),
    };
    await this.checkCut(instance, result.firstKeptEntryId);
    if (messages.length > LONG_BATCH) await setImmediate();
    const requestId = messages[latestRequestIndex(messages)]?.id;
    return this.store({ engine: instance.id, result, requestId }, answer, epoch, job);
  }

  private async checkCut(instance: EngineInstance, id: string | undefined): Promise<void> {
    const { active, log } = this.state.writer;
    if (id === undefined || active.find(id) || (await log.find([id])).length > 0) return;
    throw instance.malformed("compact", `result.firstKeptEntryId: the session has no message "${id}"`);
  }

  private async store(
    proposal: Proposal,
    answer: CompactResult,
    epoch: string,
    { signal, trigger, limits }: CompactionJob,
  ): Promise<CompactResult> {
    const { writer, environment } = this.state;
    let superseded = false;
    const [entry] = await writer.write((active) => {
      signal?.throwIfAborted();
      superseded = active.epoch !== epoch;
      const drafts = superseded ? [] : draftCompaction(writer, environment.parts, proposal);
      return trigger === "manual"
        ? drafts
        : drafts.map((draft) => ({ ...draft, madeFor: limits.modelBudget.mark }));
    });
    if (superseded) return { ...SUPERSEDED };

    const { details, ...rest } = proposal.result;
    const result = details === undefined ? rest : proposal.result;
    if (entry?.type !== "compaction") {
      // The engine may have compacted only its own state, which its token counts show.
      const didNothing = result.tokensAfter !== undefined && result.tokensAfter >= result.tokensBefore;
      return didNothing
        ? { ok: true, compacted: false, reason: answer.reason ?? "The compaction freed nothing." }
        : answer;
    }
    const { firstKeptEntryId, tokensAfter, sessionId } = entry;
    return {
      ...answer,
      result: { ...result, firstKeptEntryId, tokensAfter, sessionId, sessionFile: writer.sessionFile },
    };
  }

  private async compactNatively(
    params: CompactParams,
    history: AgentMessage[],
    limits: PromptLimits,
    call: EngineCall,
  ): Promise<CompactResult> {
    const { state } = this;
    const { parts, compaction } = state.environment;
    const { compactNatively } = await import("../compaction/native.js");
    const abortSignal = call.signal;
    // An engine may hand over its own versions of messages, such as redacted ones.
    const versions = new Map(params.messages?.map((message) => [message.id, message]));
    const messages = history.map((message) =>
      message.id === undefined ? message : parts.adopt(versions.get(message.id) ?? message, "messages"),
    );
    const answer = await compactNatively(
      { ...params, messages, tokenBudget: params.tokenBudget ?? limits.messageTokens, abortSignal },
      {
        counter: { countText: parts.counter.countText, countMessage: parts.countMessage },
        settings: compaction,
        modelBudget: limits.modelBudget.countable,
        llm: state.llmFor(call),
        onDegraded: (reason) => state.noteDegraded(DEFAULT_CONTEXT_ENGINE_ID, reason),
      },
    );
    return answer.result ? { ...answer, result: { ...answer.result, sessionId: randomUUID() } } : answer;
  }

  private async hook(name: keyof HostHooks, run: (hooks: HostHooks) => void | Promise<void>): Promise<void> {
    const { options, timeouts } = this.state.environment;
    const { hooks } = options;
    if (!hooks?.[name]) return;
    await new EngineCall(name, { ms: timeouts.callMs })
      .run(() => run(hooks))
      .catch((error: unknown) => this.state.fail(name, error));
  }
}
