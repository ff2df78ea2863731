import { isUserRequest, roundsOf } from "../helpers/turns.js";
import { clipPart, minTokensWithThinking } from "./clip.js";
import { type Part, totalTokens } from "./part.js";
import { squeeze } from "./squeeze.js";
import type { Task } from "./task.js";

/** An oversized message is always clipped to this share, so that its clip is the same from call to call. */
const OVERSIZED_SHARE = 0.5;
/** Rounds are dropped in steps of this share, so that the next prompts start alike and hit the provider's cache. */
const DROP_STEP_SHARE = 0.25;
/** What earlier messages may take from a task that is clipped anyway. */
const KEPT_SHARE = 0.25;
const MIN_USEFUL_CLIP_TOKENS = 64;

/** A message with its results, which stay or go together. Ordinary rounds go first, then summaries, then pins. */
interface Round {
  parts: Part[];
  rank: "ordinary" | "summary" | "pinned" | "task";
}

/** What a message will take of `room`, given that the guard clips one that could never fit. */
export function fittedTokens(tokens: number, room: number): number {
  return tokens > room ? Math.floor(room * OVERSIZED_SHARE) : tokens;
}

function isTaskPart({ origin, linked }: Part, { request, round, tail, needed }: Task): boolean {
  if (origin === request?.origin || origin === round?.origin || origin === tail.at(-1)?.origin) return true;
  return needed.includes(origin) || (linked && tail.includes(origin));
}

function rankOf(round: readonly [Part, ...Part[]], task: Task): Round["rank"] {
  const last = task.tail.at(-1)?.origin;
  if (isTaskPart(round[0], task) || round.some(({ origin }) => origin === last)) return "task";
  if (round.some(({ provenance }) => provenance.pinned)) return "pinned";
  return round[0].message.synthetic?.kind === "summary" ? "summary" : "ordinary";
}

function partsOf(rounds: readonly Round[]): Part[] {
  return rounds.flatMap((round) => round.parts);
}

/** Drops the oldest ordinary rounds, and returns how many tokens that freed. */
function dropOldest(rounds: readonly Round[], needed: number, room: number): number {
  const step = Math.max(1, Math.floor(room * DROP_STEP_SHARE));
  const goal = Math.ceil(needed / step) * step;
  let freed = 0;
  let inTask = false;
  for (const round of rounds) {
    inTask ||= round.rank === "task";
    if (round.rank !== "ordinary") continue;
    const first = round.parts[0]!;
    const isGoodBoundary = inTask || first.role === "user" || freed >= goal + step;
    if ((freed >= goal && isGoodBoundary) || (freed >= needed && first.message.synthetic)) break;
    freed += totalTokens(round.parts);
    round.parts = [];
  }
  return freed;
}

/** Clips or drops summaries, then pinned messages, oldest first. */
function shrinkSummariesAndPins(rounds: readonly Round[], excess: number): void {
  for (const rank of ["summary", "pinned"]) {
    for (const round of rounds) {
      if (excess <= 0) return;
      if (round.rank !== rank) continue;
      const before = totalTokens(round.parts);
      const largest = round.parts.reduce((a, b) => (b.tokens > a.tokens ? b : a));
      const target = largest.tokens - excess;
      const clips = target >= Math.max(MIN_USEFUL_CLIP_TOKENS, minTokensWithThinking(largest));
      round.parts = clips
        ? round.parts.map((part) => (part === largest ? clipPart(part, target) : part))
        : [];
      excess -= before - totalTokens(round.parts);
    }
  }
}

function withOpener(parts: Part[], opener: Part): Part[] {
  return parts.length === 0 || parts[0]!.role === "user" ? parts : [opener, ...parts];
}

/**
 * What comes before a very large task, within `room`: pins and summaries, and then the rest of a short chat.
 * Of a longer one it keeps the user's messages, oldest first, since standing instructions come early.
 */
