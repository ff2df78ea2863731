/** An error response of the provider. */
export class Refusal extends Error {
  constructor(
    readonly body,
    readonly status = 400,
  ) {
    super(JSON.stringify(body));
  }
}

const anthropic = (message) =>
  new Refusal({ type: "error", error: { type: "invalid_request_error", message } });
const openAi = (message, code) =>
  new Refusal({ error: { message, type: "invalid_request_error", param: "messages", code } });

export function overflow(api, tokens, window) {
  if (api === "messages") return anthropic(`prompt is too long: ${tokens} tokens > ${window} maximum`);
  return openAi(
    api === "chat"
      ? `This model's maximum context length is ${window} tokens. However, your messages resulted in ${tokens} tokens. Please reduce the length of the messages.`
      : "Your input exceeds the context window of this model. Please adjust your input and try again.",
    "context_length_exceeded",
  );
}

export function capTooHigh(api, cap, max) {
  return api === "messages"
    ? anthropic(
        `max_tokens: ${cap} > ${max}, which is the maximum allowed number of output tokens for claude-sonnet-4-5`,
      )
    : openAi(
        `max_tokens is too large: ${cap}. This model supports at most ${max} completion tokens, whereas you provided ${cap}.`,
        "invalid_value",
      );
}

/** An error as each API reports it once a stream has begun. */
export function errorEvents(api, body) {
  if (api !== "responses") return [body];
  const { error } = body;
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
  ].map((event, sequence_number) => ({ ...event, sequence_number }));
}
