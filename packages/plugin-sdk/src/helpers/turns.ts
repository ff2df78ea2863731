import type { Message } from "../contract/messages.js";
import { blocksOf, isUserRequest, textOf } from "./content.js";
import { linkedRounds, roundsOf } from "./rounds.js";
import { rulesOf } from "./rules.js";
import { sum } from "./shares.js";

const LATER_STANDING_CHARACTERS = 24_000;

export interface CutOptions<Item extends Message> {
  /** What should stay, carried messages included. The newest round stays whatever it costs. */
  keepTokens: number;
  /** Up to this much may stay where that keeps a long turn whole. Default: `keepTokens`. */
  mostTokens?: number;
  countMessage(message: Item): number;
}

export interface Cut<Item extends Message> {
  /** From the first kept message on. Its first id is a compaction's `firstKeptEntryId`. */
  tail: Item[];
  /** Older messages that a host keeps: the pinned rounds, the latest request, and the rounds that kept ones refer to. */
  carried: Item[];
  /** Older messages that leave. Empty where there is nothing to cut. */
  evicted: Item[];
  /** Of `carried` and `tail` together. */
  tokens: number;
}

interface Boundary {
  /** The first round that stays. */
  round: number;
  tokens: number;
}

/**
 * The pinned messages that outlast a cut. A client may add standing context to every round, so of what came
 * after the opening only the newest does, and of notices that differ only in their numbers only the last.
 */
export function lastingPins(messages: readonly Message[]): Set<Message> {
  const seen = new Set<string>();
  let room = LATER_STANDING_CHARACTERS;
  const lasts = (message: Message): boolean => {
    const { standing, opening, speakers } = rulesOf(message);
    if (!standing || opening || message.role === "assistant") return true;
    const text = textOf(message) || JSON.stringify(blocksOf(message));
    const shape = speakers?.[0]?.[0] === "client" ? text.replace(/\d+/g, "0") : text;
    if (seen.has(shape) || shape.length > room) return false;
    seen.add(shape);
    room -= shape.length;
    return true;
  };
  return new Set(messages.toReversed().filter((message) => message.pinned && lasts(message)));
}

/** The latest user message that says something, or -1. */
export function latestRequestIndex(messages: readonly Message[]): number {
  return messages.findLastIndex(
    (message) =>
      isUserRequest(message) &&
      blocksOf(message).some((block) =>
        block.type === "text" ? block.text.trim() : block.type !== "thinking" && block.type !== "toolCall",
      ),
  );
}

/**
 * Chooses where the active history is cut: at the start of a turn, or between rounds where a long
 * turn would take most of the window with it. A leading summary is left out of the answer.
 */
export function chooseCut<Item extends Message>(
  messages: readonly Item[],
  options: CutOptions<Item>,
): Cut<Item> {
  const { keepTokens, mostTokens = keepTokens } = options;
  const rounds = roundsOf(
    messages[0]?.role === "compactionSummary" ? messages.slice(1) : messages,
    (message) => message,
  );
  const cost = (round: Item[]): number => sum(round, (item) => options.countMessage(item));
  const lasting = lastingPins(messages).add(messages[latestRequestIndex(messages)]!);
  const stays = new Set(rounds.filter((round) => round.some((message) => lasting.has(message))));

  let tokens = sum(stays, cost);
  let byRounds: Boundary | undefined;
  let byTurns: Boundary | undefined;
  for (let index = rounds.length - 1; index >= 0; index--) {
    const round = rounds[index]!;
    if (!stays.has(round)) {
      tokens += cost(round);
      const keepsEnough = byTurns !== undefined && byTurns.tokens >= keepTokens / 2;
      if (byRounds && tokens > (keepsEnough ? keepTokens : Math.max(keepTokens, mostTokens))) break;
    }
    const boundary = { round: index, tokens };
    if (!byRounds || tokens <= Math.max(keepTokens, byRounds.tokens)) byRounds = boundary;
    if (index === 0 || round.some(isUserRequest)) byTurns = boundary;
  }
  const wholeTurnsServe = byTurns && byRounds && byTurns.tokens >= Math.min(byRounds.tokens, keepTokens / 2);
  const chosen = (wholeTurnsServe ? byTurns : byRounds) ?? { round: 0, tokens };

  const older = rounds.slice(0, chosen.round);
  const linked = linkedRounds(rounds, [...stays, ...rounds.slice(chosen.round)]);
  for (const round of linked) stays.add(round);
  return {
    tail: rounds.slice(chosen.round).flat(),
    carried: older.filter((round) => stays.has(round)).flat(),
    evicted: older.filter((round) => !stays.has(round)).flat(),
    tokens: chosen.tokens + sum(linked, cost),
  };
}
