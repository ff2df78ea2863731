import { type PromptMessage, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import { type ModelMessage, splitMessages } from "ai";
import { BUDGET, type Contestant } from "./contestant.js";
import { countingOnce } from "./count.js";

function toModelMessage(message: PromptMessage): ModelMessage {
  const text = textOf(message);
  if (message.role === "user") return { role: "user", content: text };
  if (message.role === "toolResult") {
    const { toolCallId, toolName = "" } = message;
    const output = { type: "text", value: text } as const;
    return { role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output }] };
  }
  const calls = toolCallsOf(message).map(
    ({ id, name, arguments: input }) =>
      ({ type: "tool-call", toolCallId: id, toolName: name, input }) as const,
  );
  return { role: "assistant", content: [{ type: "text", text }, ...calls] };
}

export const splitting: Contestant = {
  start() {
    const messages: ModelMessage[] = [];
    const { register, count } = countingOnce((message: ModelMessage) => message);
    const convert = (turn: PromptMessage[]): ModelMessage[] =>
      turn.map((each) => register(toModelMessage(each), each));
    return {
      fill: (turns) => void messages.push(...convert(turns)),
      prepareTurn(turn) {
        const converted = convert(turn);
        return () => {
          messages.push(...converted);
          return splitMessages({ messages, maxRecentTokens: BUDGET, countTokens: count }).recent;
        };
      },
    };
  },
};
