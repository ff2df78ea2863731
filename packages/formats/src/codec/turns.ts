import type { Message, PromptMessage } from "@ctxengine/plugin-sdk";
import type { Codec, Format } from "./format.js";
import { recordsOf, type Wire } from "./json.js";

/** A shape that puts several tool results, and perhaps the user's text, in one message. */
export interface TurnShape {
  format: Format;
  /** For a message with one result and nothing else, or with no result. */
  codec: Codec<Message>;
  partsField: string;
  isResult(part: Wire): boolean;
  /** Whether the target needs these two, which have one role, to be one message. */
  mustJoin?(previous: PromptMessage, message: PromptMessage): boolean;
}

/** One message of ours for each result, and one for each run of other parts. */
export function readTurn(shape: TurnShape, wire: Wire): Message[] {
  const parts = wire[shape.partsField];
  if (!Array.isArray(parts) || parts.length === 0 || wire.role === "assistant")
    return [shape.codec.read(wire)];

  const runs: Wire[][] = [];
  for (const part of recordsOf(parts, shape.partsField)) {
    const run = runs.at(-1);
    if (run && !shape.isResult(part) && !shape.isResult(run[0]!)) run.push(part);
    else runs.push([part]);
  }
  return runs.map((run, index) => {
    const message = shape.codec.read({ ...wire, [shape.partsField]: run });
    return index > 0 || message.role === "toolResult"
      ? shape.format.mark(message, { joins: index > 0 })
      : message;
  });
}

function partsOf(content: unknown): unknown[] {
  if (!content) return [];
  return Array.isArray(content) ? content : [{ type: "text", text: content }];
}

/** Puts together those of `written`, which has one item for each message, that belong in one. */
export function joinTurns(
  shape: TurnShape,
  messages: readonly PromptMessage[],
  written: readonly Wire[],
): Wire[] {
  const { format, partsField: field } = shape;
  const wires: Wire[] = [];
  messages.forEach((message, index) => {
    const wire = written[index]!;
    const [last, previous] = [wires.at(-1), messages[index - 1]];
    const followsResult = previous?.role === "toolResult" && message.role === "toolResult";
    const joins =
      previous &&
      last?.role === wire.role &&
      (shape.mustJoin?.(previous, message) || (format.marksOf(message).joins ?? followsResult));
    if (last && joins) {
      const parts = [...partsOf(last[field]), ...partsOf(wire[field])];
      // Of two system messages, the later one's settings hold.
      Object.assign(last, wire.role === "system" && wire, { [field]: parts });
    } else wires.push(wire);
  });
  return wires;
}
