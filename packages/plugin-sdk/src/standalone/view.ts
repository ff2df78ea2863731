import type { AssembleResult } from "../contract/engine.js";
import type { AgentMessage, Message } from "../contract/messages.js";
import { fit, type Task } from "../guard/fit.js";
import { Part } from "../guard/part.js";
import { clipText } from "../helpers/clip.js";
import { isUserRequest, syntheticMessage } from "../helpers/content.js";
import { toPromptMessage } from "../helpers/normalize.js";
import { sum } from "../helpers/shares.js";
import { estimator } from "./estimate.js";
import { type ActiveHistory, copyOf } from "./history.js";

const OPENER = new Part(syntheticMessage({ kind: "note" }, "[Earlier messages are not shown.]"), estimator);
const MOST_ADDITION_SHARE = 0.5;

/** So that a message is clipped once, and not for every prompt. */
const knownParts = new WeakMap<AgentMessage, Part>();

function partOf(message: AgentMessage): Part | undefined {
  // A part freezes its message, which may be the engine's own.
  const sent = toPromptMessage(Object.isFrozen(message) ? message : copyOf(message));
  if (!sent) return undefined;
  if (!knownParts.has(message))
    knownParts.set(message, new Part(sent, estimator, { pinned: message.pinned }));
  return knownParts.get(message);
}

function taskOf(parts: readonly Part[]): Task {
  const requestAt = parts.findLastIndex(({ message }) => isUserRequest(message));
  const turn = parts.slice(requestAt + 1);
  const roundAt = turn.findLastIndex(({ calls }) => calls.length > 0);
  return { request: parts[requestAt], round: turn[roundAt], tail: turn.slice(roundAt), needed: [] };
}

/** Fits a view as our host's guard does. The other repairs are left to the host, which alone sees the whole prompt. */
function fitView(messages: readonly AgentMessage[], room: number): readonly AgentMessage[] {
  // Providers refuse a conversation that opens on a reply.
  const lacksOpening = messages[0]?.role === "assistant" || messages[0]?.role === "toolResult";
  if (!lacksOpening && sum(messages, estimator.countMessage) <= room) return messages;

  const unchanged = new Map(messages.map((message) => [partOf(message), message]));
  const parts = [...(lacksOpening ? [OPENER] : []), ...unchanged.keys()].filter((part) => part !== undefined);
  // A power of two, so that a budget which moves a little from turn to turn clips at the same place.
  const cap = 2 ** Math.floor(Math.log2(Math.max(1, room / 2)));
  const fitted = fit(parts, taskOf(parts), room, OPENER, cap) ?? [];
  return fitted.map((part) => unchanged.get(part) ?? (part.message as AgentMessage));
}

/**
 * Turns an engine's result into one for a host without our guard: the host's own objects where nothing
 * changed, and otherwise plain copies that it may write to, without the ids that only this layer knows.
 */
export function toHostResult(
  result: AssembleResult,
  { originals }: ActiveHistory,
  budget: number = Infinity,
): AssembleResult {
  const addition =
    result.systemPromptAddition &&
    clipText(result.systemPromptAddition, budget * MOST_ADDITION_SHARE, estimator.countText);
  const additionTokens = estimator.countText(addition ?? "");

  const sendable = result.messages.flatMap((message) =>
    originals.has(message) ? [message] : ((toPromptMessage(message) as AgentMessage | undefined) ?? []),
  );
  const view = fitView(sendable, budget - additionTokens);

  const hostIds = new Set([...originals.values()].map(({ id }) => id));
  // OpenClaw prints a user message's time into its text, so one without a time takes its neighbour's.
  let timestamp = view.find((message) => originals.has(message))?.timestamp ?? 0;
  const messages = view.map((message): Message => {
    timestamp = message.timestamp || timestamp;
    const { id, ...rest } = message;
    return (
      originals.get(message) ?? copyOf({ ...rest, ...(hostIds.has(id) && { id }), timestamp } as Message)
    );
  });

  return {
    ...result,
    messages: messages as AgentMessage[],
    estimatedTokens: sum(view, estimator.countMessage) + additionTokens,
    ...(addition !== undefined && { systemPromptAddition: addition }),
  };
}
