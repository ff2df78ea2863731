import { abortable, reasonOf } from "@ctxengine/plugin-sdk/internal";
import { noteAnswer, noteCall } from "../calls/recorder.js";
import { ContextError } from "../errors.js";
import { observe } from "../events/telemetry.js";
import { undoCompactionsAt } from "../history/edits.js";
import { attachmentLimit, isMostlyAttachments } from "../overflow/attachments.js";
import {
  classifyProviderError,
  type ErrorDetails,
  errorDetailsOf,
  type ProviderErrorClass,
} from "../overflow/classify.js";
import { factsOf, filledWindow, saysNothing } from "../tokens/usage.js";
import type { SentPrompt } from "./budget.js";
import { hasFiles, learnFromUsage, originOf } from "./prompts.js";
import type { SessionRuntime } from "./runtime.js";
import type { CallOptions, Prompt, PromptSpec } from "./types.js";

/** Assembles, asks, and asks again with a corrected prompt for as long as that can help. */
export async function callModel<Reply>(
  runtime: SessionRuntime,
  ask: (prompt: Prompt) => Reply | Promise<Reply>,
  options: CallOptions,
  throwIfDisposed: () => void,
): Promise<Reply> {
  const { state, assembler } = runtime;
  const { signal, lowerOutputCap = false, aroundStep } = options;
  const spec = await assembler.specOf(options);
  const recovery = new ErrorRecovery(runtime, spec, lowerOutputCap);
  const step = <T>(work: () => Promise<T>): Promise<T> =>
    state.activity.track(aroundStep ? () => aroundStep(work) : work);
  const prepare = (work: () => Promise<Prompt>): Promise<Prompt> => abortable(step(work), signal);

  async function askWithRetries(first: Prompt): Promise<Reply> {
    for (let prompt = first; ;) {
      const sent = prompt;
      let reply: Reply;
      let facts: ReturnType<typeof factsOf>;
      try {
        reply = await ask(sent);
        facts = factsOf(reply);
        if (filledWindow(facts) && saysNothing(facts))
          throw new Error(
            `The context window was exceeded: the model stopped with ${String(facts.stopReason)}.`,
          );
      } catch (error) {
        noteCall(sent, signal?.aborted ? { outcome: "interrupted" } : { error });
        if (signal?.aborted) throw error;
        throwIfDisposed();
        state.generation.noteFailedCall();
        prompt = await prepare(() => runtime.withLease(() => recovery.after(error, sent), signal));
        continue;
      }
      noteAnswer(sent, facts);
      recovery.succeeded(sent);
      learnFromUsage(sent, facts.usage, facts);
      return reply;
    }
  }

  const prompt = await prepare(() => runtime.assemble(spec));
  try {
    // The lease is held during the model call, so that another host cannot write into an open turn.
    // Other work in this process shares the lease, and is not blocked.
    const isInTurn = !aroundStep && state.writer.active.turnFirstSeq !== undefined;
    return await (isInTurn
      ? state.writer.hold(() => askWithRetries(prompt), signal)
      : askWithRetries(prompt));
  } catch (error) {
    recovery.failed();
    if (recovery.compactionSeqs.length > 0)
      await step(() => runtime.edit((writer) => undoCompactionsAt(writer, recovery.compactionSeqs))).catch(
        (cause: unknown) => state.fail("undoCompaction", cause),
      );
    throw error;
  }
}

/** What each retry keeps of the messages, where the error's numbers do not say how much is too much. */
const SHRINK_SHARES = [0.7, 0.6, 0.5];
/** Numbers that cut less than this off the prompt do not explain why it was refused. */
const EXPLAINED_SHARE = 0.98;
/** No model's window is smaller, so a refusal of less was about something else. */
const MIN_CREDIBLE_CEILING = 1_024;
const USUAL_OUTPUT_CAP = 4_096;

const MAX_ATTACHMENT_LIMITS = 6;

/** What one `session.call` does about a provider's errors. */
class ErrorRecovery {
  private retries = 0;
  private ceiling: number | undefined;
  /** The size that was refused, if `ceiling` is a guess that is worth keeping once it works. */
  private guessedFrom: number | undefined;
  private limitsTried = 0;
  private suspects: Set<string>[] | undefined;
  private restoreLimits: (() => void) | undefined;
  /** Of the compactions that were made for a refusal. */
  readonly compactionSeqs: number[] = [];

  constructor(
    private readonly runtime: SessionRuntime,
    private readonly spec: PromptSpec,
    private readonly lowersOutputCap: boolean,
  ) {}

  /** The prompt to try next. Throws where another try would not help. */
  async after(error: unknown, prompt: Prompt): Promise<Prompt> {
    const { state, assembler, budget } = this.runtime;
    const refusal = classifyProviderError(error, state.environment.options.errorRules);
    const origin = originOf(prompt)!;
    const details = errorDetailsOf(error);
    this.restoreLimits ??= this.snapshot(origin);
    const isTooMuchText = details.isTooLarge && !isMostlyAttachments(origin.parts);
    if (refusal.kind === "overflow" || (refusal.kind === "media" && isTooMuchText))
      return observe(
        "overflow",
        { sessionKey: state.key, model: origin.budget.model },
        async (observation) => {
          observation.tokens.before = origin.tokens;
          observation.details = { "ctxengine.attempt": this.retries + 1, "ctxengine.limit": refusal.limit };
          const smaller = await this.shrink(error, refusal, details, origin);
          observation.tokens.after = smaller.tokens;
          return smaller;
        },
      );
    const mayLowerCap = this.lowersOutputCap && this.retries < SHRINK_SHARES.length;
    const { boundModels } = state.environment.budgets;
    const learnsBinding =
      details.bindsThinking && this.spec.bindsThinking === false && !boundModels.has(origin.budget.model);
    if (learnsBinding) boundModels.add(origin.budget.model);
    const isFixed =
      learnsBinding ||
      (refusal.kind === "media" && this.withholdMore(error, details, origin)) ||
      (refusal.kind === "output_cap" && mayLowerCap && this.lowerOutputCap(refusal, origin));
    if (!isFixed) throw error;
    return assembler.assemble(this.spec, budget.forPrompt(this.spec, this.ceiling));
  }

