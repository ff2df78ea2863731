import { recordOf, recordsOf, stringOf, type Wire } from "../codec/json.js";
import { REASONING_FIELDS } from "./openai-chat.js";

const TEXT_FIELDS = ["content", "refusal", ...REASONING_FIELDS];

function joinCalls(pieces: readonly Wire[]): Wire[] {
  const calls: Wire[] = [];
  const positions = new Map<unknown, number>();
  for (const { index, id, function: part, type: _type, ...unknown } of pieces) {
    // Some servers give every call the same index, or none, and tell them apart by id alone.
    const known = positions.get(index);
    const position =
      known === undefined || (id && calls[known]!.id && id !== calls[known]!.id) ? calls.length : known;
    positions.set(index, position);
    const call = calls[position] ?? {};
    const [before, added] = [recordOf(call.function), recordOf(part)];
    calls[position] = {
      ...call,
      ...unknown,
      id: stringOf(call.id) || stringOf(id),
      type: "function",
      function: {
        name: stringOf(before.name) || stringOf(added.name),
        arguments: stringOf(before.arguments) + stringOf(added.arguments),
      },
    };
  }
  return calls;
}

/** The reply that a streamed choice's `delta`s make up, with the reasoning and signatures that servers want back. */
export function joinOpenAIChatDeltas(deltas: readonly unknown[]): Wire {
  const pieces = recordsOf(deltas, "deltas");
  const reply: Wire = { role: "assistant", content: null };
  for (const field of TEXT_FIELDS) {
    const text = pieces.map((piece) => stringOf(piece[field])).join("");
    if (text) reply[field] = text;
  }
  const details = pieces.flatMap((piece) => piece.reasoning_details ?? []);
  if (details.length > 0) reply.reasoning_details = details;
  const old = pieces.flatMap((piece) => (piece.function_call ? [{ function: piece.function_call }] : []));
  if (old.length > 0) reply.function_call = joinCalls(old)[0]!.function;
  const calls = joinCalls(pieces.flatMap((piece) => recordsOf(piece.tool_calls ?? [], "tool_calls")));
  if (calls.length > 0) reply.tool_calls = calls;
  return reply;
}
