import { type AgentMessage, blocksOf, textOf } from "@ctxengine/plugin-sdk";
import { latestRequestIndex, Part, type TaskParts, totalTokens } from "@ctxengine/plugin-sdk/internal";
import { newestRoundIndex } from "../history/rounds.js";
import type { Repair } from "../events/events.js";
import { roundsNeededBy } from "./links.js";
import type { Parts } from "./parts.js";
import { isRewriting, readableText } from "./rewriting.js";

export interface Task extends TaskParts {
  /** Whether some message of the history says just the same. */
  isInHistory: (part: Part) => boolean;
}

export function findTask(history: readonly AgentMessage[], parts: Parts): Task {
  const requestIndex = latestRequestIndex(history);
  const roundIndex = newestRoundIndex(history, requestIndex);
  const partsFrom = (start: number): Part[] =>
    history
      .slice(start)
      .map((message) => parts.prepare(message).part)
      .filter((part) => part !== undefined);
  const request = requestIndex < 0 ? undefined : parts.prepare(history[requestIndex]!).part;
  let last = history.findLastIndex((message, index) => index <= requestIndex || parts.prepare(message).part);
  // A caller may add several items for one step, such as its answers to requests for approval.
  while (
    last - 1 > requestIndex &&
    history[last]!.role !== "assistant" &&
    history[last - 1]!.role !== "assistant"
  )
    last--;
  const tail = roundIndex >= 0 ? partsFrom(roundIndex) : last > requestIndex ? partsFrom(last) : [];
  const needed = roundsNeededBy(tail, history, parts).filter((part) => part !== request);
  const isInHistory = ({ message }: Part): boolean =>
    history.some((one) => textOf(one) === textOf(message) && readableText(one) === readableText(message));
  return { request, round: roundIndex >= 0 ? tail[0] : undefined, tail, needed, isInHistory };
}

/** Puts back, at their places in the log, the messages that the task refers to. */
export function restoreNeeded(proposal: Part[], { needed }: Task, repairs: Repair[]): Part[] {
  return needed.reduce((parts, part) => {
    if (parts.some((proposed) => standsFor(proposed, part))) return parts;
    repairs.push({ kind: "restored-task", messageId: part.message.id });
    const place = parts.findIndex(({ provenance }) => (provenance.seq ?? 0) > (part.provenance.seq ?? 0));
    return parts.toSpliced(place < 0 ? parts.length : place, 0, part);
  }, proposal);
}

function mediaCount(part: Part): number {
  return blocksOf(part.message).filter((block) => block.type !== "text").length;
}

/** Engines may hand back copies, with or without the id. */
function standsFor(proposed: Part, original: Part): boolean {
  if (proposed === original) return true;
  const [a, b] = [proposed.message, original.message];
  if (a.role !== b.role || a.synthetic || proposed.provenance.seq !== undefined) return false;
  if (a.id !== undefined) return a.id === b.id;
  if (a.role === "toolResult" && b.role === "toolResult") return a.toolCallId === b.toolCallId;
  if (original.calls.length > 0) return proposed.calls[0]?.id === original.calls[0]!.id;
  return proposed.calls.length === 0 && textOf(a) === textOf(b);
}

/** Where the proposal has the engine's copy of a message. One with no id is known by being the last of its role. */
function placeOfCopy(proposal: readonly Part[], original: Part): number {
  if (proposal.includes(original)) return -1;
  const place = proposal.findLastIndex((part) => standsFor(part, original));
  if (place >= 0 || original.role === "toolResult") return place;
  const last = proposal.findLastIndex(({ role, message }) => role === original.role && !message.synthetic);
  return proposal[last]?.message.id === undefined ? last : -1;
}

