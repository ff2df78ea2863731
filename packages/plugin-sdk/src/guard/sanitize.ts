import type { ContentBlock, PromptMessage, ToolCallBlock } from "../contract/messages.js";
import { blocksOf } from "../helpers/content.js";
import { isObject, isRecord } from "../helpers/values.js";
import type { RepairKind } from "./report.js";

const NO_OUTPUT = "(no output)";

function isWellFormed(value: unknown): boolean {
  if (typeof value === "string") return value.isWellFormed();
  if (!isObject(value)) return true;
  for (const key in value) {
    if (!key.isWellFormed() || !isWellFormed(value[key])) return false;
  }
  return true;
}

function toWellFormed(value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map(toWellFormed);
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key.toWellFormed(), toWellFormed(inner)]),
  );
}

/** A reply that was cut off can leave a call with no name, or with arguments that are not an object. */
function repairCall(call: ToolCallBlock): ToolCallBlock {
  const given: unknown = call.arguments;
  const isValid = isRecord(given);
  if (isValid && call.name.trim()) return call;
  const wrapped = given == null ? {} : { input: given };
  return { ...call, name: call.name.trim() || "unknown", arguments: isValid ? call.arguments : wrapped };
}

function repairBlock(
  block: ContentBlock,
  role: PromptMessage["role"],
  repairs: Set<RepairKind>,
): ContentBlock | undefined {
  if ((block.type === "thinking" || block.type === "toolCall") && role !== "assistant") {
    repairs.add("misplaced-block");
    return undefined;
  }
  const blank =
    (block.type === "text" && !block.text.trim()) ||
    (block.type === "thinking" && !block.thinking?.trim() && !block.thinkingSignature && !block.redacted);
  if (blank) {
    repairs.add("empty-block");
    return undefined;
  }
  const repaired = block.type === "toolCall" ? repairCall(block) : block;
  if (repaired !== block) repairs.add("broken-call");
  return repaired;
}

/** Repairs what is wrong within one message. A valid one comes back as the same object. */
export function sanitize(given: PromptMessage): { message?: PromptMessage; repairs: RepairKind[] } {
  const repairs = new Set<RepairKind>();
  const message = isWellFormed(given) ? given : (toWellFormed(given) as PromptMessage);
  const blocks: ContentBlock[] = [];
  for (const block of blocksOf(message)) {
    const repaired = repairBlock(block, message.role, repairs);
    if (repaired) blocks.push(repaired);
  }

  if (!blocks.some((block) => block.type !== "thinking")) {
    // A call needs its result even when the tool said nothing.
    if (message.role !== "toolResult") return { repairs: ["empty-message"] };
    blocks.push({ type: "text", text: NO_OUTPUT });
    if (message.content === "") repairs.delete("empty-block");
    repairs.add("empty-result");
  }
  const repaired = repairs.size > 0 ? { ...message, content: blocks } : message;
  if (message !== given) repairs.add("ill-formed-text");
  return { message: repaired, repairs: [...repairs] };
}
