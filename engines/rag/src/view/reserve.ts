import {
  type AgentMessage,
  type Claim,
  endsTurn,
  isUserRequest,
  type StageContext,
} from "@ctxengine/plugin-sdk";
import type { Settings } from "../config.js";
import { TRAITS } from "../corpus/corpus.js";
import { TranscriptIndex } from "../corpus/transcript-index.js";

/** A chat needs little besides its last exchange. An agent needs room for the rounds of its turn. */
const RECALL_SHARE = { chat: 0.92, agent: 0.35 };
/** A cut keeps this much of the tail's room, so that many prompts follow with the same start. */
const KEPT_SHARE = 0.5;
/** A reply is seldom understood without the exchange before it, which may take this much of the budget. */
const LAST_EXCHANGE_SHARE = 0.4;
/** For the user's earlier words. In a small prompt recall makes better use of the room, but one rule should fit. */
const REQUESTS = { share: 0.05, minus: 20, min: 35, max: 4_000 };
const PASSAGES_CHECKED_FOR_TOOLS = 128;
/** These come with the engine, so they are no sign of an agent. */
const ENGINE_TOOLS = new Set(["search_history", "expand_summary", "compact_context"]);

type Context = StageContext & { messages: readonly AgentMessage[] };

/** Whether tools are on offer or were used lately, in the window or just before it. */
function isAgent({ host, tools, messages }: Context): boolean {
  if ([...tools].some((name) => !ENGINE_TOOLS.has(name))) return true;
  if (messages.slice(-PASSAGES_CHECKED_FOR_TOOLS).some(({ role }) => role === "toolResult")) return true;
  const { corpus } = TranscriptIndex.of(host);
  for (let id = Math.max(0, corpus.size - PASSAGES_CHECKED_FOR_TOOLS); id < corpus.size; id++)
    if (corpus.has(id, TRAITS.tool)) return true;
  return false;
}

/** The last turn that was answered, and the one in progress. */
function lastExchange(messages: readonly AgentMessage[]): readonly AgentMessage[] {
  const reply = messages.findLastIndex(endsTurn);
  const start = messages.findLastIndex((message, index) => index < reply && isUserRequest(message));
  return messages.slice(start < 0 ? -2 : start);
}

export function reservationFor(settings: Settings, context: Context): Claim {
  const { host, budget, messages } = context;
  const count = (some: readonly AgentMessage[]): number =>
    some.reduce((total, message) => total + host.countMessage(message), 0);
  const share = settings.recallShare ?? RECALL_SHARE[isAgent(context) ? "agent" : "chat"];
  const inject = Math.min(settings.recallTokens, Math.floor(budget * share));
  const exchange = Math.min(count(lastExchange(messages)), budget * LAST_EXCHANGE_SHARE);
  const pinned = count(messages.filter((message) => message.pinned));
  const requests = Math.min(REQUESTS.max, Math.max(REQUESTS.min, budget * REQUESTS.share - REQUESTS.minus));
  return { digest: 0, inject, requests, tail: Math.max((budget - inject) * KEPT_SHARE, pinned + exchange) };
}