/** Takes the engine's edits of the task's messages, such as redactions, for those messages themselves. */
function acceptRewritings(given: Part[], task: Task): { proposal: Part[]; task: Task } {
  const proposal = [...given];
  const accepted = new Map<Part | undefined, Part>();
  for (const original of [task.request ?? [], task.tail, task.needed].flat()) {
    const place = placeOfCopy(proposal, original);
    const copy = proposal[place];
    if (!copy || copy.provenance.seq !== undefined || !isRewriting(copy.message, original.message)) continue;
    if (copy.message.id === undefined && task.isInHistory(copy)) continue;
    proposal[place] = new Part(copy.message, copy.counter, original.provenance);
    accepted.set(original, proposal[place]);
  }
  const latest = <Given extends Part | undefined>(part: Given): Part | Given => accepted.get(part) ?? part;
  const { request, round, tail, needed } = task;
  return {
    proposal,
    task: {
      ...task,
      request: latest(request),
      round: latest(round),
      tail: tail.map(latest),
      needed: needed.map(latest),
    },
  };
}

/** Takes the engine's version of the tail out of the proposal, and says where it stood. */
function withoutTail(proposal: readonly Part[], tail: readonly Part[]): { rest: Part[]; at: number } {
  const start = tail.length === 0 ? -1 : proposal.findLastIndex((part) => standsFor(part, tail[0]!));
  const originals = new Set(tail);
  const inTail = (part: Part, index: number): boolean =>
    originals.has(part) ||
    (start >= 0 && index >= start && tail.some((original) => standsFor(part, original)));
  const rest = proposal.filter((part, index) => !inTail(part, index));
  return {
    rest,
    at: start < 0 ? rest.length : proposal.slice(0, start).filter((part) => !originals.has(part)).length,
  };
}

function isIntact(proposal: readonly Part[], { request, tail }: Task): boolean {
  const tailStart = proposal.length - tail.length;
  if (!tail.every((part, index) => proposal[tailStart + index] === part)) return false;
  if (!request) return true;
  return tail.length === 0 ? proposal.at(-1) === request : proposal.lastIndexOf(request) >= 0;
}

/** Puts the request and the tail back where the engine dropped, replaced, doubled or misplaced them. */
export function restoreTask(
  given: Part[],
  givenTask: Task,
  room: number,
  repairs: Repair[],
): { parts: Part[]; task: Task } {
  if (isIntact(given, givenTask) && givenTask.needed.length === 0) return { parts: given, task: givenTask };
  const { proposal, task } = acceptRewritings(given, givenTask);
  if (isIntact(proposal, task)) return { parts: proposal, task };

  const { request: original, tail } = task;
  const { rest, at } = withoutTail(proposal, tail);
  // The engine's own notes may follow the tail; a reply that it made up may not.
  const isNote = (part: Part): boolean => part.role === "user" && part.provenance.seq === undefined;
  const position = original ? rest.findLastIndex((part) => standsFor(part, original)) : -1;
  const proposed = rest[position];
  const onlyAdds =
    original &&
    proposed &&
    textOf(proposed.message).includes(textOf(original.message)) &&
    mediaCount(proposed) >= mediaCount(original) &&
    proposed.tokens + totalTokens(tail) <= room;
  const request = onlyAdds ? proposed : original;

  const before: Part[] = [];
  const between: Part[] = [];
  const after: Part[] = [];
  const requestSeq = original?.provenance.seq ?? Infinity;
  for (const [index, part] of rest.entries()) {
    const sameId = part.message.id !== undefined && part.message.id === original?.message.id;
    const doubled =
      original && isNote(part) && (index === position - 1 || sameId) && standsFor(part, original);
    if (index === position) continue;
    if (doubled || (part.role === "user" && sameId && !part.message.synthetic)) {
      repairs.push({ kind: "duplicate-message", messageId: part.message.id });
      continue;
    }
    const { seq } = part.provenance;
    const follows = seq === undefined ? position >= 0 && index > position : seq > requestSeq;
    if (!follows) before.push(part);
    else if (isNote(part) && (tail.length === 0 || index >= at)) after.push(part);
    else if (tail.length > 0) between.push(part);
    else repairs.push({ kind: "trailing-reply", messageId: part.message.id });
  }

  const parts = [...before, ...(request ? [request] : []), ...between, ...tail, ...after];
  for (const part of request ? [request, ...tail] : tail) {
    const index = parts.length - parts.lastIndexOf(part);
    const there = proposal.at(-index);
    const kept = there === part || (there !== undefined && there.hash.equals(part.hash));
    if (!kept) repairs.push({ kind: "restored-task", messageId: part.message.id });
  }
  return { parts, task: { ...task, request } };
}
