import {
  type AgentMessage,
  chooseCut,
  type Cut,
  type HostServices,
  isUserRequest,
} from "@ctxengine/plugin-sdk";
import type { Settings } from "./config.js";
import { clipOversized, type Limits, stubOld, tokensWithin } from "./shorten.js";
import type { Window } from "./window.js";

/** Past this share of the budget, a request is not brought back to open what is left of its turn. */
const OPENING_SHARE = 0.1;

export interface PlanInput {
  /** The active history, without pending messages. */
  messages: AgentMessage[];
  window: Window;
  budget: number;
  pendingTokens?: number;
  /** Evict even if everything fits. */
  force?: boolean;
}

export interface Eviction {
  cut: Cut<AgentMessage>;
  window: Window;
}

/** The limits so far, with those that a full window now calls for. A limit only ever falls. */
function tighterLimits(input: PlanInput, settings: Settings, host: HostServices): Limits {
  const { messages, budget } = input;
  const stubs = settings.stubToolOutput ? stubOld(messages, (budget * settings.keepShare) / 2, host) : [];
  const limits = new Map(input.window.limits);
  for (const [id, limit] of [...clipOversized(messages, budget, host), ...stubs]) {
    limits.set(id, Math.min(limit, limits.get(id) ?? limit));
  }
  return limits;
}

/** A cut inside a turn keeps that turn's request, so the window still opens on what was asked. */
function openingOf(cut: Cut<AgentMessage>, input: PlanInput, host: HostServices): Window["opening"] {
  if (cut.evicted.length === 0) return input.window.opening;
  const [first] = cut.tail;
  if (!first || isUserRequest(first)) return undefined;
  const message = input.messages.slice(0, input.messages.indexOf(first)).findLast(isUserRequest);
  if (!message) return input.window.opening;
  if (cut.carried.includes(message) || host.countMessage(message) > input.budget * OPENING_SHARE)
    return undefined;
  const seq = host.transcript.seqOf(message);
  return seq === undefined ? undefined : { seq, message };
}

/** The model has yet to read the newest results, so they are shortened only at a later eviction. */
function limitsToApply(limits: Limits, cut: Cut<AgentMessage>): Limits {
  const newestRound = cut.tail.findLastIndex(({ role }) => role !== "toolResult");
  const read = [...cut.carried, ...cut.tail.slice(0, newestRound)];
  return new Map(read.flatMap(({ id = "" }) => (limits.has(id) ? [[id, limits.get(id)!]] : [])));
}

/** Shortens tool output, and drops old turns only if that is not enough. Nothing where neither helps. */
export function planEviction(input: PlanInput, settings: Settings, host: HostServices): Eviction | undefined {
  const { messages, budget, window, pendingTokens = 0 } = input;
  const limits = tighterLimits(input, settings, host);
  const countMessage = (message: AgentMessage): number => tokensWithin(message, limits, host);
  const shown = window.opening ? [window.opening.message, ...messages] : messages;
  const tokens = shown.reduce((sum, message) => sum + countMessage(message), 0);

  // Stubs that free little would be followed by the next cache miss within a few turns.
  const roomy = (budget * (1 + settings.keepShare)) / 2;
  const fits = tokens + pendingTokens <= (settings.stubToolOutput ? roomy : budget);
  const cutTo = (keepTokens: number, mostTokens?: number): Cut<AgentMessage> =>
    chooseCut(messages, { keepTokens, mostTokens, countMessage });
  let cut = fits && !input.force ? cutTo(Infinity) : cutTo(budget * settings.keepShare, roomy);
  if (input.force && cut.evicted.length === 0) cut = cutTo(tokens * settings.keepShare);

  const applied = limitsToApply(limits, cut);
  const shortens = [...applied].some(([id, limit]) => window.limits.get(id) !== limit);
  if (cut.evicted.length === 0 && !shortens) return undefined;
  return { cut, window: { limits: applied, opening: openingOf(cut, input, host), shortened: new WeakMap() } };
}
