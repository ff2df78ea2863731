import { blocksOf, type PromptMessage } from "@ctxengine/plugin-sdk";
import { linksOf, rulesOf } from "@ctxengine/plugin-sdk/internal";
import type { Native } from "../codec/format.js";
import { SETTING } from "./settings.js";

// Providers have rules about which message may follow which, and a cut gives pinned messages new neighbours.

const GAP = "[Earlier messages are not shown.]";

function systemKindOf({ native }: PromptMessage): Native["system"] {
  return (native as Native | undefined)?.system;
}

/**
 * A provider's compaction stands for all before it, so what we add goes after it. Anthropic ignores what precedes
 * one, and refuses a signed one that is not first.
 */
export function withCompactionFirst(sequence: PromptMessage[]): PromptMessage[] {
  const start = sequence.findIndex(({ role }) => role === "assistant");
  if (start <= 0 || !linksOf(sequence[start]!, "sets").includes(SETTING.compaction)) return sequence;
  const before = sequence.slice(0, start);
  const end = sequence.findIndex(({ role }, index) => index > start && role !== "toolResult");
  const round = sequence.slice(start, end < 0 ? undefined : end);
  // The host's opener is not needed.
  const added = before.filter(({ synthetic }) => synthetic && synthetic.kind !== "repair");
  const own = before.filter(({ synthetic }) => !synthetic);
  return [...own, ...round, ...added, ...sequence.slice(start + round.length)];
}

/** Anthropic lets a system message follow a user's, or a reply that paused after a server tool. */
function mayPrecedeSystem(message: PromptMessage | undefined): boolean {
  if (message?.role !== "assistant") return message !== undefined;
  const last = blocksOf(message).at(-1);
  return last !== undefined && (rulesOf(last).gives ?? []).some((name) => name.startsWith("result:"));
}

/**
 * Anthropic refuses a system message with content unless it follows a user's and is last or precedes a reply.
 * One that the cut left before a user's moves down to the next reply.
 */
export function withSystemBeforeReplies(sequence: readonly PromptMessage[]): PromptMessage[] {
  const placed: PromptMessage[] = [];
  let waiting: PromptMessage[] = [];
  for (const message of sequence) {
    if (systemKindOf(message)) {
      waiting.push(message);
      continue;
    }
    const hasContent = waiting.some((each) => systemKindOf(each) !== "settings");
    const followsUser = mayPrecedeSystem(placed.at(-1));
    if (message.role === "assistant" && waiting.length > 0 && !followsUser) {
      placed.push({ role: "user", content: GAP }, ...waiting.splice(0));
    } else if (message.role === "assistant" || !hasContent) {
      placed.push(...waiting.splice(0));
    } else if (followsUser && message.synthetic?.kind === "summary") {
      // Behind the summary it would be written to the cache again at every cut.
      placed.push(...waiting.splice(0), { role: "assistant", content: GAP });
    } else if (!message.synthetic) {
      waiting = waiting.filter((each) => systemKindOf(each) !== "turn");
    }
    placed.push(message);
  }
  return [...placed, ...waiting];
}

/** Whether two neighbours are system messages that can be sent as one. */
export function areOneSystemMessage(first: PromptMessage, second: PromptMessage): boolean {
  return [first, second].map(systemKindOf).every((kind) => kind && kind !== "turn");
}

function setsOption(message: PromptMessage | undefined): boolean {
  return (
    message !== undefined && linksOf(message, "sets").some((name) => name.startsWith(SETTING.option("")))
  );
}

/** OpenAI refuses two configuration updates in a row. */
export function withUpdatesApart(sequence: readonly PromptMessage[]): PromptMessage[] {
  return sequence.flatMap((message, index) =>
    setsOption(message) && setsOption(sequence[index - 1])
      ? [{ role: "user", content: GAP }, message]
      : message,
  );
}
