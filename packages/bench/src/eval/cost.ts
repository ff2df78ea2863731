import { sharedPrefixLength } from "@ctxengine/cli/measure";
import { createO200kCounter, type HostOptions } from "@ctxengine/core";
import type { Llm, Message } from "@ctxengine/plugin-sdk";
import { sum } from "@ctxengine/plugin-sdk/internal";
import { percentOf, totalOf } from "../statistics.js";
import { standardWorkload } from "../workload.js";
import { openSession, replay } from "./session.js";

const STANDARD_TURNS = 300;
export const STANDARD_BUDGET = 8_000;
/** A sentence of the workload has up to this many tokens. */
const SENTENCE_TOKENS = 20;
const MAX_SUMMARY_SENTENCES = 20;

export interface Cost {
  /** The percentage of prompt tokens that a provider's cache could serve. */
  reuse: number;
  /** The mean prompt. */
  tokensSent: number;
  /** Calls of a language model that the engine made, and the tokens that it sent in them. */
  modelCalls: number;
  modelTokens: number;
}

export function standardConversation(): Message[] {
  const workload = standardWorkload();
  return Array.from({ length: STANDARD_TURNS }, () => workload.turn()).flat();
}

/** What it costs to hold a conversation. The summarizer is a stand-in that writes prose of a fitting length. */
export async function costOf(engine: HostOptions, budget: number, messages: Message[]): Promise<Cost> {
  const counter = createO200kCounter();
  const writer = standardWorkload("en", 1);
  let modelCalls = 0;
  let modelTokens = 0;
  const llm: Llm = {
    async complete({ systemPrompt = "", messages: asked, maxTokens = Infinity }) {
      modelCalls++;
      modelTokens += counter.countText([systemPrompt, ...asked.map(({ content }) => content)].join("\n"));
      return { text: writer.prose(Math.min(MAX_SUMMARY_SENTENCES, Math.ceil(maxTokens / SENTENCE_TOKENS))) };
    },
  };

  const calls: { sent: number; reused: number }[] = [];
  let previous: readonly Message[] = [];
  const onPrompt = (prompt: { messages: Message[] }): void => {
    const shared = prompt.messages.slice(0, sharedPrefixLength(previous, prompt.messages));
    calls.push({
      sent: sum(prompt.messages, counter.countMessage),
      reused: sum(shared, counter.countMessage),
    });
    previous = prompt.messages;
  };
  await using session = await openSession({ ...engine, llm }, budget);
  await replay(session, { messages }, onPrompt, { endsTurns: true });
  await session.close();
  const tokensSent = totalOf(calls, "sent") / calls.length;
  return { reuse: percentOf(calls, "reused", "sent"), tokensSent, modelCalls, modelTokens };
}
