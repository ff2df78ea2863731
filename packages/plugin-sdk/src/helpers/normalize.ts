import type { AgentMessage, Message, PromptMessage, TextBlock, Usage } from "../contract/messages.js";
import { blocksOf, markAsData, textOf, toolCallsOf } from "./content.js";
import { withRules } from "./rules.js";

const NO_USAGE: Usage = Object.freeze({
  input: 0,
  output: 0,
  cacheRead: 0,
  cacheWrite: 0,
  totalTokens: 0,
  cost: Object.freeze({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 }),
});

function frozenBlocks(message: Message): unknown {
  const blocks = blocksOf(message);
  if ("content" in message && blocks === message.content) return blocks;
  return Object.freeze(blocks.map((block) => Object.freeze(block)));
}

/** Fills in the fields of the contract that the caller left out. */
export function toAgentMessage(message: Message, timestamp: number): AgentMessage {
  const full: Record<string, unknown> = Object.assign({}, message);
  full.timestamp ??= timestamp;
  switch (message.role) {
    case "assistant":
      full.content = frozenBlocks(message);
      full.api ??= "unknown";
      full.provider ??= "unknown";
      full.model ??= "unknown";
      full.usage ??= NO_USAGE;
      full.stopReason ??= toolCallsOf(message).length > 0 ? "toolUse" : "stop";
      break;
    case "toolResult":
      full.content = frozenBlocks(message);
      full.toolName ??= "unknown";
      full.isError ??= false;
      break;
    case "custom":
      full.customType ??= "unknown";
      full.display ??= false;
      break;
    case "compactionSummary":
      full.tokensBefore ??= 0;
      break;
    case "branchSummary":
      full.fromId ??= "";
      break;
    case "bashExecution":
      full.cancelled ??= false;
      full.truncated ??= false;
      break;
  }
  return full as unknown as AgentMessage;
}

/** The lines that `markAsData` puts before a text. */
const OPENING_LINES = 3;

/**
 * Providers cache by whole blocks, so a summary whose opening parts outlast the next cut is sent as several.
 * `details.stableLines` has the number of lines of each such part.
 */
function inBlocks(text: string, details: unknown): string | TextBlock[] {
  const { stableLines } = Object(details) as { stableLines?: unknown };
  if (!Array.isArray(stableLines) || stableLines.length === 0) return text;
  const lines = text.split("\n");
  const stable = stableLines.map((count: number, index): TextBlock => {
    const block = {
      type: "text" as const,
      text: lines.splice(0, index > 0 ? count : count + OPENING_LINES).join("\n"),
    };
    return index === stableLines.length - 1 ? withRules(block, { stable: true }) : block;
  });
  return [...stable, { type: "text", text: lines.join("\n") }];
}

/** How a message reaches the model: other roles become user text, and an excluded message nothing. */
export function toPromptMessage(message: Message): PromptMessage | undefined {
  if (message.role === "user" || message.role === "assistant" || message.role === "toolResult")
    return message;
  if ("excludeFromContext" in message && message.excludeFromContext) return undefined;

  const { id, pinned, native } = message;
  const envelope = { role: "user" as const, ...(id && { id }), ...(pinned && { pinned }) };
  switch (message.role) {
    case "custom":
      return { ...envelope, ...(native !== undefined && { native }), content: message.content };
    case "bashExecution":
      return {
        ...envelope,
        content: markAsData("shell_output", "The user ran this command.", textOf(message)),
      };
    default: {
      if (!message.summary.trim()) return undefined;
      const subject =
        message.role === "branchSummary" ? "A branch that was left" : "The earlier conversation";
      const text = markAsData("conversation_summary", `${subject}, summarized.`, message.summary);
      const content = inBlocks(text, "details" in message ? message.details : undefined);
      return { ...envelope, content, synthetic: { kind: "summary" } };
    }
  }
}
