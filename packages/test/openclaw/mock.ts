import { json } from "node:stream/consumers";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export const WINDOW = 32_000;

export const OVERFLOW = {
  error: {
    code: "context_length_exceeded",
    type: "invalid_request_error",
    message:
      "This model's maximum context length is 32000 tokens. However, your messages resulted in 33000 tokens.",
  },
};

export const MOCK_SUMMARY = "## Goal\nMOCK-SUMMARY of the trip that is being planned.";

let calls = 0;

function messageFor(answer) {
  if (typeof answer === "string") return { role: "assistant", content: answer };
  const call = { name: answer.tool, arguments: JSON.stringify(answer.arguments) };
  return {
    role: "assistant",
    tool_calls: [{ index: 0, id: `call${++calls}`, type: "function", function: call }],
  };
}

function plainText(content) {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");
}

/**
 * An OpenAI-compatible model. A request with tools is the agent's and takes the next scripted answer,
 * unless it is larger than the window.
 */
export function mockModel() {
  const model = { script: [], requests: [], summaryRequests: [], serve };

  async function serve(request, response) {
    const body = await json(request);
    const messages = body.messages.map(({ role, content }) => ({ role, text: plainText(content) }));
    const tools = body.tools?.map((tool) => tool.function.name) ?? [];
    const text = messages.map((message) => message.text).join("\n");
    const tokens = countTokens(text);
    (tools.length > 0 ? model.requests : model.summaryRequests).push({ messages, tools, text, tokens, body });

    const answer =
      tokens > WINDOW ? OVERFLOW : tools.length > 0 ? (model.script.shift() ?? "Noted.") : MOCK_SUMMARY;
    if (answer.error)
      return response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify(answer));

    const message = messageFor(answer);
    const finish_reason = message.tool_calls ? "tool_calls" : "stop";
    const usage = { prompt_tokens: tokens, completion_tokens: 4 };
    const completion = (choice) =>
      JSON.stringify({
        id: "mock",
        model: body.model,
        usage,
        choices: [{ index: 0, finish_reason, ...choice }],
      });
    response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
    response.end(
      body.stream ? `data: ${completion({ delta: message })}\n\ndata: [DONE]\n\n` : completion({ message }),
    );
  }

  return model;
}
