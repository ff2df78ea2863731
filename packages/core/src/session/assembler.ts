import {
  type AgentMessage,
  type AssembleParams,
  type CompactionRequest,
  type Message,
  textOf,
} from "@ctxengine/plugin-sdk";
import {
  assembleAndCompact,
  fittedTokens,
  holdsPrompt,
  latestRequestIndex,
  sum,
} from "@ctxengine/plugin-sdk/internal";
import { sizesFor } from "../compaction/sizes.js";
import type { EngineInstance } from "../engines/instance.js";
import { ContextError } from "../errors.js";
import { observe } from "../events/telemetry.js";
import { parseMessage } from "../frozen.js";
import { withoutAbandoned } from "../history/abandoned.js";
import { undoCompactionsAt } from "../history/edits.js";
import { withListedForm } from "../history/listed.js";
import { rewritten, viewOf } from "../history/view.js";
import { measurePreamble } from "../tokens/preamble.js";
import type { SessionBudget } from "./budget.js";
import type { CompactionJob } from "./compactor.js";
import type { Delivery } from "./delivery.js";
import type { MaintenanceQueue } from "./maintenance.js";
import type { Prompts, ProposedView } from "./prompts.js";
import { type EngineRunner, runtimeContext, runtimeSettings, sessionParams } from "./runner.js";
import type { PromptLimits, SessionState } from "./state.js";
import type { AssembleOptions, Prompt, PromptSpec } from "./types.js";

/** A compaction is undone for a budget that is this many times the one that it was made for. */
const MUCH_LARGER = 1.3;
/** Undoing stops once the history fills this share of the budget. */
const REFILLED_SHARE = 0.5;

interface Proposal extends ProposedView {
  instance: EngineInstance;
  request?: CompactionRequest;
}

/** Asks the engine for a view, and compacts for as long as the engine or the size of the view calls for it. */
export class Assembler {
  private readonly autoCompaction: AutoCompaction;

  constructor(
    private readonly state: SessionState,
    private readonly runner: EngineRunner,
    private readonly delivery: Delivery,
    private readonly maintenance: MaintenanceQueue,
    private readonly budget: SessionBudget,
    private readonly prompts: Prompts,
  ) {
    this.autoCompaction = new AutoCompaction(state);
  }

  async specOf({ systemPrompt, pending = [], ...options }: AssembleOptions): Promise<PromptSpec> {
    const { parts, now, budgets } = this.state.environment;
    const { tools, model, maxOutputTokens } = options;
    if (!((maxOutputTokens ?? 0) >= 0))
      throw new ContextError("CONFIG_INVALID", "maxOutputTokens: expected zero or more.");
    if (!((options.keepFree ?? 0) >= 0))
      throw new ContextError("CONFIG_INVALID", "keepFree: expected zero or more.");
    if (!Array.isArray(pending))
      throw new ContextError("MESSAGE_INVALID", "pending: expected an array of messages.");
    const views = pending.map((message: Message, index) => {
      const source = { message: parseMessage(message, `pending[${index}]`) };
      return viewOf(rewritten(source, now(), this.state.writer.rewriter), now());
    });
    const preamble = measurePreamble(systemPrompt, tools, parts.counter, () =>
      this.state.writer.active.messages(),
    );
    await budgets.lookUp(model);
    return { ...options, pending: views, preamble };
  }

