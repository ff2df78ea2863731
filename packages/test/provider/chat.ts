import { halves, Refusal, textIn } from "./model.js";

export function openAiError(message, code = null) {
  return new Refusal({ error: { message, type: "invalid_request_error", param: "messages", code } });
}

function checkSequence({ model, messages }) {
  const mistral = model.includes("mistral");
  let open = [];
  messages.forEach((message, index) => {
    if (message.role === "tool") {
      if (!open.includes(message.tool_call_id)) {
        throw openAiError(
          "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with 'tool_calls'.",
        );
      }
      open = open.filter((id) => id !== message.tool_call_id);
      return;
    }
    if (open.length > 0) throw unanswered(open);
    if (mistral && message.role !== "assistant" && messages[index - 1]?.role === "tool") {
      throw openAiError(`Unexpected role '${message.role}' after role 'tool'`);
    }
    open = (message.tool_calls ?? []).map((call) => call.id);
    if (message.content == null && open.length === 0)
      throw openAiError("Invalid value for 'content': expected a string, got null.");
    for (const id of open) {
      if (id.length > 40)
        throw openAiError("Invalid 'tool_calls[0].id': string too long.", "string_above_max_length");
      if (mistral && !/^[a-zA-Z0-9]{9}$/.test(id)) {
        throw openAiError(`Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`);
      }
    }
  });
  if (open.length > 0) throw unanswered(open);
}

function unanswered(ids) {
  return openAiError(
    `An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. The following tool_call_ids did not have response messages: ${ids}`,
  );
}

/** OpenAI's Chat Completions. */
export const chat = {
  read(body) {
    checkSequence(body);
    const said = body.messages.map((message) => ({
      from: { user: "user", tool: "tool" }[message.role] ?? "model",
      text:
        textIn(message.content) +
        (message.tool_calls ?? []).map(({ function: call }) => call.name + call.arguments).join(""),
    }));
    return { said, cap: body.max_completion_tokens ?? body.max_tokens };
  },
  overflow: (tokens, window) =>
    openAiError(
      `This model's maximum context length is ${window} tokens. However, your messages resulted in ${tokens} tokens. Please reduce the length of the messages.`,
      "context_length_exceeded",
    ),
  capTooHigh: (cap, most) =>
    openAiError(
      `max_tokens is too large: ${cap}. This model supports at most ${most} completion tokens, whereas you provided ${cap}.`,
      "invalid_value",
    ),
  reply(body, { text, calls }, tokens, nextId) {
    const toolCalls = calls.map(({ name, input }) => ({
      id: nextId("call_"),
      type: "function",
      function: { name, arguments: JSON.stringify(input, null, 1) },
    }));
    const message = {
      role: "assistant",
      content: text || null,
      refusal: null,
      ...(calls.length > 0 && { tool_calls: toolCalls }),
    };
    return {
      id: nextId("chatcmpl-"),
      object: "chat.completion",
      created: 1,
      model: body.model,
      choices: [{ index: 0, message, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: tokens, completion_tokens: 9, total_tokens: tokens + 9 },
    };
  },
  *events({ choices: [{ message, finish_reason }], usage, ...reply }, body) {
    const chunk = (delta, reason = null) => ({
      ...reply,
      object: "chat.completion.chunk",
      choices: [{ index: 0, delta, finish_reason: reason }],
    });
    yield chunk({ role: "assistant", content: "" });
    for (const content of halves(message.content ?? "")) yield chunk({ content });
    for (const [index, call] of (message.tool_calls ?? []).entries()) {
      yield chunk({
        tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: "" } }],
      });
      for (const part of halves(call.function.arguments))
        yield chunk({ tool_calls: [{ index, function: { arguments: part } }] });
    }
    yield chunk({}, finish_reason);
    if (body.stream_options?.include_usage) yield { ...chunk({}), choices: [], usage };
  },
  errorEvents: ({ error }) => [{ error }],
};
