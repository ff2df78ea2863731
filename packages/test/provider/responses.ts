import { chat, openAiError } from "./chat.js";
import { halves, textIn } from "./model.js";

/** Each item that the server has made, and the reasoning that led to it. */
const made = new Map();

function checkSequence(items) {
  const ids = new Set(items.map((item) => item.id));
  const open = new Set<string>();
  items.forEach((item, index) => {
    const reasoningId = made.get(item.id)?.reasoningId;
    if (reasoningId && !ids.has(reasoningId)) {
      throw openAiError(
        `Item '${item.id}' of type '${item.type}' was provided without its required 'reasoning' item: '${reasoningId}'.`,
      );
    }
    const next = items[index + 1];
    if (item.type === "reasoning" && next?.type !== "function_call" && next?.role !== "assistant") {
      throw openAiError(
        `Item '${item.id}' of type 'reasoning' was provided without its required following item.`,
      );
    }
    if (item.type === "function_call") open.add(item.call_id);
    if (item.type === "function_call_output" && !open.delete(item.call_id)) {
      throw openAiError(`No tool call found for function call output with call_id ${item.call_id}.`);
    }
  });
  for (const id of open) throw openAiError(`No tool output found for function call ${id}.`);
}

function* itemEvents(item, output_index) {
  const at = { item_id: item.id, output_index };
  const empty = { message: { content: [] }, function_call: { arguments: "" }, reasoning: {} }[item.type];
  yield { type: "response.output_item.added", output_index, item: { ...item, ...empty } };
  if (item.type === "message") {
    const [part] = item.content;
    yield { type: "response.content_part.added", ...at, content_index: 0, part: { ...part, text: "" } };
    for (const delta of halves(part.text))
      yield { type: "response.output_text.delta", ...at, content_index: 0, delta };
  }
  for (const delta of halves(item.arguments ?? ""))
    yield { type: "response.function_call_arguments.delta", ...at, delta };
  yield { type: "response.output_item.done", output_index, item };
}

/** OpenAI's Responses, for a reasoning model. */
export const responses = {
  read(body) {
    const given = typeof body.input === "string" ? [{ role: "user", content: body.input }] : body.input;
    const items = given.map((item) => (item.type === "item_reference" ? made.get(item.id).item : item));
    checkSequence(items);
    const said = [{ content: body.instructions }, ...items].map((item) => ({
      from: item.role === "user" ? "user" : item.type === "function_call_output" ? "tool" : "model",
      text: textIn(item.content ?? item.output ?? item.arguments),
    }));
    return { said, cap: body.max_output_tokens };
  },
  overflow: () =>
    openAiError(
      "Your input exceeds the context window of this model. Please adjust your input and try again.",
      "context_length_exceeded",
    ),
  capTooHigh: chat.capTooHigh,
  reply(body, { text, calls }, tokens, nextId) {
    const reasoning = {
      id: nextId("rs_"),
      type: "reasoning",
      summary: [],
      encrypted_content: nextId("gAAAA"),
    };
    const content = [{ type: "output_text", text, annotations: [] }];
    const items = [
      ...(text
        ? [{ id: nextId("msg_"), type: "message", role: "assistant", status: "completed", content }]
        : []),
      ...calls.map(({ name, input }) => ({
        id: nextId("fc_"),
        type: "function_call",
        status: "completed",
        call_id: nextId("call_"),
        name,
        arguments: JSON.stringify(input),
      })),
    ];
    made.set(reasoning.id, { item: reasoning });
    for (const item of items) made.set(item.id, { item, reasoningId: reasoning.id });
    return {
      id: nextId("resp_"),
      object: "response",
      created_at: 1,
      status: "completed",
      model: body.model,
      output: [reasoning, ...items],
      usage: { input_tokens: tokens, output_tokens: 9, total_tokens: tokens + 9 },
    };
  },
  *events(response) {
    yield {
      type: "response.created",
      response: { ...response, status: "in_progress", output: [], usage: null },
    };
    for (const [index, item] of response.output.entries()) yield* itemEvents(item, index);
    yield { type: "response.completed", response };
  },
  errorEvents({ error }) {
    const response = {
      id: "resp_failed",
      object: "response",
      created_at: 1,
      model: "gpt",
      output: [],
      usage: null,
    };
    return [
      { type: "response.created", response: { ...response, status: "in_progress" } },
      { type: "error", error },
      { type: "response.failed", response: { ...response, status: "failed", error } },
    ];
  },
};
