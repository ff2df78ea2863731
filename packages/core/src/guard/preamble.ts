import { blocksOf, clipText, type Message, type ToolDefinition } from "@ctxengine/plugin-sdk";
import { MESSAGE_FRAMING_TOKENS, sum } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../errors.js";
import type { Clip } from "../events/events.js";
import type { Counter } from "../tokens/counter.js";

/** The system prompt and the tools: what comes before the messages. */
export interface Preamble {
  systemPrompt: string;
  systemTokens: number;
  toolsText: string;
  toolNames: readonly string[];
  toolTokens: number;
}

function systemTokensOf(text: string, counter: Counter): number {
  return text ? MESSAGE_FRAMING_TOKENS + counter.countText(text) : 0;
}

/** The tools that were called, and whatever blocks that we do not read name, such as a tool search's results. */
function namesIn(history: readonly Message[]): Set<string> {
  const names = history.flatMap(blocksOf).flatMap((block) => {
    if (block.type === "toolCall") return [block.name];
    return block.type === "opaque" ? JSON.stringify(block).split('"') : [];
  });
  return new Set(names);
}

export function measurePreamble(
  system: string | undefined,
  tools: readonly (ToolDefinition & { deferred?: boolean })[] | undefined,
  counter: Counter,
  history: () => readonly Message[],
): Preamble {
  if (system != null && typeof system !== "string")
    throw new ContextError("CONFIG_INVALID", "systemPrompt: expected a string.");
  if (tools != null && !Array.isArray(tools))
    throw new ContextError("CONFIG_INVALID", "tools: expected an array.");
  const systemPrompt = system?.toWellFormed() ?? "";
  const texts = (tools ?? []).map((tool) => JSON.stringify(tool));
  const found = tools?.some(({ deferred }) => deferred) ? namesIn(history()) : undefined;
  const loaded = texts.filter((_, index) => !tools![index]!.deferred || found!.has(tools![index]!.name));
  return {
    systemPrompt,
    systemTokens: systemTokensOf(systemPrompt, counter),
    // A deferred tool is no part of the prefix, so a client may list it late without invalidating thinking.
    toolsText: texts.filter((_, index) => !tools![index]!.deferred).join(),
    toolNames: tools?.map(({ name }) => name) ?? [],
    toolTokens: sum(loaded, (text) => MESSAGE_FRAMING_TOKENS + counter.countText(text)),
  };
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

export function budgetTooSmall({ systemTokens, toolTokens }: Preamble, budget: number): ContextError {
  return new ContextError(
    "BUDGET_TOO_SMALL",
    `The system prompt (${systemTokens} tokens) and the tools (${toolTokens} tokens) leave no room for a message ` +
      `in the budget of ${budget} tokens. Shorten them, or raise the budget.`,
  );
}
