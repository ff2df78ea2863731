import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { Refusal, startProvider } from "../provider.js";
import { textIn } from "../provider/script.js";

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

/**
 * The provider as OpenClaw's model. A request with tools is the agent's, and takes the next answer of `script`
 * unless it is larger than the window. An answer is a text, `{ tool, arguments }` or `OVERFLOW`.
 */
export async function mockModel(listener?) {
  const model = { script: [], requests: [], summaryRequests: [] };

  function decide(_texts, body) {
    const messages = body.messages.map(({ role, content }) => ({ role, text: textIn(content) }));
    const tools = body.tools?.map((tool) => tool.function.name) ?? [];
    const text = messages.map((message) => message.text).join("\n");
    const tokens = countTokens(text);
    (tools.length > 0 ? model.requests : model.summaryRequests).push({ messages, tools, text, tokens, body });

    const answer =
      tokens > WINDOW ? OVERFLOW : tools.length > 0 ? (model.script.shift() ?? "Noted.") : MOCK_SUMMARY;
    if (answer.error) throw new Refusal(answer);
    return answer.tool ? { calls: [{ name: answer.tool, input: answer.arguments }] } : { text: answer };
  }

  return Object.assign(model, { provider: await startProvider({ listener, decide }) });
}
