import { blocksOf } from "@ctxengine/plugin-sdk";
import type { Part } from "@ctxengine/plugin-sdk/internal";
import type { Prompt } from "./types.js";
import { originOf } from "./prompts.js";
import type { Needs } from "./state.js";
import { type Budget, SMALLEST_TELLING_PROMPT } from "../tokens/budget.js";
import { hasFile } from "../tokens/media.js";
import { filledWindow, inputTokensOf, readUsage, ranHostedTools, type ReplyFacts } from "../tokens/usage.js";

export type LearnNeeds = Needs<"emit" | "noteDegraded" | "growth", "emitter">;

/** No tokenizer is this much thriftier than ours, so a smaller figure means that text was thrown away. */
const TRUNCATED_SHARE = 0.6;
/** A count that stands still while the prompt grows is a server's cap, once it is this far below ours. */
const CAPPED_SHARE = 0.95;

const lastUsage = new WeakMap<LearnNeeds, { sent: number; reported: number }>();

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

/** Applies a lesson about a model, and says so if it changed anything. */
export function learn<T>(state: LearnNeeds, budget: Budget, lesson: () => T): T {
  const figures = (): string => [budget.tokens, budget.maxOutputTokens, budget.ratio].join();
  const before = figures();
  const answer = lesson();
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
  if (certain < SMALLEST_TELLING_PROMPT || (reported >= certain * TRUNCATED_SHARE && !isCapped)) {
    learn(state, budget, () => budget.learnCount(sent, reported));
    return;
  }
  state.emit({ type: "truncation", model: budget.model, sent, reported });
  const warning = `The provider counted ${reported} of the ${sent} tokens sent, so it may be truncating prompts. Check the model's window.`;
  state.environment.emitter.logger.warn(warning);
  state.noteDegraded(prompt.engine, warning);
}
