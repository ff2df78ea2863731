import { createHash } from "node:crypto";
import { halves, Refusal, textIn } from "./model.js";

function refuse(message) {
  return new Refusal({ type: "error", error: { type: "invalid_request_error", message } });
}

function blocksIn(content) {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

/** Neighbouring turns of one role count as one. */
function turnsOf(messages) {
  const turns = [];
  for (const { role, content } of messages) {
    if (turns.at(-1)?.role === role) turns.at(-1).blocks.push(...blocksIn(content));
    else turns.push({ role, blocks: [...blocksIn(content)] });
  }
  return turns;
}

function shown(block) {
  return (
    block.text ??
    block.thinking ??
    (block.input ? block.name + JSON.stringify(block.input) : textIn(block.content))
  );
}

/** Checks the sequence, and returns the signature that the next thinking gets: a hash of all before it. */
function checkSequence(body, turns) {
  const prefix = createHash("sha256").update(
    JSON.stringify([textIn(body.system), body.tools?.map((tool) => tool.name)]),
  );
  const seen = new Set();
  if (turns[0]?.role !== "user") throw refuse('messages: first message must use the "user" role');
  if (turns.at(-1).role !== "user") throw refuse("This model does not support assistant message prefill.");
  turns.forEach(({ role, blocks }, index) => {
    const calls = (turns[index - 1]?.blocks ?? [])
      .filter((block) => block.type === "tool_use")
      .map((block) => block.id);
    const answers = blocks.slice(0, calls.length).map((block) => block.tool_use_id);
    const missing = calls.filter((id) => !answers.includes(id));
    if (missing.length > 0)
      throw refuse(
        `messages.${index}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${missing}.`,
      );
    if (blocks.every((block) => block.type === "thinking"))
      throw refuse(`messages.${index}: all messages must have non-empty content`);
    for (const block of blocks) {
      if (block.type === "text" && !block.text.trim())
        throw refuse("messages: text content blocks must contain non-whitespace text");
      if (block.type === "tool_result" && !calls.includes(block.tool_use_id)) {
        throw refuse(
          `messages.${index}: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${block.tool_use_id}.`,
        );
      }
      if (block.type === "tool_use" && (seen.has(block.id) || !/^[\w-]+$/.test(block.id)))
        throw refuse(`messages.${index}: \`tool_use\` ids must be unique and well-formed`);
      if (block.type === "thinking" && block.signature !== prefix.copy().digest("hex")) {
        throw refuse(`messages.${index}: Invalid \`signature\` in \`thinking\` block`);
      }
      seen.add(block.id);
      prefix.update(JSON.stringify([role, block.type, shown(block)]));
    }
  });
  const marks = JSON.stringify(body).split('"cache_control":{').length - 1;
  if (marks > 4) throw refuse(`A maximum of 4 blocks with cache_control may be provided. Found ${marks}.`);
  return prefix.digest("hex");
}

/** Anthropic's Messages, for a model that thinks and binds its thinking to the prefix. */
export const messages = {
  read(body) {
    const turns = turnsOf(body.messages);
    const signature = checkSequence(body, turns);
    const said = turns.flatMap(({ role, blocks }) =>
      blocks.map((block) => ({
        from: block.type === "tool_result" ? "tool" : role === "user" ? "user" : "model",
        text: shown(block),
      })),
    );
    return { said: [{ from: "model", text: textIn(body.system) }, ...said], cap: body.max_tokens, signature };
  },
  overflow: (tokens, window) => refuse(`prompt is too long: ${tokens} tokens > ${window} maximum`),
  capTooHigh: (cap, most) =>
    refuse(
      `max_tokens: ${cap} > ${most}, which is the maximum allowed number of output tokens for claude-sonnet-4-5`,
    ),
  reply: (body, { text, calls, signature }, tokens, nextId) => ({
    id: nextId("msg_"),
    type: "message",
    role: "assistant",
    model: body.model,
    content: [
      { type: "thinking", thinking: "Let me see.", signature },
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map(({ name, input }) => ({ type: "tool_use", id: nextId("toolu_"), name, input })),
    ],
    stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: {
      input_tokens: tokens,
      output_tokens: 9,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
    },
  }),
  *events(reply) {
    yield { type: "message_start", message: { ...reply, content: [], stop_reason: null } };
    for (const [index, block] of reply.content.entries()) {
      const [empty, deltas] = {
        text: () => [{ text: "" }, halves(block.text).map((text) => ({ type: "text_delta", text }))],
        thinking: () => [
          { thinking: "", signature: "" },
          [
            { type: "thinking_delta", thinking: block.thinking },
            { type: "signature_delta", signature: block.signature },
          ],
        ],
        tool_use: () => [
          { input: {} },
          halves(JSON.stringify(block.input)).map((partial_json) => ({
            type: "input_json_delta",
            partial_json,
          })),
        ],
      }[block.type]();
      yield { type: "content_block_start", index, content_block: { ...block, ...empty } };
      for (const delta of deltas) yield { type: "content_block_delta", index, delta };
      yield { type: "content_block_stop", index };
    }
    yield {
      type: "message_delta",
      delta: { stop_reason: reply.stop_reason, stop_sequence: null },
      usage: { output_tokens: 9 },
    };
    yield { type: "message_stop" };
  },
  errorEvents: (body) => [body],
};