  succeeded(prompt: Prompt): void {
    const { budget, tokens, parts } = originOf(prompt)!;
    this.runtime.prompts.attachmentsFor(budget).noteAccepted(parts);
    const { ceiling = 0, guessedFrom } = this;
    this.runtime.budget.learn(budget, () => {
      budget.learnAccepted(tokens);
      if (guessedFrom !== undefined && ceiling >= MIN_CREDIBLE_CEILING)
        budget.learnCeiling(ceiling, guessedFrom);
    });
  }

  /** No retry succeeded, so the limits that were inferred from the refusals are discarded. */
  failed(): void {
    this.restoreLimits?.();
  }

  private snapshot({ budget }: SentPrompt): () => void {
    const attachments = this.runtime.prompts.attachmentsFor(budget);
    const [{ refused }, restore] = [attachments, budget.snapshot()];
    return () => {
      attachments.refused = refused;
      restore();
    };
  }

  private async shrink(
    error: unknown,
    { kind, limit, used }: ProviderErrorClass,
    { limitsInput }: ErrorDetails,
    { budget, tokens, parts }: SentPrompt,
  ): Promise<Prompt> {
    const { runtime, spec } = this;
    const { state, assembler, maintenance } = runtime;
    const share = SHRINK_SHARES[this.retries++];
    state.emit({ type: "overflow", attempt: this.retries, tokens, limit, used });
    // Figures that do not match this prompt may be another model's, such as an embedder's.
    const stated = used ?? (limit && Math.max(limit, tokens));
    const credible = !stated || budget.isAbout(tokens, stated);
    if (credible) {
      runtime.budget.learn(budget, () => {
        if (limit !== undefined && limit > 0)
          budget.learnLimit(limitsInput ? "maxInputTokens" : "window", limit);
        if (used !== undefined) budget.learnRefusedCount(tokens, used);
      });
    }
    const giveUp = (why: string): unknown =>
      kind === "media"
        ? error
        : new ContextError(
            "CONTEXT_OVERFLOW",
            `The provider refused a prompt of ${tokens} tokens as too long${limit ? ` for its limit of ${limit}` : ""}, and ${why}. ` +
              "Check the model's window, the output cap, and the size of the system prompt and tools.",
            { cause: error },
          );
    if (share === undefined) throw giveUp(`${SHRINK_SHARES.length} ever smaller retries did not help`);

    const fixed = spec.preamble.systemTokens + spec.preamble.toolTokens;
    const explained = budget.countable < tokens * EXPLAINED_SHARE;
    this.ceiling = explained
      ? budget.countable
      : Math.min(budget.countable, fixed + Math.floor((tokens - fixed) * share));
    this.guessedFrom = !explained && credible && !hasFiles(parts) ? tokens : undefined;
    const before = state.writer.active.head.seq;
    try {
      const limits = runtime.budget.forPrompt(spec, this.ceiling);
      const { signal } = spec;
      await maintenance.compact({
        trigger: "overflow",
        limits,
        force: true,
        compactionTarget: "budget",
        currentTokenCount: used ?? tokens,
        signal,
      });
      const prompt = await assembler.assemble(spec, limits);
      if (prompt.tokens < tokens) return prompt;
    } catch (failure) {
      if (!ContextError.is(failure, "BUDGET_TOO_SMALL")) throw failure;
    } finally {
      for (const entry of await state.writer.readAfter(before, Infinity))
        if (entry.type === "compaction") this.compactionSeqs.push(entry.seq);
    }
    throw giveUp("it cannot be made smaller");
  }

  private withholdMore(error: unknown, details: ErrorDetails, { budget, parts }: SentPrompt): boolean {
    const limit = this.limitsTried++ < MAX_ATTACHMENT_LIMITS && attachmentLimit(parts, details);
    if (limit) {
      budget.learnAttachments(limit);
      return true;
    }
    const attachments = this.runtime.prompts.attachmentsFor(budget);
    const next = (this.suspects ??= attachments.suspects(
      parts,
      `${reasonOf(error)} ${String(Object(error).body)}`,
    )).shift();
    attachments.refused = next ?? attachments.refused;
    return next !== undefined;
  }

  private lowerOutputCap({ limit, used }: ProviderErrorClass, { budget }: SentPrompt): boolean {
    this.retries++;
    const asked = budget.maxOutputTokens ?? Infinity;
    // A limit at or above the cap that was sent cannot be an output limit, so it is the window.
    const window =
      limit !== undefined && (used !== undefined || limit >= Math.min(asked, budget.tokens))
        ? limit
        : undefined;
    const cap = Math.floor(
      window === undefined
        ? (limit ?? Math.min(asked / 2, USUAL_OUTPUT_CAP))
        : Math.min(window / 4, asked / 2),
    );
    if (cap < 1) return false;
    // Every session shares the cap, so it is not lowered further for this prompt: the prompt shrinks instead.
    this.runtime.budget.learn(budget, () => {
      budget.learnOutputCap(cap);
      if (window !== undefined) budget.learnLimit("window", window);
    });
    return true;
  }
}
