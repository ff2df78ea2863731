// Where a history is cut, and which older messages outlast the cut. Engines and both hosts use these.
import type { Message } from "../contract/messages.js";
import { blocksOf, textOf } from "./content.js";
import { hiddenNeeds, linksOf, mayHaveRules, rulesOf } from "./rules.js";
import { sum } from "./shares.js";
import {
  callerIndex,
  endsTurn,
  isFailedReply,
  isUserRequest,
  latestRequestIndex,
  newestCallIndex,
  pairedIndexes,
  roundsOf,
} from "./turns.js";

/** For all the standing context that a client added after the first reply. */
const MAX_LATER_STANDING_CHARACTERS = 24_000;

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
 * The indexes of the pinned messages that outlast a cut. A client may add standing context to every round, so of
 * what came after the opening only the newest does, and of notices that differ only in their numbers only the last.
 */
function lastingPins(messages: readonly Message[]): number[] {
  const seen = new Set<string>();
  let room = MAX_LATER_STANDING_CHARACTERS;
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
  const indexes: number[] = [];
  for (let index = messages.length - 1; index >= 0; index--)
    if (messages[index]!.pinned && lasts(messages[index]!)) indexes.push(index);
  return indexes;
}

/** The rounds that stay wherever the cut is: those of the pins and of the latest request. */
function lastingRounds<Item extends Message>(messages: readonly Item[], rounds: Item[][]): Set<Item[]> {
  const pinned = lastingPins(messages).flatMap((index) => pairedIndexes(messages, index));
  const lasting = new Set([...pinned, latestRequestIndex(messages)].map((index) => messages[index]));
  return new Set(rounds.filter((round) => round.some((message) => lasting.has(message))));
}

/** For each setting, such as the effort or a loaded tool, the newest of these rounds that sets it. */
function newestSetters<Item extends Message>(rounds: readonly Item[][]): Iterable<Item[]> {
  const setters = new Map<string, Item[]>();
  for (const round of rounds)
    for (const message of round) for (const name of linksOf(message, "sets")) setters.set(name, round);
  return setters.values();
}

/** The other rounds that those in `kept` depend on: for a setting, or by a reference, also an indirect one. */
export function linkedRounds<Item extends Message>(
  rounds: readonly Item[][],
  kept: Iterable<Item[]>,
): Item[][] {
  const ruled = rounds.filter((round) => round.some(mayHaveRules));
  const givers = new Map<string, Item[]>();
  for (const round of ruled)
    for (const message of round)
      for (const name of linksOf(message, "gives")) if (!givers.has(name)) givers.set(name, round);
  const all = new Set(kept);
  const known = all.size;
  for (const round of newestSetters(ruled.filter((each) => !all.has(each)))) all.add(round);
  if (givers.size === 0) return [...all].slice(known);
  const hidden = hiddenNeeds(rounds.flat());
  for (const round of all) {
    for (const message of round) {
      const answered = message.role === "toolResult" ? [`call:${message.toolCallId}`] : [];
      for (const name of [
        ...linksOf(message, "needs"),
        ...linksOf(message, "awaits"),
        ...answered,
        ...(hidden.get(message) ?? []),
      ])
        all.add(givers.get(name) ?? round);
    }
  }
  return [...all].slice(known);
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
  const rounds: Item[][] = roundsOf(messages[0]?.role === "compactionSummary" ? messages.slice(1) : messages);
  const cost = (round: Item[]): number => sum(round, (item) => options.countMessage(item));
  const stays = lastingRounds(messages, rounds);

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
  const keepsWholeTurns = byTurns && byRounds && byTurns.tokens >= Math.min(byRounds.tokens, keepTokens / 2);
  const chosen = (keepsWholeTurns ? byTurns : byRounds) ?? { round: 0, tokens };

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

/** The messages before `cutIndex` that a host keeps, by the same rule as the `carried` of `chooseCut`. */
export function carriedOver<Item extends Message>(messages: readonly Item[], cutIndex: number): Item[] {
  const [older, tail] = [roundsOf(messages.slice(0, cutIndex)), roundsOf(messages.slice(cutIndex))];
  const rounds = [...older, ...tail];
  const stays = lastingRounds(messages, rounds);
  for (const round of linkedRounds(rounds, [...stays, ...tail])) stays.add(round);
  return older.filter((round) => stays.has(round)).flat();
}

/**
 * The cut that a host makes when an engine asks for one at `index`. It moves back so that no result loses its
 * call, and so that a turn which the model has yet to answer keeps its newest tool round.
 */
export function clampCut(messages: readonly Message[], index: number): number {
  const last = messages.at(-1);
  const isAnswered = endsTurn(last) && !isFailedReply(last) && textOf(last!).trim() !== "";
  const newestCall = isAnswered ? -1 : newestCallIndex(messages, latestRequestIndex(messages));
  const furthest = newestCall >= 0 ? newestCall : callerIndex(messages, messages.length - 1);
  return Math.min(callerIndex(messages, index), furthest);
}
