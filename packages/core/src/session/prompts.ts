import { blocksOf, type ContextProjection, type Message } from "@ctxengine/plugin-sdk";
import { type Guarded, isSignedThinking, type Part } from "@ctxengine/plugin-sdk/internal";
import type { PromptReport } from "../events/events.js";
import { type Budget, MIN_CALIBRATION_TOKENS } from "../tokens/budget.js";
import { hasFile } from "../tokens/media.js";
import { filledWindow, inputTokensOf, ranHostedTools, readUsage, type ReplyFacts } from "../tokens/usage.js";
import type { Generation } from "./generation.js";
import type { RunBudget, SessionState } from "./state.js";
import type { Prompt } from "./types.js";

interface PublishInput {
  engine: string;
  budget: number;
  run: RunBudget;
  contextProjection: ContextProjection | undefined;
  /** How many messages were pending. */
  pending: number;
}

/** What the host still needs to know of a prompt when the provider answers. */
export interface PromptOrigin {
  /** Weak, so that a prompt which the caller keeps does not keep a closed session. */
  session: WeakRef<SessionState>;
  generation: Generation;
  budget: Budget;
  tokens: number;
  parts: readonly Part[];
  hash: () => string;
}

const origins = new WeakMap<Prompt, PromptOrigin>();

export function originOf(prompt: Prompt): PromptOrigin | undefined {
  return origins.get(prompt);
}

/** Hands prompts out with their reports, and remembers the last for the reply to it. */
export class Prompts {
  private unanswered: { hash: () => string; pending: number } | undefined;
  private lastProjection: string | undefined;
  private readonly session: WeakRef<SessionState>;

  constructor(private readonly state: SessionState) {
    this.session = new WeakRef(state);
  }

  publish(guarded: Guarded, { engine, budget, run, contextProjection, pending }: PublishInput): Prompt {
    const { state } = this;
    const { systemPrompt, parts, tokens, breakdown, repairs, clips, dropped } = guarded;
    const projection = this.project(engine, contextProjection);
    const report = { budget, breakdown, repairs, clips, dropped, ...state.takeNotes(), projection };
    const prompt: Prompt = {
      systemPrompt,
      messages: parts.map((part) => part.message),
      tokens,
      engine,
      report,
    };
    if (guarded.isWhole) prompt.whole = true;
    const maxOutputTokens = run.budget.loweredOutputCap;
    if (maxOutputTokens !== undefined) prompt.maxOutputTokens = maxOutputTokens;

    origins.set(prompt, {
      session: this.session,
      generation: state.generation,
      budget: run.budget,
      tokens,
      parts,
      hash: guarded.hash,
    });
    this.unanswered = { hash: guarded.hash, pending };
    if (repairs.length > 0) state.emit({ type: "repair", repairs });
    if (clips.length > 0) state.emit({ type: "clip", clips });
    if (dropped.messages > 0) state.emit({ type: "drop", ...dropped });
    state.emit({ type: "prompt", engine, tokens, report });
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
    const { mode, ...marks }: ContextProjection = given ?? { mode: "per_turn" };
    const before = this.lastProjection;
    this.lastProjection =
      mode === "per_turn"
        ? undefined
        : JSON.stringify([engine, marks.epoch, marks.fingerprint, this.state.writer.active.epoch]);
    return { mode, resend: before === undefined || before !== this.lastProjection, ...marks };
  }
}

/** No tokenizer counts less than this share of our count, so a smaller figure means that the prompt was truncated. */
const TRUNCATED_SHARE = 0.6;
/** A count that stands still while the prompt grows is a server's cap, once it is this far below ours. */
const CAPPED_SHARE = 0.95;

const lastUsage = new WeakMap<SessionState, { sent: number; reported: number }>();

/** Our price for a file is a rough guess, so a prompt with one says nothing of the model that others share. */
export function hasFiles(parts: readonly Part[]): boolean {
  return parts.some(({ message }) => hasFile(message));
}

/** What a provider may bill for much less than we do, or for nothing: all but text and calls. */
function uncertainTokens(parts: readonly Part[]): number {
  let tokens = 0;
  for (const { message, counter } of parts)
    for (const block of blocksOf(message))
      if (block.type !== "text" && block.type !== "toolCall") tokens += counter.countBlock(block);
  return tokens;
}

/** Applies what was learnt about a model, and says so if it changed anything. */
export function learn<T>(state: SessionState, budget: Budget, update: () => T): T {
  const figures = (): string => [budget.tokens, budget.maxOutputTokens, budget.ratio].join();
  const before = figures();
  const answer = update();
  const { model, tokens, maxOutputTokens, ratio } = budget;
  if (figures() !== before)
    state.emit({ type: "limit", model, budget: tokens, maxOutputTokens, countRatio: ratio });
  return answer;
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
  const state = origin.session.deref();
  if (!state) return budget.learnCount(sent, reported);
  const last = lastUsage.get(state);
  lastUsage.set(state, { sent, reported });
  if (last && budget.isAbout(sent, reported)) state.growth.add(sent - last.sent, reported - last.reported);
  const certain = reported < sent * CAPPED_SHARE ? sent - uncertainTokens(origin.parts) : sent;
  const isCapped = last?.reported === reported && sent > last.sent && reported < certain * CAPPED_SHARE;
  if (certain < MIN_CALIBRATION_TOKENS || (reported >= certain * TRUNCATED_SHARE && !isCapped)) {
    learn(state, budget, () => budget.learnCount(sent, reported));
    return;
  }
  state.emit({ type: "truncation", model: budget.model, sent, reported });
  const warning = `The provider counted ${reported} of the ${sent} tokens sent, so it may be truncating prompts. Check the model's window.`;
  state.environment.emitter.logger.warn(warning);
  state.noteDegraded(prompt.engine, warning);
}
