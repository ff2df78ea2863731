import { blocksOf } from "@ctxengine/plugin-sdk";
import { isMedia } from "../guard/clip.js";
import type { Part } from "../guard/part.js";
import type { Prompt } from "../host/types.js";
import { originOf } from "../session/prompts.js";
import type { SessionState } from "../session/state.js";
import { type Budget, SMALLEST_TELLING_PROMPT } from "../tokens/budget.js";
import { inputTokensOf } from "../tokens/usage.js";

/** No tokenizer is this much thriftier than ours, so a smaller figure means that text was thrown away. */
const TRUNCATED_SHARE = 0.6;
/** A count that stands still while the prompt grows is a server's cap, once it is this far below ours. */
const CAPPED_SHARE = 0.95;

const lastUsage = new WeakMap<SessionState, { sent: number; reported: number }>();

/** Our price for a file is a rough guess, so a prompt with one says nothing of the model that others share. */
export function hasFiles(parts: readonly Part[]): boolean {
  return parts.some(({ message }) =>
    blocksOf(message).some((block) => isMedia(block) && block.type !== "image"),
  );
}

/** Applies a lesson about a model, and says so if it changed anything. */
export function learn<T>(state: SessionState, budget: Budget, lesson: () => T): T {
  const figures = (): string => [budget.tokens, budget.maxOutputTokens, budget.ratio].join();
  const before = figures();
  const answer = lesson();
  const { model, tokens, maxOutputTokens, ratio } = budget;
  if (figures() !== before)
    state.emit({ type: "limit", model, budget: tokens, maxOutputTokens, countRatio: ratio });
  return answer;
}

/** Compares the provider's count of a prompt with ours. */
export function learnFromUsage(prompt: Prompt, usage: unknown): void {
  const origin = originOf(prompt);
  const reported = inputTokensOf(usage);
  if (!origin || reported === undefined) return;
  const { budget, tokens: sent } = origin;
  if (reported > sent * budget.ratio && hasFiles(origin.parts)) return;
  const state = origin.session.deref();
  if (!state) return budget.learnCount(sent, reported);
  const last = lastUsage.get(state);
  lastUsage.set(state, { sent, reported });
  const isCapped = last?.reported === reported && sent > last.sent && reported < sent * CAPPED_SHARE;
  if (sent < SMALLEST_TELLING_PROMPT || (reported >= sent * TRUNCATED_SHARE && !isCapped)) {
    learn(state, budget, () => budget.learnCount(sent, reported));
    return;
  }
  state.emit({ type: "truncation", model: budget.model, sent, reported });
  const warning = `The provider counted ${reported} of the ${sent} tokens sent, so it may be truncating prompts. Check the model's window.`;
  state.environment.emitter.logger.warn(warning);
  state.noteDegraded(prompt.engine, warning);
}
