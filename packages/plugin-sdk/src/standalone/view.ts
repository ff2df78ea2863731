import type { AssembleParams, AssembleResult } from "../contract/engine.js";
import type { AgentMessage, Message } from "../contract/messages.js";
import { guard } from "../guard/guard.js";
import type { Part } from "../guard/part.js";
import { PartCache, type Prepared } from "../guard/part-cache.js";
import { endsTurn, isFailedReply } from "../helpers/turns.js";
import { estimator } from "./estimate.js";
import type { ActiveHistory } from "./history.js";
import { copyOf, seqOfLogged } from "./log-state.js";

class StandalonePartCache extends PartCache {
  /** The message that a part is, where it needed no repair. */
  readonly sources = new WeakMap<Part, AgentMessage>();
  readonly #prepared = new WeakMap<Message, Prepared>();

  prepare(message: AgentMessage): Prepared {
    let prepared = this.#prepared.get(message);
    if (!prepared) {
      prepared = this.convert(message, { seq: seqOfLogged(message), pinned: message.pinned });
      this.#prepared.set(message, prepared);
      if (prepared.part && prepared.repairs.length === 0) this.sources.set(prepared.part, message);
    }
    return prepared;
  }
}

const cache = new StandalonePartCache(estimator);

/** OpenClaw leaves a failed reply out of its request, so a result that we made up for it would have no call. */
function withoutResultsForFailedReplies(parts: readonly Part[]): Part[] {
  let hasFailed = false;
  return parts.filter(({ role, message }) => {
    if (role !== "toolResult") hasFailed = isFailedReply(message);
    return !(hasFailed && role === "toolResult" && message.synthetic);
  });
}

/**
 * Runs the guard on an engine's result. The answer holds the host's own objects where nothing changed, and
 * otherwise plain copies that the host may write to, without the ids that only our log knows.
 */
export function toHostResult(
  result: AssembleResult,
  { messages: history, originals, isWhole }: ActiveHistory,
  {
    tokenBudget = Infinity,
    availableTools = new Set(),
  }: Pick<AssembleParams, "tokenBudget" | "availableTools">,
): AssembleResult {
  // The guard freezes messages, and the engine may still want to change its own.
  const proposal = result.messages.map((message) => (Object.isFrozen(message) ? message : copyOf(message)));
  const lastSent = history.findLast((message) => message.role === "assistant" || cache.prepare(message).part);
  const guarded = guard(
    {
      proposal,
      addition: result.systemPromptAddition,
      // After a finished turn the host adds a request that we are not shown, so there is no task to put back.
      history: endsTurn(lastSent) ? [] : history,
      unedited: isWhole,
      // The host has taken its system prompt and tools off the budget.
      preamble: {
        systemPrompt: "",
        systemTokens: 0,
        toolsText: "",
        toolTokens: 0,
        toolNames: [...availableTools],
      },
      budget: tokenBudget,
      // A power of two, so that a budget which moves a little from turn to turn clips at the same place.
      clipTokens: 2 ** Math.floor(Math.log2(Math.max(1, tokenBudget / 2))),
      // Only the host knows the prefix that a signature is bound to.
      bindsThinking: false,
    },
    cache,
  );
  const parts = withoutResultsForFailedReplies(guarded?.parts ?? []);

  let hostIds: Set<string | undefined> | undefined;
  const hostMessageOf = (part: Part): Message | undefined => originals.get(cache.sources.get(part)!);
  // OpenClaw prints a user message's time into its text, so one without a time takes its neighbour's.
  let timestamp = parts.find(hostMessageOf)?.message.timestamp ?? 0;
  const messages = parts.map((part): Message => {
    timestamp = part.message.timestamp || timestamp;
    const original = hostMessageOf(part);
    if (original) return original;
    hostIds ??= new Set([...originals.values()].map(({ id }) => id));
    const { id, ...rest } = part.message;
    return copyOf({ ...rest, ...(hostIds.has(id) && { id }), timestamp } as Message);
  });

  return {
    ...result,
    messages: messages as AgentMessage[],
    estimatedTokens: guarded?.tokens ?? 0,
    ...(result.systemPromptAddition && { systemPromptAddition: guarded?.systemPrompt ?? "" }),
  };
}
