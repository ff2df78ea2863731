import { type AgentMessage, clipText, textOf, type TokenCounter } from "@ctxengine/plugin-sdk";

/** The limit of a result that becomes a stub. */
const STUB = 0;
/** A round's results are oversized past this share of the budget, and are then clipped to the next. */
const OVERSIZED_SHARE = 0.4;
const CLIPPED_SHARE = 0.125;
const STUB_TEXT = "[This output was removed to save room.]";
/** About what a stub or a clip costs beyond its limit. */
const SHORTENED_TOKENS = 16;

/** By message id, the tokens of text that a tool result keeps. */
export type Limits = ReadonlyMap<string, number>;

export function shortened(message: AgentMessage, limit: number, counter: TokenCounter): AgentMessage {
  if (message.role !== "toolResult") return message;
  const text = clipText(textOf(message), limit, (part) => counter.countText(part)) || STUB_TEXT;
  return Object.freeze({ ...message, content: [{ type: "text" as const, text }] });
}

export function limitOf(message: AgentMessage, limits: Limits): number | undefined {
  return message.role === "toolResult" && !message.pinned ? limits.get(message.id ?? "") : undefined;
}

export function tokensWithin(message: AgentMessage, limits: Limits, counter: TokenCounter): number {
  return Math.min(counter.countMessage(message), (limitOf(message, limits) ?? Infinity) + SHORTENED_TOKENS);
}

/** Limits for the results of each round that would take most of the window with it. */
export function clipOversized(messages: AgentMessage[], budget: number, counter: TokenCounter): Limits {
  const rounds: AgentMessage[][] = [[]];
  for (const message of messages) {
    if (message.role === "toolResult") rounds.at(-1)!.push(message);
    else rounds.push([]);
  }
  const limits = new Map<string, number>();
  for (const results of rounds) {
    const tokens = results.reduce((sum, result) => sum + counter.countMessage(result), 0);
    if (tokens <= budget * OVERSIZED_SHARE) continue;
    const limit = Math.floor((budget * CLIPPED_SHARE) / results.length);
    for (const result of results) {
      if (counter.countMessage(result) > limit + SHORTENED_TOKENS) limits.set(result.id!, limit);
    }
  }
  return limits;
}

/** Limits that stub every result before the newest `recentTokens`. */
export function stubOld(messages: AgentMessage[], recentTokens: number, counter: TokenCounter): Limits {
  const limits = new Map<string, number>();
  let newer = 0;
  for (const message of messages.toReversed()) {
    const tokens = counter.countMessage(message);
    const isOld = newer > recentTokens && message.role === "toolResult";
    if (isOld && tokens > SHORTENED_TOKENS * 2) limits.set(message.id!, STUB);
    newer += tokens;
  }
  return limits;
}
