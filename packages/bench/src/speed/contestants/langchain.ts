import { randomUUID } from "node:crypto";
import { type PromptMessage, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import {
  AIMessage,
  type BaseMessage,
  HumanMessage,
  ToolMessage,
  trimMessages,
} from "@langchain/core/messages";
import { BUDGET, type Contestant } from "./contestant.js";
import { countingOnce } from "./count.js";

/** More than the budget can hold. */
const KEPT_WHILE_FILLING = 400;

function toLangChain(message: PromptMessage): BaseMessage {
  const fields = { id: randomUUID(), content: textOf(message) };
  if (message.role === "user") return new HumanMessage(fields);
  if (message.role === "toolResult") return new ToolMessage({ ...fields, tool_call_id: message.toolCallId });
  const calls = toolCallsOf(message).map(({ id, name, arguments: args }) => ({ id, name, args }));
  return new AIMessage({ ...fields, tool_calls: calls });
}

/** With `discard`, the caller keeps only what was last sent, and so has no history. */
export function trimming({ discard }: { discard: boolean }): Contestant {
  return {
    start() {
      let messages: BaseMessage[] = [];
      // trimMessages hands its counter copies, so a message is known by its id.
      const { register, count } = countingOnce((message: BaseMessage) => message.id);
      const convert = (turn: PromptMessage[]): BaseMessage[] =>
        turn.map((each) => register(toLangChain(each), each));
      return {
        fill(turns) {
          const converted = convert(turns);
          count(converted);
          messages.push(...converted);
          if (discard) messages = messages.slice(-KEPT_WHILE_FILLING);
        },
        prepareTurn(turn) {
          const converted = convert(turn);
          return async () => {
            messages.push(...converted);
            const prompt = await trimMessages(messages, {
              maxTokens: BUDGET,
              strategy: "last",
              tokenCounter: count,
            });
            if (discard) messages = prompt;
            return prompt;
          };
        },
      };
    },
  };
}
