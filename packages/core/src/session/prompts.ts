import {
  type AgentMessage,
  type AssembleResult,
  blocksOf,
  type ContextProjection,
  type Message,
} from "@ctxengine/plugin-sdk";
import { guard, isSignedThinking, type Part } from "@ctxengine/plugin-sdk/internal";
import type { PromptReport } from "../events/events.js";
import { sourceOf } from "../history/view.js";
import { Attachments } from "../overflow/attachments.js";
import type { Budget } from "../tokens/budget.js";
import { hasFile } from "../tokens/media.js";
import { budgetTooSmall } from "../tokens/preamble.js";
import { filledWindow, inputTokensOf, ranHostedTools, readUsage, type ReplyFacts } from "../tokens/usage.js";
import type { SentPrompt, SessionBudget } from "./budget.js";
import type { Generation } from "./generation.js";
import type { PromptLimits, SessionState } from "./state.js";
import type { Prompt, PromptSpec } from "./types.js";

/** An engine's view, and the history that it was given. */
export interface ProposedView extends AssembleResult {
  history: AgentMessage[];
}

/** What the host still needs to know of a prompt when the provider answers. */
interface PromptOrigin extends SentPrompt {
  /** Weak, so that a prompt which the caller keeps does not keep a closed session. */
  session: WeakRef<SessionBudget>;
  generation: Generation;
  hash: () => string;
}

const origins = new WeakMap<Prompt, PromptOrigin>();

export function originOf(prompt: Prompt): PromptOrigin | undefined {
  return origins.get(prompt);
}

/** Has the guard make a prompt of each view, reports on it, and remembers the last one for the reply to it. */
export class Prompts {
  private unanswered: { hash: () => string; pending: number } | undefined;
  private lastProjection: string | undefined;
  private readonly attachments = new Map<string | undefined, Attachments>();
  private readonly session: WeakRef<SessionBudget>;

  constructor(
    private readonly state: SessionState,
    budget: SessionBudget,
  ) {
    this.session = new WeakRef(budget);
  }

  attachmentsFor({ model }: Budget): Attachments {
    if (!this.attachments.has(model)) this.attachments.set(model, new Attachments());
    return this.attachments.get(model)!;
  }

  make(
    engine: string,
    view: ProposedView,
    spec: PromptSpec,
    { modelBudget: budget, maxPromptTokens, overflowed }: PromptLimits,
  ): Prompt {
    const { state, session } = this;
    const { writer, environment, generation } = state;
    const { history } = view;
    const { preamble, pending } = spec;
    const guarded = guard(
      {
        proposal: view.messages,
        addition: view.systemPromptAddition,
        history,
        unedited: writer.active.isUnedited && !pending.some((message) => sourceOf(message)?.original),
        preamble,
        budget: maxPromptTokens,
        bindsThinking: spec.bindsThinking !== false || environment.budgets.boundModels.has(budget.model),
        // After a refusal, a file no longer gets the benefit of the doubt.
        discountsFiles: !overflowed,
        withhold: (valid, repairs) => this.attachmentsFor(budget).withhold(valid, budget, repairs),
      },
      environment.parts,
    );
    if (!guarded) throw budgetTooSmall(preamble, maxPromptTokens);

    const { systemPrompt, parts, tokens, breakdown, repairs, clips, dropped, hash } = guarded;
    const projection = this.project(engine, view.contextProjection);
    const report = {
      budget: maxPromptTokens,
      breakdown,
      repairs,
      clips,
      dropped,
      ...state.takeReportItems(),
      projection,
    };
    const prompt: Prompt = {
      systemPrompt,
      messages: parts.map((part) => part.message),
      tokens,
      engine,
      report,
    };
    if (guarded.isWhole) prompt.whole = true;
    if (budget.loweredOutputCap !== undefined) prompt.maxOutputTokens = budget.loweredOutputCap;

    origins.set(prompt, { session, generation, engine, budget, tokens, parts, hash });
    this.unanswered = { hash, pending: pending.length };
    if (repairs.length > 0) state.emit({ type: "repair", repairs });
    if (clips.length > 0) state.emit({ type: "clip", clips });
    if (dropped.messages > 0) state.emit({ type: "drop", ...dropped });
    state.emit({ type: "prompt", engine, tokens, report });
    state.calls?.watch(prompt, { model: budget.model, history, preamble, tools: spec.tools });
    return prompt;
  }

  /** Call it for each appended message. For a reply with signed thinking, returns the hash of `prompt` (default: the last one). */
  hashAnsweredBy(message: Message, prompt?: Prompt): string | undefined {
    if (prompt) return blocksOf(message).some(isSignedThinking) ? originOf(prompt)?.hash() : undefined;
    const { unanswered } = this;
    if (!unanswered) return undefined;
    const isReply = message.role === "assistant";
    if (isReply || unanswered.pending-- === 0) this.unanswered = undefined;
    return isReply && blocksOf(message).some(isSignedThinking) ? unanswered.hash() : undefined;
  }

  private project(engine: string, given: ContextProjection | undefined): PromptReport["projection"] {
    const { mode, ...identity }: ContextProjection = given ?? { mode: "per_turn" };
    const before = this.lastProjection;
    this.lastProjection =
      mode === "per_turn"
        ? undefined
        : JSON.stringify([engine, identity.epoch, identity.fingerprint, this.state.writer.active.epoch]);
    return { mode, resend: before === undefined || before !== this.lastProjection, ...identity };
  }
}

/** Our price for a file is a rough guess, so a prompt with one says nothing of the model that others share. */
export function hasFiles(parts: readonly Part[]): boolean {
  return parts.some(({ message }) => hasFile(message));
}

/** Compares the provider's count of a prompt with ours. */
export function learnFromUsage(prompt: Prompt, usage: unknown, reply: ReplyFacts = {}): void {
  const origin = originOf(prompt);
  const reported = inputTokensOf(usage);
  if (!origin || reported === undefined || ranHostedTools(reply)) return;
  const { budget, tokens: sent } = origin;
  const window = reported + readUsage(usage).output;
  if (filledWindow(reply) && budget.isAbout(sent, reported)) budget.learnLimit("window", window);
  if (reported > sent * budget.ratio && hasFiles(origin.parts)) return;
  const session = origin.session.deref();
  if (session) session.learnCount(origin, reported);
  else budget.learnCount(sent, reported);
}
