import type { Session } from "@ctxengine/core";
import { toAiSdk, toAnthropic, toOpenAIChat } from "@ctxengine/formats";
import type { PromptMessage } from "@ctxengine/plugin-sdk";
import { answering, chat, REPLY } from "./answers.js";

const MODEL = "bench-model";

/** A provider's or a framework's client. `call` goes through the adapter if it is given a session. */
export interface Client {
  convert(messages: PromptMessage[]): unknown[];
  call(list: never[], session?: Session): Promise<unknown>;
}

/** Each imports its packages when it is called, so that a process holds no other's. */
export const CLIENTS = {
  async "AI SDK"(): Promise<Client> {
    const { generateText } = await import("ai");
    const model = (await import("@ai-sdk/openai")).createOpenAI(chat).chat(MODEL);
    return {
      convert: (messages) => toAiSdk({ messages }),
      call: async (messages, session) =>
        generateText({
          model: session ? (await import("@ctxengine/adapters/ai-sdk")).withContext(model, session) : model,
          messages,
        }),
    };
  },
  async OpenAI(): Promise<Client> {
    const plain = new (await import("openai")).OpenAI(chat);
    return {
      convert: (messages) => toOpenAIChat({ messages }),
      async call(messages, session) {
        const client = session
          ? (await import("@ctxengine/adapters/openai")).withContext(plain, session)
          : plain;
        return client.chat.completions.create({ model: MODEL, messages });
      },
    };
  },
  async Anthropic(): Promise<Client> {
    const reply = { role: "assistant", content: [{ type: "text", text: REPLY }], stop_reason: "end_turn" };
    const plain = new (await import("@anthropic-ai/sdk")).Anthropic(answering(reply));
    return {
      convert: (messages) => toAnthropic({ messages }).messages,
      async call(messages, session) {
        const client = session
          ? (await import("@ctxengine/adapters/anthropic")).withContext(plain, session)
          : plain;
        return client.messages.create({ model: MODEL, max_tokens: 1_000, messages });
      },
    };
  },
};
export type ClientName = keyof typeof CLIENTS;