  assemble(spec: PromptSpec, limits?: PromptLimits): Promise<Prompt> {
    const { key, writer, environment } = this.state;
    const { model } = limits?.modelBudget ?? this.state.budgetOf(spec.model);
    return observe("assemble", { sessionKey: key, model }, async (observation) => {
      const history = observation.isWanted ? [...writer.active.messages(), ...spec.pending] : undefined;
      const prompt = await this.makePrompt(spec, limits ?? this.budget.forPrompt(spec));
      if (!history) return prompt;
      const { budget, dropped, clips, repairs } = prompt.report;
      const fixed = spec.preamble.systemTokens + spec.preamble.toolTokens;
      const before = fixed + sum(history, (message) => environment.parts.tokensOf(message));
      observation.tokens = { before, after: prompt.tokens };
      observation.labels["ctxengine.engine"] = prompt.engine;
      observation.details = {
        "ctxengine.budget": budget,
        "ctxengine.dropped": dropped.messages,
        "ctxengine.clips": clips.length,
        "ctxengine.repairs": repairs.length,
      };
      return prompt;
    });
  }

  private async makePrompt(spec: PromptSpec, limits: PromptLimits): Promise<Prompt> {
    const { state, maintenance } = this;
    if (!limits.overflowed) state.lastLimits = limits;
    await this.budget.storeModel(spec.model);
    if (!limits.overflowed) await this.restoreForLargerBudget(limits);
    const { parts } = state.environment;
    const messages = [...state.writer.active.messages(), ...spec.pending];
    await parts.measure(messages);
    await parts.countAhead(messages, limits.messageTokens);
    let triedAuto = false;
    return assembleAndCompact<Prompt, CompactionJob>(
      (mayCompact) =>
        state.steps.run(async () => {
          spec.signal?.throwIfAborted();
          const proposal = await this.runner.withEngineOrLegacy("assemble", (instance) =>
            this.propose(instance, spec, limits),
          );
          const job = this.compactionFor(proposal, limits, triedAuto);
          if (job && mayCompact) return { job };
          return { ready: this.prompts.make(proposal.instance.id, proposal, spec, limits) };
        }),
      async (job) => {
        triedAuto ||= job.trigger === "auto";
        return (await maintenance.compact({ ...job, signal: spec.signal })).progressed;
      },
    );
  }

  /** What was cut for a small model comes back for a large one. */
  private async restoreForLargerBudget({
    modelBudget: budget,
    messageTokens: tokenBudget,
  }: PromptLimits): Promise<void> {
    const { writer, steps } = this.state;
    for (;;) {
      const { checkpoint } = writer.active;
      const made = checkpoint?.madeFor;
      if (!made || budget.tokens <= made.tokens * MUCH_LARGER) return;
      // After a restart, the same model's budget is larger only until its next refusal.
      if (made.model === budget.model && budget.mark.configured <= made.configured * MUCH_LARGER) return;
      const enough = tokenBudget * REFILLED_SHARE;
      if (this.autoCompaction.count(writer.active.messages(), 0, tokenBudget, enough) > enough) return;
      await steps.run(() => undoCompactionsAt(writer, [checkpoint.seq]));
      if (writer.active.checkpoint?.seq === checkpoint.seq) return;
    }
  }

  private async propose(instance: EngineInstance, spec: PromptSpec, limits: PromptLimits): Promise<Proposal> {
    const { state, runner } = this;
    const { signal, tools = [] } = spec;
    runner.checkRequirements(instance, "agent-run");
    await this.delivery.catchUp(instance, signal);

    const { active } = state.writer;
    const history = active.messages();
    // An engine that owns compaction would count a long history without yielding to the event loop.
    if (instance.info.ownsCompaction) await state.environment.parts.countAhead(history, Infinity);
    for (const message of spec.pending)
      if (message.id === undefined || !active.find(message.id)) history.push(message);
    const latest = history[latestRequestIndex(history)];
    const params = (): AssembleParams => ({
      ...sessionParams(state),
      messages: [...history],
      tokenBudget: limits.messageTokens,
      availableTools: new Set((tools ?? []).map((tool) => tool.name)),
      model: limits.modelBudget.model,
      prompt: latest && textOf(latest),
      runtimeSettings: runtimeSettings(state, instance, limits),
      runtimeContext: runtimeContext(state, limits),
    });
    let request: CompactionRequest | undefined;
    const result = await runner.invoke(instance, "assemble", params, {
      signal,
      onRequest: (asked) => (request = asked),
    });

    const { parts } = state.environment;
    const view = instance.check("assemble", () =>
      [...result.messages].map((message, index) =>
        withListedForm(active, parts.adopt(message, "messages", index)),
      ),
    );
    const messages = await withoutAbandoned(state.writer, view, history);
    if (messages.length < view.length)
      state.noteDegraded(instance.id, "Messages of an abandoned branch were left out of the engine's view.");
    return { ...result, messages, instance, history, request };
  }

