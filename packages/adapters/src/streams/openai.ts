import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import type { ResponseStreamEvent } from "openai/resources/responses/responses";
import type { StreamReader } from "../bridge/stream.js";

/** The last two are where compatible servers put reasoning. */
const TEXT_FIELDS = ["content", "refusal", "reasoning_content", "reasoning"];

export const readChatStream: StreamReader<ChatCompletionChunk> = (progress) => {
  const texts: Record<string, string> = {};
  const calls = new Map<
    unknown,
    { id: string; type: "function"; function: { name: string; arguments: string } }
  >();
  return (chunk) => {
    progress.usage = chunk.usage ?? progress.usage;
    const choice = chunk.choices?.find(({ index }) => !index);
    for (const [field, text] of Object.entries(choice?.delta ?? {})) {
      if (!TEXT_FIELDS.includes(field) || typeof text !== "string" || !text) continue;
      texts[field] = (texts[field] ?? "") + text;
      progress.started = true;
    }
    for (const { index, id, function: part } of choice?.delta?.tool_calls ?? []) {
      // Some servers send each call whole, with no index.
      const call = calls.get(index ?? id) ?? {
        id: "",
        type: "function",
        function: { name: "", arguments: "" },
      };
      calls.set(index ?? id, call);
      call.id ||= id ?? "";
      call.function.name ||= part?.name ?? "";
      call.function.arguments += part?.arguments ?? "";
      progress.started = true;
    }
    if (!choice?.finish_reason) return;
    progress.reply = [
      {
        role: "assistant",
        content: null,
        ...texts,
        ...(calls.size > 0 && { tool_calls: [...calls.values()] }),
      },
    ];
  };
};

export const readResponsesStream: StreamReader<ResponseStreamEvent> = (progress) => (event) => {
  if (event.type === "error") progress.failure = event;
  else if (event.type === "response.failed") progress.failure ??= event.response.error;
  else if (event.type === "response.completed" || event.type === "response.incomplete") {
    progress.reply = event.response.output;
    progress.usage = event.response.usage;
  } else if (event.type === "response.output_item.added") progress.started = true;
};
