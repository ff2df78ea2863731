import { createO200kCounter, type Prompt } from "@ctxengine/core";
import type { Llm, Message } from "@ctxengine/plugin-sdk";
import { measureReuse, standardWorkload } from "../workload.js";
import { type Contender, replay } from "./run.js";

const STANDARD_TURNS = 300;
export const STANDARD_BUDGET = 8_000;
/** A sentence of the workload has up to this many tokens. */
const SENTENCE_TOKENS = 20;
const MOST_SUMMARY_SENTENCES = 20;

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
export async function costOf(
  { name, options }: Contender,
  budget: number,
  messages: readonly Message[],
): Promise<Cost> {
  const counter = createO200kCounter();
  const writer = standardWorkload("en", 1);
  let modelCalls = 0;
  let modelTokens = 0;
  const llm: Llm = {
    async complete({ systemPrompt = "", messages: asked, maxTokens = Infinity }) {
      modelCalls++;
      modelTokens += counter.countText([systemPrompt, ...asked.map(({ content }) => content)].join("\n"));
      return { text: writer.prose(Math.min(MOST_SUMMARY_SENTENCES, Math.ceil(maxTokens / SENTENCE_TOKENS))) };
    },
  };

  const prompts: Prompt[] = [];
  await replay({ name, options: { ...options, llm } }, budget, messages, (prompt) => prompts.push(prompt));
  const { reuse, fill } = measureReuse(prompts, {
    budget,
    count: (message) => counter.countMessage(message),
  });
  return { reuse: 100 * reuse, tokensSent: fill * budget, modelCalls, modelTokens };
}
