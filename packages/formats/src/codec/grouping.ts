import type { Message, PromptMessage } from "@ctxengine/plugin-sdk";
import type { Codec, Format } from "./format.js";
import { recordsOf, type Wire } from "./json.js";

/** A format that puts several tool results, and perhaps the user's text, in one message. */
export interface Grouping {
  format: Format;
  /** For a message with one result and nothing else, or with no result. */
  codec: Codec<Message>;
  partsField: string;
  isResult(part: Wire): boolean;
  /** Whether the target needs these two, which have one role, to be one message. */
  mustJoin?(previous: PromptMessage, message: PromptMessage): boolean;
}

/** Splits a provider's message into one of ours for each result, and one for each run of other parts. */
export function splitMessage(grouping: Grouping, wire: Wire): Message[] {
  const parts = wire[grouping.partsField];
  if (!Array.isArray(parts) || parts.length === 0 || wire.role === "assistant")
    return [grouping.codec.read(wire)];

  const runs: Wire[][] = [];
  for (const part of recordsOf(parts, grouping.partsField)) {
    const run = runs.at(-1);
    if (run && !grouping.isResult(part) && !grouping.isResult(run[0]!)) run.push(part);
    else runs.push([part]);
  }
  return runs.map((run, index) => {
    const message = grouping.codec.read({ ...wire, [grouping.partsField]: run });
    return index > 0 || message.role === "toolResult"
      ? grouping.format.withNative(message, { joins: index > 0 })
      : message;
  });
}

function partsOf(content: unknown): unknown[] {
  if (!content) return [];
  return Array.isArray(content) ? content : [{ type: "text", text: content }];
}

/** Undoes `splitMessage`. `written` has one provider's message for each of `messages`. */
export function joinMessages(
  grouping: Grouping,
  messages: readonly PromptMessage[],
  written: readonly Wire[],
): Wire[] {
  const { format, partsField: field } = grouping;
  const wires: Wire[] = [];
  messages.forEach((message, index) => {
    const wire = written[index]!;
    const [last, previous] = [wires.at(-1), messages[index - 1]];
    const followsResult = previous?.role === "toolResult" && message.role === "toolResult";
    const joins =
      previous &&
      last?.role === wire.role &&
      (grouping.mustJoin?.(previous, message) || (format.nativeOf(message).joins ?? followsResult));
    if (last && joins) {
      const parts = [...partsOf(last[field]), ...partsOf(wire[field])];
      // Of two system messages, the later one's settings hold.
      Object.assign(last, wire.role === "system" && wire, { [field]: parts });
    } else wires.push(wire);
  });
  return wires;
}
