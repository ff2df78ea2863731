import { isDeepStrictEqual } from "node:util";
import {
  type AgentMessage,
  type AssembleParams,
  type AssembleResult,
  chooseCut,
  hostServices,
  textOf,
} from "@ctxengine/plugin-sdk";
import { sum } from "@ctxengine/plugin-sdk/internal";
import { invoke, type PluginEngine } from "./invoke.js";
import { plainCopy, withoutId } from "./messages.js";
import { filledFields } from "./results.js";

/** Engines compact their history to about this share of the window, and give up their summaries below it. */
const MIN_BUDGET_SHARE = 0.75;
const MAX_HEAD_SHARE = 0.5;
/** Messages go in steps of this share, so that the cache holds in between. */
const STEP_SHARE = 0.25;

const ROLES = new Set<unknown>([
  "user",
  "assistant",
  "toolResult",
  "custom",
  "compactionSummary",
  "branchSummary",
  "bashExecution",
] satisfies AgentMessage["role"][]);

/** OpenClaw sends no message of another role, such as `system`, and says nothing. */
function withKnownRoles(messages: AgentMessage[]): AgentMessage[] {
  const unknown = new Set(messages.map((message) => message?.role).filter((role) => !ROLES.has(role)));
  for (const role of unknown) {
    hostServices().reportDegraded(`A message with the role "${role}" is left out, as in OpenClaw.`);
  }
  return messages.filter((message) => ROLES.has(message?.role));
}

/** OpenClaw's contract has no pins. Those that a plugin left out go first, where a cut would put them. */
function withPins(view: AgentMessage[], history: readonly AgentMessage[]): AgentMessage[] {
  // A plugin with a store of its own gives back copies, and may have added to their text.
  const isShown = (pinned: AgentMessage): boolean =>
    view.some(
      (shown) =>
        shown.id === pinned.id || (shown.role === pinned.role && textOf(shown).includes(textOf(pinned))),
    );
  return [...history.filter((message) => message.pinned && !isShown(message)), ...view];
}

/** The host's own message for a copy that came back unchanged. A copy that was changed gets its id back. */
function restored(returned: AgentMessage, original: AgentMessage | undefined): AgentMessage {
  if (!original) return returned;
  return isDeepStrictEqual(returned, withoutId(original)) ? original : { ...returned, id: original.id };
}

/**
 * An engine's view, then the current turn. OpenClaw lets a long turn overflow. Here the oldest messages make
 * room for it, but not the user messages at the head of the view: that is where engines put their summaries.
 */
function withTurn(view: AgentMessage[], turn: AgentMessage[], room: number): AgentMessage[] {
  const services = hostServices();
  const { countMessage } = services;
  const tokensOf = (messages: AgentMessage[]): number => sum(messages, countMessage);
  const excess = tokensOf(view) + tokensOf(turn) - room;
  if (excess <= 0) return [...view, ...turn];

  const head: AgentMessage[] = [];
  let headRoom = room * MAX_HEAD_SHARE;
  for (const message of view) {
    headRoom -= countMessage(message);
    if (message.role === "assistant" || message.role === "toolResult" || headRoom < 0) break;
    head.push(message);
  }
  const rest = [...view.slice(head.length), ...turn];
  const step = room * STEP_SHARE;
  const { carried, tail } = chooseCut<AgentMessage>(rest, {
    keepTokens: tokensOf(rest) - Math.ceil(excess / step) * step,
    countMessage,
  });
  services.reportDegraded(
    "The turn outgrew the room that the engine left, so the oldest messages after its summaries are left out.",
  );
  return [...head, ...carried, ...tail];
}

/** Has the plugin assemble what comes before `turn`, in the room that `turn` leaves, and adds `turn` to its view. */
export async function assembleBefore(
  turn: AgentMessage[],
  plugin: PluginEngine,
  params: AssembleParams,
  isBeforeTurn: boolean,
): Promise<AssembleResult> {
  const { countMessage, countText } = hostServices();
  const { tokenBudget: budget } = params;
  const turnTokens = sum(turn, countMessage);
  const tokenBudget = budget && Math.max(budget - turnTokens, Math.ceil(budget * MIN_BUDGET_SHARE));
  const originals = new Map(params.messages.map((message) => [plainCopy(message), message]));
  const messages = [...originals.keys()];
  const result = (await invoke(plugin, "assemble", { ...params, messages, tokenBudget }, { isBeforeTurn }))!;
  // The host says what is wrong with a malformed result.
  if (!Array.isArray(result?.messages)) return result;

  const returned = withKnownRoles(result.messages).map((message) =>
    restored(message, originals.get(message)),
  );
  const view = withPins(returned, params.messages);
  const room = (budget ?? Infinity) - countText(result.systemPromptAddition ?? "");
  return {
    ...filledFields(result),
    messages: turn.length > 0 && room > 0 ? withTurn(view, turn, room) : [...view, ...turn],
    estimatedTokens: (result.estimatedTokens || 0) + turnTokens,
  };
}
