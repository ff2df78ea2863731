import { blocksOf, type Message, type ToolDefinition } from "@ctxengine/plugin-sdk";
import { MESSAGE_FRAMING_TOKENS, type Preamble, sum, systemTokensOf } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../errors.js";
import type { Counter } from "./counter.js";

export type { Preamble };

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

export function budgetTooSmall({ systemTokens, toolTokens }: Preamble, budget: number): ContextError {
  return new ContextError(
    "BUDGET_TOO_SMALL",
    `The system prompt (${systemTokens} tokens) and the tools (${toolTokens} tokens) leave no room for a message ` +
      `in the budget of ${budget} tokens. Shorten them, or raise the budget.`,
  );
}
