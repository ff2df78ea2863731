import { isUserRequest } from "../helpers/turns.js";
import { clipPart, soundTokens } from "./clip.js";
import { type Part, totalTokens } from "./part.js";
import { squeeze } from "./squeeze.js";
import type { Task } from "./task.js";

/** An oversized message is always clipped to this share, so that its clip is the same from call to call. */
const OVERSIZED_SHARE = 0.5;
/** Dropping goes by whole steps of this share, so that the cut, and the provider's cache, last. */
const DROP_STEP_SHARE = 0.25;
/** What earlier messages may take from a task that is clipped anyway. */
const KEPT_SHARE = 0.25;
const SMALLEST_USEFUL_CLIP = 64;

/** A message with its results: what stays or goes as one. */
interface Unit {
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

function toUnits(parts: readonly Part[], task: Task): Unit[] {
  const units: Unit[] = [];
  for (const part of parts) {
    if (part.role !== "toolResult") {
      const isSummary = part.message.synthetic?.kind === "summary";
      units.push({ parts: [], rank: isTaskPart(part, task) ? "task" : isSummary ? "summary" : "ordinary" });
    }
    const unit = units.at(-1)!;
    unit.parts.push(part);
    if (part.role === "toolResult" && part.origin === task.tail.at(-1)?.origin) unit.rank = "task";
    if (part.provenance.pinned && unit.rank !== "task") unit.rank = "pinned";
  }
  return units;
}

/** Drops the oldest ordinary units, and returns how many tokens that freed. */
function dropOldest(units: readonly Unit[], needed: number, room: number): number {
  const step = Math.max(1, Math.floor(room * DROP_STEP_SHARE));
  const goal = Math.ceil(needed / step) * step;
  let freed = 0;
  let inTask = false;
  for (const unit of units) {
    inTask ||= unit.rank === "task";
    if (unit.rank !== "ordinary") continue;
    const first = unit.parts[0]!;
    const goodCut = inTask || first.role === "user" || freed >= goal + step;
    if ((freed >= goal && goodCut) || (freed >= needed && first.message.synthetic)) break;
    freed += totalTokens(unit.parts);
    unit.parts = [];
  }
  return freed;
}

/** Clips or drops summaries, then pinned messages, oldest first. */
function shrinkKept(units: readonly Unit[], excess: number): void {
  for (const rank of ["summary", "pinned"]) {
    for (const unit of units) {
      if (excess <= 0) return;
      if (unit.rank !== rank) continue;
      const before = totalTokens(unit.parts);
      const largest = unit.parts.reduce((a, b) => (b.tokens > a.tokens ? b : a));
      const target = largest.tokens - excess;
      const clips = target >= Math.max(SMALLEST_USEFUL_CLIP, soundTokens(largest));
      unit.parts = clips ? unit.parts.map((part) => (part === largest ? clipPart(part, target) : part)) : [];
      excess -= before - totalTokens(unit.parts);
    }
  }
}

function opened(parts: Part[], opener: Part): Part[] {
  return parts.length === 0 || parts[0]!.role === "user" ? parts : [opener, ...parts];
}

/**
 * What comes before a very large task, within `room`: pins and summaries, and then the rest of a short chat.
 * Of a longer one it keeps the user's messages, oldest first, since standing instructions come early.
 */
function keptBefore(units: readonly Unit[], room: number): Part[] {
  const before = units.slice(
    0,
    units.findIndex(({ rank }) => rank === "task"),
  );
  const kept = before.filter(({ rank }) => rank !== "ordinary");
  shrinkKept(kept, totalTokens(kept.flatMap((unit) => unit.parts)) - room);
  const all = before.flatMap((unit) => unit.parts);
  if (totalTokens(all) <= room) return all;
  let left = room - totalTokens(kept.flatMap((unit) => unit.parts));
  return before.flatMap(({ rank, parts }) => {
    if (rank !== "ordinary") return parts;
    if (!isUserRequest(parts[0]!.message) || totalTokens(parts) > left) return [];
    left -= totalTokens(parts);
    return parts;
  });
}

/** For a task that cannot fit whole. It is clipped a little more, so that a long paste does not push out all else. */
function fitTask(
  units: readonly Unit[],
  required: readonly Part[],
  task: Task,
  room: number,
  opener: Part,
): Part[] | undefined {
  const request = required.find((part) => part.origin === task.request?.origin);
  const round = required.find((part) => part.origin === task.round?.origin);
  const after = (kept: Part[]): Part[] | undefined => {
    const opening = (kept[0] ?? required[0])?.role === "user" ? 0 : opener.tokens;
    const squeezed = squeeze(required, request, round, room - totalTokens(kept) - opening);
    return squeezed && [...kept, ...squeezed];
  };

  const alone = after([]);
  if (!alone) return undefined;
  const kept = keptBefore(units, Math.floor(room * KEPT_SHARE));
  const shared = kept.length > 0 ? after(kept) : undefined;
  const keepsTask =
    shared?.length === kept.length + alone.length &&
    (!request || shared.includes(request) === alone.includes(request));
  return opened(keepsTask ? shared : alone, opener);
}

/**
 * Brings paired parts within `room`, opening on a user message. Nothing if even the clipped request is too much.
 * `cap` is the size that an oversized message is clipped to.
 */
export function fit(
  parts: Part[],
  task: Task,
  room: number,
  opener: Part,
  cap: number = Math.floor(room * OVERSIZED_SHARE),
): Part[] | undefined {
  const whole = opened(parts, opener);
  if (totalTokens(whole) <= room) return whole;

  const units = toUnits(parts, task);
  const capped = (part: Part): Part => clipPart(part, Math.max(cap, soundTokens(part)));
  for (const unit of units) {
    unit.parts = unit.parts.map((part) => {
      if (unit.rank === "ordinary") return part.tokens > cap ? capped(part) : part;
      return part.role === "toolResult" && part.tokens > room ? capped(part) : part;
    });
  }
  const remaining = (): Part[] =>
    opened(
      units.flatMap((unit) => unit.parts),
      opener,
    );

  const required = units.flatMap((unit) => (unit.rank === "task" ? unit.parts : []));
  if (totalTokens(opened(required, opener)) <= room) {
    if (totalTokens(remaining()) <= room) return remaining();
    const spare = room - totalTokens(required) - opener.tokens;
    const isPaste = required.length === 1 && units.at(-1)!.rank === "task" && required[0]!.role === "user";
    if (isPaste && spare > 0 && spare < room * KEPT_SHARE)
      return opened([...keptBefore(units, spare), ...required], opener);
    const needed = opener.tokens + totalTokens(units.flatMap((unit) => unit.parts)) - room;
    const freed = dropOldest(units, needed, room);
    if (totalTokens(remaining()) > room) shrinkKept(units, needed - freed);
    return totalTokens(remaining()) <= room ? remaining() : opened(required, opener);
  }

  return fitTask(units, required, task, room, opener);
}
