import { clipText } from "../helpers/clip.js";
import { type Counter, MESSAGE_FRAMING_TOKENS } from "../helpers/pricing.js";
import type { Clip } from "./report.js";

/** The system prompt and the tools: what comes before the messages. */
export interface Preamble {
  systemPrompt: string;
  systemTokens: number;
  toolsText: string;
  toolNames: readonly string[];
  toolTokens: number;
}

export function systemTokensOf(text: string, counter: Counter): number {
  return text ? MESSAGE_FRAMING_TOKENS + counter.countText(text) : 0;
}

/** Adds an engine's text to the system prompt, clipped to cost at most `maxTokens`. */
export function withAddition(
  preamble: Preamble,
  addition: string,
  maxTokens: number,
  counter: Counter,
  clips: Clip[],
): Preamble {
  const join = (text: string): string => [preamble.systemPrompt, text].filter(Boolean).join("\n\n");
  const costOf = (text: string): number => systemTokensOf(join(text), counter) - preamble.systemTokens;
  const whole = addition.toWellFormed();
  const kept = clipText(whole, maxTokens, costOf);
  if (kept !== whole)
    clips.push({ target: "systemPromptAddition", tokensBefore: costOf(whole), tokensAfter: costOf(kept) });
  return { ...preamble, systemPrompt: join(kept), systemTokens: preamble.systemTokens + costOf(kept) };
}
