import { type Api, halves, type Json } from "./api.js";
import { messagesRules } from "./messages-rules.js";
import { signaturesOf, turnsOf } from "./messages-turns.js";

/** A block as its stream opens it, and the deltas that complete it. */
function inDeltas(block: Json): [Json, ...Json[]] {
  const { type, text, thinking, signature, input } = block;
  if (type === "text")
    return [{ text: "" }, ...halves(text).map((half) => ({ type: "text_delta", text: half }))];
  if (type === "thinking") {
    return [
      { thinking: "", signature: "" },
      { type: "thinking_delta", thinking },
      { type: "signature_delta", signature },
    ];
  }
  if (!input) return [{}];
  const parts = halves(JSON.stringify(input));
  return [{ input: {} }, ...parts.map((partial_json) => ({ type: "input_json_delta", partial_json }))];
}

export const messages: Api = {
  name: "messages",
  path: /\/messages$/,
  rules: messagesRules,
  textOutput: (text) => [{ type: "text", text }],
  respond(content, request) {
    const turns = turnsOf({ messages: [...request.body.messages, { role: "assistant", content }] });
    for (const [block, signature] of signaturesOf(request, turns)) block.signature = signature;
    return {
      id: `msg_${crypto.randomUUID()}`,
      type: "message",
      role: "assistant",
      model: request.model,
      content,
      stop_reason: content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn",
      stop_sequence: null,
      usage: { input_tokens: 0, output_tokens: 0 },
    };
  },
  *events({ content, stop_reason, ...message }) {
    yield { type: "message_start", message: { ...message, content: [], stop_reason: null } };
    for (const [index, block] of content.entries()) {
      const [opening, ...deltas] = inDeltas(block);
      yield { type: "content_block_start", index, content_block: { ...block, ...opening } };
      for (const delta of deltas) yield { type: "content_block_delta", index, delta };
      yield { type: "content_block_stop", index };
    }
    const usage = { output_tokens: message.usage.output_tokens };
    yield { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage };
    yield { type: "message_stop" };
  },
};
