// The checker reads messages for itself: a fault in the SDK's helpers must not hide a fault in a prompt.
import type { ContentBlock, Message, ToolCallBlock } from "@ctxengine/plugin-sdk";

export function blocksIn(message: Message): readonly ContentBlock[] {
  if ("summary" in message && !("content" in message)) return [{ type: "text", text: message.summary }];
  if (message.role === "bashExecution")
    return [{ type: "text", text: `${message.command}\n${message.output}` }];
  const { content } = message as { content?: string | ContentBlock[] | null };
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

export function callsIn(message: Message): ToolCallBlock[] {
  return message.role === "assistant" ? blocksIn(message).filter((block) => block.type === "toolCall") : [];
}

export function isBlank(block: ContentBlock): boolean {
  return block.type === "text" && block.text.trim() === "";
}

export function textIn(message: Message): string {
  return blocksIn(message)
    .flatMap((block) => (block.type === "text" && !isBlank(block) ? [block.text] : []))
    .join("\n");
}

/** Whether it holds anything but blank text and thinking. */
export function hasContent(message: Message): boolean {
  return blocksIn(message).some((block) => block.type !== "thinking" && !isBlank(block));
}

export function isCompleteCall({ id, name, arguments: values }: ToolCallBlock): boolean {
  return Boolean(id && name) && typeof values === "object" && values !== null && !Array.isArray(values);
}
