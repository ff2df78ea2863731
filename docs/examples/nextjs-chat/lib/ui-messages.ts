import type { StoredMessage } from "@ctxengine/core";
import { blocksOf, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import type { UIMessage } from "ai";
import { CUT_OFF } from "./turns";

/** A stored conversation as `useChat` holds it, with the steps of a reply in one message. */
export function toUIMessages(history: StoredMessage[]): UIMessage[] {
  const results = new Map(
    history.flatMap((message) => (message.role === "toolResult" ? [[message.toolCallId, message]] : [])),
  );
  const shown: UIMessage[] = [];
  for (const message of history) {
    const { id, role } = message;
    if (role === "user") shown.push({ id, role, parts: [{ type: "text", text: textOf(message) }] });
    if (role !== "assistant") continue;

    if (shown.at(-1)?.role !== role) shown.push({ id, role, parts: [] });
    const { parts } = shown.at(-1)!;
    parts.push({ type: "step-start" });
    for (const block of blocksOf(message))
      if (block.type === "text") parts.push({ type: "text", text: block.text });
    if (message.stopReason === "length") parts.push({ type: "text", text: CUT_OFF });
    for (const { id: toolCallId, name, arguments: input } of toolCallsOf(message)) {
      const call = { type: `tool-${name}` as const, toolCallId, input };
      const result = results.get(toolCallId);
      if (result?.isError) parts.push({ ...call, state: "output-error", errorText: textOf(result) });
      else if (result) parts.push({ ...call, state: "output-available", output: textOf(result) });
    }
  }
  return shown;
}
