import type { AgentMessage } from "../contract/messages.js";
import { blocksOf, textOf } from "../helpers/content.js";
import { latestRequestIndex, newestCallIndex } from "../helpers/turns.js";
import { messagesNeededBy } from "./links.js";
import { Part, totalTokens } from "./part.js";
import type { PartCache } from "./part-cache.js";
import type { Repair } from "./report.js";
import { isAcceptableEdit, readableText } from "./task-edits.js";

/** What the model must see, whatever the engine proposes. */
export interface Task {
  request?: Part;
  /** The newest reply with calls in the request's turn. */
  round?: Part;
  /** The end of the history: from that reply on, or else the last step after the request. */
  tail: Part[];
  /** Earlier messages that the tail refers to. */
  needed: Part[];
  /** Whether some message of the history says just the same. */
  isInHistory: (part: Part) => boolean;
}

/** Where the last step after the request starts, in a turn with no calls. The history's length if there is none. */
function lastStepIndex(history: readonly AgentMessage[], requestIndex: number, cache: PartCache): number {
  let start = history.findLastIndex((message, index) => index <= requestIndex || cache.prepare(message).part);
  if (start <= requestIndex) return history.length;
  // A caller may add several items for one step, such as its answers to requests for approval.
  const isReply = (index: number): boolean => history[index]!.role === "assistant";
  while (start - 1 > requestIndex && !isReply(start) && !isReply(start - 1)) start--;
  return start;
}

export function findTask(history: readonly AgentMessage[], cache: PartCache): Task {
  const partsOf = (messages: readonly AgentMessage[]): Part[] =>
    messages.map((message) => cache.prepare(message).part).filter((part) => part !== undefined);
  const requestIndex = latestRequestIndex(history);
  const request = requestIndex < 0 ? undefined : cache.prepare(history[requestIndex]!).part;
  const callIndex = newestCallIndex(history, requestIndex);
  const tailIndex = callIndex >= 0 ? callIndex : lastStepIndex(history, requestIndex, cache);
  const tail = partsOf(history.slice(tailIndex));
  const needed = partsOf(messagesNeededBy(tail, history, tailIndex)).filter((part) => part !== request);
  const isInHistory = ({ message }: Part): boolean =>
    history.some((one) => textOf(one) === textOf(message) && readableText(one) === readableText(message));
  return { request, round: callIndex >= 0 ? tail[0] : undefined, tail, needed, isInHistory };
}

/** Puts back, in log order, the messages that the task refers to. */
export function restoreNeeded(proposal: Part[], { needed }: Task, repairs: Repair[]): Part[] {
  return needed.reduce((parts, part) => {
    if (parts.some((proposed) => isVersionOf(proposed, part))) return parts;
    repairs.push({ kind: "restored-task", messageId: part.message.id });
    const index = parts.findIndex(({ provenance }) => (provenance.seq ?? 0) > (part.provenance.seq ?? 0));
    return parts.toSpliced(index < 0 ? parts.length : index, 0, part);
  }, proposal);
}

function mediaCount(part: Part): number {
  return blocksOf(part.message).filter((block) => block.type !== "text").length;
}

/** Whether `proposed` is `original` or the engine's copy of it, which may be edited and may lack the id. */
function isVersionOf(proposed: Part, original: Part): boolean {
  if (proposed === original) return true;
  const [a, b] = [proposed.message, original.message];
  if (a.role !== b.role || a.synthetic || proposed.provenance.seq !== undefined) return false;
  if (a.id !== undefined) return a.id === b.id;
  if (a.role === "toolResult" && b.role === "toolResult") return a.toolCallId === b.toolCallId;
  if (original.calls.length > 0) return proposed.calls[0]?.id === original.calls[0]!.id;
  return proposed.calls.length === 0 && textOf(a) === textOf(b);
}

/** Where the proposal has the engine's copy of a message. One with no id is known by being the last of its role. */
function indexOfCopy(proposal: readonly Part[], original: Part): number {
  if (proposal.includes(original)) return -1;
  const index = proposal.findLastIndex((part) => isVersionOf(part, original));
  if (index >= 0 || original.role === "toolResult") return index;
  const last = proposal.findLastIndex(({ role, message }) => role === original.role && !message.synthetic);
  return proposal[last]?.message.id === undefined ? last : -1;
}

/** Lets the engine's edits of the task's messages, such as redactions, replace the originals in the task. */
function acceptEdits(given: Part[], task: Task): { proposal: Part[]; task: Task } {
  const proposal = [...given];
  const accepted = new Map<Part | undefined, Part>();
  for (const original of [task.request ?? [], task.tail, task.needed].flat()) {
    const index = indexOfCopy(proposal, original);
    const copy = proposal[index];
    if (!copy || copy.provenance.seq !== undefined || !isAcceptableEdit(copy.message, original.message))
      continue;
    if (copy.message.id === undefined && task.isInHistory(copy)) continue;
    proposal[index] = new Part(copy.message, copy.counter, original.provenance);
    accepted.set(original, proposal[index]);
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
  const start = tail.length === 0 ? -1 : proposal.findLastIndex((part) => isVersionOf(part, tail[0]!));
  const originals = new Set(tail);
  const inTail = (part: Part, index: number): boolean =>
    originals.has(part) ||
    (start >= 0 && index >= start && tail.some((original) => isVersionOf(part, original)));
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
  const { proposal, task } = acceptEdits(given, givenTask);
  if (isIntact(proposal, task)) return { parts: proposal, task };

  const { request: original, tail } = task;
  const { rest, at } = withoutTail(proposal, tail);
  // The engine's own notes may follow the tail; a reply that it made up may not.
  const isNote = (part: Part): boolean => part.role === "user" && part.provenance.seq === undefined;
  const position = original ? rest.findLastIndex((part) => isVersionOf(part, original)) : -1;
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
      original && isNote(part) && (index === position - 1 || sameId) && isVersionOf(part, original);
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
