import {
  type AgentMessage,
  chooseCut,
  type Cut,
  type HostServices,
  isUserRequest,
} from "@ctxengine/plugin-sdk";
import type { Settings } from "../config.js";
import { TRAITS } from "../corpus/corpus.js";
import { TranscriptIndex } from "../corpus/transcript-index.js";

/** A chat needs little besides its last exchange. An agent needs room for the rounds of its turn. */
const RECALL_SHARE = { chat: 0.92, agent: 0.35 };
/** An eviction frees this much of the window's room, so that many prompts follow with the same start. */
const EVICTED_SHARE = 0.5;
/** A reply is seldom understood without the exchange before it, which may take this much of the budget. */
const LAST_EXCHANGE_SHARE = 0.4;
const PASSAGES_CHECKED_FOR_TOOLS = 128;

export function totalTokens(
  services: HostServices,
  messages: readonly AgentMessage[],
  stopAt = Infinity,
): number {
  let total = 0;
  for (let index = messages.length - 1; index >= 0 && total <= stopAt; index--)
    total += services.countMessage(messages[index]!);
  return total;
}

/** Whether tools were used lately, in the window or just before it. */
export function usesTools(services: HostServices, messages: readonly AgentMessage[]): boolean {
  if (messages.slice(-PASSAGES_CHECKED_FOR_TOOLS).some(({ role }) => role === "toolResult")) return true;
  const { corpus } = TranscriptIndex.of(services);
  for (let id = Math.max(0, corpus.size - PASSAGES_CHECKED_FOR_TOOLS); id < corpus.size; id++)
    if (corpus.has(id, TRAITS.tool)) return true;
  return false;
}

export function mostRecall(settings: Settings, budget: number, isAgent: boolean): number {
  const share = settings.recallShare ?? RECALL_SHARE[isAgent ? "agent" : "chat"];
  return Math.min(settings.recallTokens, Math.floor(budget * share));
}

/** The last turn that was answered, and the one in progress. */
function lastExchange(messages: readonly AgentMessage[]): readonly AgentMessage[] {
  const reply = messages.findLastIndex(
    (message) => message.role === "assistant" && message.stopReason !== "toolUse",
  );
  const start = messages.findLastIndex((message, index) => index < reply && isUserRequest(message));
  return messages.slice(start < 0 ? -2 : start);
}

export interface WindowPlan {
  budget: number;
  /** The most that recall may want. */
  mostRecall: number;
  /** What is taken already and cannot give way: a summary, and text recalled for the turn in progress. */
  taken: number;
}

/** Where the window starts after an eviction. */
export function cutWindow(
  services: HostServices,
  messages: readonly AgentMessage[],
  plan: WindowPlan,
): Cut<AgentMessage> {
  const { budget } = plan;
  const exchange = totalTokens(services, lastExchange(messages), budget);
  const pinned = totalTokens(
    services,
    messages.filter((message) => message.pinned),
  );
  const wanted = Math.max(
    (budget - plan.mostRecall) * (1 - EVICTED_SHARE),
    pinned + Math.min(exchange, budget * LAST_EXCHANGE_SHARE),
  );
  return chooseCut(messages, {
    keepTokens: Math.min(wanted, budget - plan.taken),
    countMessage: (message) => services.countMessage(message),
  });
}
