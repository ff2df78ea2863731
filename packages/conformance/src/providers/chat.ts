import { type Api, halves, type Json, type Rule } from "./api.js";

const MAX_CALL_ID_LENGTH = 40;
const MISTRAL = /mistral|devstral|codestral|magistral|ministral/i;
const MISTRAL_SOURCE = "mistralai/mistral-common: protocol/instruct/validator.py";

const callsOf = (message: Json): Json[] => message.tool_calls ?? [];
const allCalls = (body: Json): Json[] => body.messages.flatMap(callsOf);

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const rules: Record<string, Rule> = {
  "results-follow-calls": {
    source: "BerriAI/litellm#10696, langchain-ai/langchain#35313",
    *violations({ body }) {
      let open = new Set<string>();
      for (const message of [...body.messages, {}]) {
        if (message.role === "tool") {
          if (!open.delete(message.tool_call_id)) yield `No call ${message.tool_call_id} is open.`;
          continue;
        }
        for (const id of open) yield `The call ${id} has no result after it.`;
        open = new Set(callsOf(message).map(({ id }) => id));
      }
    },
  },
  "function-follows-call": {
    source: "openai: ChatCompletionFunctionMessageParam",
    *violations({ body }) {
      for (const [index, { role, name }] of body.messages.entries()) {
        if (role === "function" && body.messages[index - 1]?.function_call?.name !== name) {
          yield `messages.${index} follows no function_call of ${name}.`;
        }
      }
    },
  },
  "no-empty-reply": {
    source: "openai: ChatCompletionAssistantMessageParam.content",
    *violations({ body }) {
      for (const [index, message] of body.messages.entries()) {
        const { role, content, function_call, refusal, audio } = message;
        const said = content ?? callsOf(message)[0] ?? function_call ?? refusal ?? audio;
        if (role === "assistant" && said == null) yield `messages.${index} has neither content nor calls.`;
      }
    },
  },
  "arguments-are-json": {
    source: "openai: ChatCompletionMessageFunctionToolCall; chat templates parse them",
    *violations({ body }) {
      for (const { id, function: call } of allCalls(body)) {
        if (call && !isJson(call.arguments)) yield `The arguments of ${id} are not JSON.`;
      }
    },
  },
  "call-ids": {
    source: `tailcallhq/forgecode#2342; ${MISTRAL_SOURCE}`,
    *violations({ model, body }) {
      for (const { id } of allCalls(body)) {
        const isAllowed = MISTRAL.test(model) ? /^[a-z\d]{9}$/i.test(id) : id.length <= MAX_CALL_ID_LENGTH;
        if (!isAllowed) yield `${model} does not take the call id ${id}.`;
      }
    },
  },
  "roles-alternate": {
    source: `${MISTRAL_SOURCE}; anomalyco/opencode#18998`,
    *violations({ model, body }) {
      if (!MISTRAL.test(model)) return;
      const mayFollow: Record<string, string[]> = {
        system: ["start", "system", "user"],
        user: ["start", "system", "assistant"],
        assistant: ["user", "tool", "system"],
      };
      for (const [index, { role }] of body.messages.entries()) {
        const before = body.messages[index - 1]?.role ?? "start";
        if (mayFollow[role]?.includes(before) === false)
          yield `messages.${index} is ${role} after ${before}.`;
      }
    },
  },
  "reasoning-returns": {
    source: "api-docs.deepseek.com/guides/thinking_mode, anomalyco/opencode#24722",
    *violations({ body, issued }) {
      for (const [index, message] of body.messages.entries()) {
        const hadReasoning = callsOf(message).some(({ id }) => issued.reasoningFor.has(id));
        if (hadReasoning && message.reasoning_content == null)
          yield `messages.${index} lacks its reasoning_content.`;
      }
    },
  },
};

function* deltasOf({ tool_calls: calls, ...message }: Json): Iterable<Json> {
  const text = typeof message.content === "string" ? message.content : "";
  yield text ? { ...message, content: "" } : message;
  for (const content of halves(text)) yield { content };
  for (const [index, call] of (calls ?? []).entries()) {
    yield {
      tool_calls: [{ index, ...call, function: call.function && { ...call.function, arguments: "" } }],
    };
    for (const half of halves(call.function?.arguments ?? "")) {
      yield { tool_calls: [{ index, function: { arguments: half } }] };
    }
  }
}

export const chat: Api = {
  name: "chat",
  path: /\/chat\/completions$/,
  // LangChain names the tool in its result, and the Agents SDK repeats a reply's fields in its text.
  // The official client's stream helper adds `parsed` to the message that it returns.
  toSdkShape(body) {
    const plain = ({ type, text }: Json): Json => ({ type, text });
    const messages = body.messages?.map(({ name, parsed: _, ...message }: Json) => {
      if (message.role === "tool") return message;
      const parts = message.role === "assistant" && Array.isArray(message.content) && message.content;
      const content = parts && parts.map((part: Json) => (part.type === "text" ? plain(part) : part));
      return { ...message, ...(name !== undefined && { name }), ...(content && { content }) };
    });
    return { ...body, messages };
  },
  rules,
  textOutput: (content) => [{ role: "assistant", content }],
  respond([message = {}], { model, issued }) {
    const calls = callsOf(message);
    for (const { id } of message.reasoning_content ? calls : []) {
      issued.reasoningFor.set(id, message.reasoning_content);
    }
    return {
      id: `chatcmpl-${crypto.randomUUID()}`,
      object: "chat.completion",
      created: 1,
      model,
      choices: [{ index: 0, message, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
    };
  },
  *events({ choices: [{ message, finish_reason }], usage, ...completion }, { stream_options }) {
    const base = { ...completion, object: "chat.completion.chunk" };
    for (const delta of deltasOf(message))
      yield { ...base, choices: [{ index: 0, delta, finish_reason: null }] };
    yield { ...base, choices: [{ index: 0, delta: {}, finish_reason }] };
    if (usage && stream_options?.include_usage) yield { ...base, choices: [], usage };
    yield "[DONE]";
  },
};