  private compactionFor(
    proposal: Proposal,
    limits: PromptLimits,
    triedAuto: boolean,
  ): CompactionJob | undefined {
    const { instance, request, messages, history, promptAuthority, systemPromptAddition } = proposal;
    const { epoch } = this.state.writer.active;
    if (request && holdsPrompt(request, instance.info))
      return { ...request, trigger: "requested", limits, epoch };
    if (request) this.maintenance.queue(request);

    const owns = instance.info.ownsCompaction === true;
    const countsHistory = promptAuthority === "preassembly_may_overflow";
    if (owns && !countsHistory) return undefined;
    const addition = systemPromptAddition
      ? Math.min(
          this.state.environment.parts.counter.countText(systemPromptAddition),
          limits.messageTokens / 4,
        )
      : 0;
    const measured = countsHistory ? history : messages;
    if (triedAuto) {
      this.autoCompaction.noteAttempt(measured, addition, limits);
      return undefined;
    }
    const tokens = this.autoCompaction.tokensOverTrigger(measured, addition, limits);
    if (tokens === undefined) return undefined;
    return {
      trigger: "auto",
      limits,
      epoch,
      native: !owns,
      currentTokenCount: Math.ceil(tokens),
      compactionTarget: "threshold",
    };
  }
}

/** After a compaction that left the history over the trigger, it must grow this much before the next try. */
const REGROWTH_SHARE = 0.05;

/** Decides when the host compacts by itself. */
class AutoCompaction {
  private lastAttempt: { epoch: string; tokens: number; tokenBudget: number } | undefined;

  constructor(private readonly state: SessionState) {}

  /** The size of the messages if it calls for a compaction. */
  tokensOverTrigger(
    messages: readonly AgentMessage[],
    extraTokens: number,
    { messageTokens: tokenBudget }: PromptLimits,
  ): number | undefined {
    const { compaction } = this.state.environment;
    if (compaction.auto === false) return undefined;
    const { lastAttempt } = this;
    const isBackingOff =
      lastAttempt?.epoch === this.state.writer.active.epoch && lastAttempt.tokenBudget === tokenBudget;
    const trigger = Math.max(
      sizesFor(tokenBudget, compaction).trigger,
      isBackingOff ? lastAttempt.tokens + tokenBudget * REGROWTH_SHARE : 0,
    );
    const tokens = this.count(messages, extraTokens, tokenBudget, trigger);
    return tokens > trigger ? tokens : undefined;
  }

  /** A compaction was tried, and these messages are what is left. */
  noteAttempt(
    messages: readonly AgentMessage[],
    extraTokens: number,
    { messageTokens: tokenBudget }: PromptLimits,
  ): void {
    const tokens = this.count(messages, extraTokens, tokenBudget, Infinity);
    this.lastAttempt = { epoch: this.state.writer.active.epoch, tokens, tokenBudget };
  }

  /** From the end, and only as far as needed: an imported history may be long and not counted yet. */
  count(messages: readonly AgentMessage[], extraTokens: number, tokenBudget: number, enough: number): number {
    const { parts } = this.state.environment;
    let tokens = extraTokens;
    for (let index = messages.length - 1; index >= 0 && tokens <= enough; index--) {
      tokens += fittedTokens(parts.tokensOf(messages[index]!), tokenBudget);
    }
    return tokens;
  }
}