function keptBeforeTask(rounds: readonly Round[], room: number): Part[] {
  const before = rounds.slice(
    0,
    rounds.findIndex(({ rank }) => rank === "task"),
  );
  const kept = before.filter(({ rank }) => rank !== "ordinary");
  shrinkSummariesAndPins(kept, totalTokens(partsOf(kept)) - room);
  const all = partsOf(before);
  if (totalTokens(all) <= room) return all;
  let left = room - totalTokens(partsOf(kept));
  return before.flatMap(({ rank, parts }) => {
    if (rank !== "ordinary") return parts;
    if (!isUserRequest(parts[0]!.message) || totalTokens(parts) > left) return [];
    left -= totalTokens(parts);
    return parts;
  });
}

/** For a task that cannot fit whole. It is clipped a little more, so that a long paste does not push out all else. */
function fitOversizedTask(
  rounds: readonly Round[],
  required: readonly Part[],
  task: Task,
  room: number,
  opener: Part,
): Part[] | undefined {
  const request = required.find((part) => part.origin === task.request?.origin);
  const caller = required.find((part) => part.origin === task.round?.origin);
  const after = (kept: Part[]): Part[] | undefined => {
    const opening = (kept[0] ?? required[0])?.role === "user" ? 0 : opener.tokens;
    const squeezed = squeeze(required, request, caller, room - totalTokens(kept) - opening);
    return squeezed && [...kept, ...squeezed];
  };

  const alone = after([]);
  if (!alone) return undefined;
  const kept = keptBeforeTask(rounds, Math.floor(room * KEPT_SHARE));
  const shared = kept.length > 0 ? after(kept) : undefined;
  const keepsTask =
    shared?.length === kept.length + alone.length &&
    (!request || shared.includes(request) === alone.includes(request));
  return withOpener(keepsTask ? shared : alone, opener);
}

/**
 * Brings paired parts within `room`, opening on a user message. Undefined if even the clipped request is too much.
 * `clipTokens` is the size that an oversized message is clipped to.
 */
export function fit(
  parts: Part[],
  task: Task,
  room: number,
  opener: Part,
  clipTokens: number = Math.floor(room * OVERSIZED_SHARE),
): Part[] | undefined {
  const whole = withOpener(parts, opener);
  if (totalTokens(whole) <= room) return whole;

  const rounds = roundsOf(parts).map((round): Round => ({ parts: round, rank: rankOf(round, task) }));
  const capped = (part: Part): Part => clipPart(part, Math.max(clipTokens, minTokensWithThinking(part)));
  for (const round of rounds) {
    round.parts = round.parts.map((part) => {
      if (round.rank === "ordinary") return part.tokens > clipTokens ? capped(part) : part;
      return part.role === "toolResult" && part.tokens > room ? capped(part) : part;
    });
  }
  const remaining = (): Part[] => withOpener(partsOf(rounds), opener);

  const required = partsOf(rounds.filter(({ rank }) => rank === "task"));
  if (totalTokens(withOpener(required, opener)) <= room) {
    if (totalTokens(remaining()) <= room) return remaining();
    const spare = room - totalTokens(required) - opener.tokens;
    // A long paste leaves so little that dropping oldest first would lose the standing instructions.
    const isPaste = required.length === 1 && rounds.at(-1)!.rank === "task" && required[0]!.role === "user";
    if (isPaste && spare > 0 && spare < room * KEPT_SHARE)
      return withOpener([...keptBeforeTask(rounds, spare), ...required], opener);
    const needed = opener.tokens + totalTokens(partsOf(rounds)) - room;
    const freed = dropOldest(rounds, needed, room);
    if (totalTokens(remaining()) > room) shrinkSummariesAndPins(rounds, needed - freed);
    return totalTokens(remaining()) <= room ? remaining() : withOpener(required, opener);
  }

  return fitOversizedTask(rounds, required, task, room, opener);
}
