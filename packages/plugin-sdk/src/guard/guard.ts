import type { AgentMessage } from "../contract/messages.js";
import { isFile, textOfFile } from "../helpers/encoded.js";
import { rulesOf } from "../helpers/rules.js";
import { sum } from "../helpers/shares.js";
import { fit } from "./fit.js";
import { dropBrokenLinks, markStalePositions } from "./links.js";
import { pairCalls } from "./pairing.js";
import { type Part, totalTokens } from "./part.js";
import type { PartCache } from "./part-cache.js";
import { type Preamble, withAddition } from "./preamble.js";
import type { Clip, GuardReport, Repair, RepairKind } from "./report.js";
import { findTask, restoreNeeded, restoreTask, type Task } from "./task.js";
import { answeredPrompts, dropStaleThinking, promptHash } from "./thinking.js";

/** For a prompt that would open on a reply, and for one that would end on one. Providers refuse both. */
const OPENER = "[No earlier message is shown.]";
const CLOSER = "[Continue.]";
/** What an engine's addition may take from the messages when both cannot fit. */
const ADDITION_SHARE = 0.25;

/** A request whose files seem not to fit is counted as `roomShare`, unless even `priceShare` of their price is more. */
const UNCERTAIN_FILES = { roomShare: 0.75, priceShare: 0.1 };

/** After only these repairs a caller may send its own list, in which references by position still hold. */
const KEEPS_POSITIONS: RepairKind[] = ["opening-message", "empty-result", "reordered-result"];

export interface GuardInput {
  /** The engine's view. */
  proposal: readonly AgentMessage[];
  /** The engine's addition to the system prompt. */
  addition?: string;
  /** The active history and the pending messages, as the host has them. */
  history: readonly AgentMessage[];
  /** Whether `history` is the whole conversation, with nothing compacted or rewritten. */
  unedited: boolean;
  preamble: Preamble;
  /** For the preamble and the messages together. */
  budget: number;
  /** The size that an oversized message is clipped to. Default: half of what the preamble leaves. */
  clipTokens?: number;
  /** Whether signed thinking holds only after the prefix that produced it. */
  bindsThinking: boolean;
  /** Sends a request's files though they seem not to fit. Only for a host that retries if the provider refuses. */
  discountsFiles?: boolean;
  /** Replaces the attachments that the provider will not take by notes. */
  withhold?: (parts: Part[], repairs: Repair[]) => Part[];
}

export interface Guarded extends GuardReport {
  systemPrompt: string;
  parts: Part[];
  tokens: number;
  hash: () => string;
  /** The prompt is the whole conversation, with no more than repairs. */
  isWhole: boolean;
}

/** The proposed messages, each repaired by itself, less those that are empty or repeated. */
function toParts(proposal: readonly AgentMessage[], cache: PartCache, repairs: Repair[]): Part[] {
  const parts: Part[] = [];
  // Stored messages in log order cannot repeat, so most prompts never build the set.
  let lastSeq = 0;
  let seen: Set<Part> | undefined;
  for (const message of proposal) {
    const { part, repairs: own } = cache.prepare(message);
    for (const kind of own) repairs.push({ kind, messageId: message.id });
    if (!part) continue;
    const { seq } = part.provenance;
    if (seq !== undefined && seq > lastSeq) lastSeq = seq;
    else if (seq !== undefined || !part.message.synthetic) seen ??= new Set(parts);
    if (seen?.has(part) && !part.message.synthetic) {
      repairs.push({ kind: "duplicate-message", messageId: message.id });
      continue;
    }
    seen?.add(part);
    parts.push(part);
  }
  return parts;
}

/** Providers' prices for a binary file differ tenfold, so it is for the provider to refuse the one that was just sent. */
function withFilesDiscounted(request: Part, room: number): Part {
  const maxTokens = Math.floor(room * UNCERTAIN_FILES.roomShare);
  if (request.tokens <= maxTokens) return request;
  const files = request.attachments.filter((block) => isFile(block) && textOfFile(block) === undefined);
  const fileTokens = sum(files, (block) => request.counter.countBlock(block));
  if (request.tokens - fileTokens * (1 - UNCERTAIN_FILES.priceShare) > maxTokens) return request;
  const discounted = request.variant(`discounted:${maxTokens}`, (message) => message);
  discounted.tokens = maxTokens;
  return discounted;
}

/** The client's opening context goes before a summary: it came first, and stays cached through every cut. */
function openingFirst(proposed: Part[]): Part[] {
  if (proposed[0]?.message.synthetic?.kind !== "summary") return proposed;
  let end = 1;
  while (proposed[end] && rulesOf(proposed[end]!.message).opening) end++;
  return end === 1 ? proposed : [...proposed.slice(1, end), proposed[0], ...proposed.slice(end)];
}

/** Makes the proposal a valid sequence that holds the task, whatever its size. */
function repair(
  input: GuardInput,
  room: number,
  cache: PartCache,
  repairs: Repair[],
): { valid: Part[]; task: Task } {
  const proposed = openingFirst(toParts(input.proposal, cache, repairs));
  let { parts: valid, task } = restoreTask(proposed, findTask(input.history, cache), room, repairs);
  valid = pairCalls(restoreNeeded(valid, task, repairs), repairs);
  valid = input.withhold?.(valid, repairs) ?? valid;
  const { request } = task;
  if (request && request.attachments.length > 0 && input.discountsFiles)
    valid = valid.map((part) => (part.origin === request.origin ? withFilesDiscounted(part, room) : part));
  // A prompt ends on a reply only if the caller's history does.
  const last = input.history.at(-1);
  if (last && (valid.length === 0 || (valid.at(-1)!.role === "assistant" && last.role !== "assistant"))) {
    repairs.push({ kind: "trailing-reply", messageId: valid.at(-1)?.message.id });
    valid = [...valid, cache.filler(CLOSER)];
    task = { ...task, tail: valid.slice(-1) };
  }
  return { valid, task };
}

/** The addition may take all that the messages leave, or else a share of the room, but none of the task's. */
function roomForAddition(valid: readonly Part[], task: Task, room: number, opener: Part): number {
  const taskTokens = totalTokens([task.request ?? opener, ...task.tail]);
  const repairTokens = totalTokens(valid.filter((part) => part.message.synthetic?.kind === "repair"));
  const spare = room - opener.tokens - totalTokens(valid);
  return Math.max(0, spare, Math.min(Math.floor(room * ADDITION_SHARE), room - taskTokens - repairTokens));
}

/** Fitting may drop a message that others refer to. Those go too, and the rest is fitted again. */
function fitWithLinks(
  valid: Part[],
  fitOnce: (parts: Part[]) => Part[] | undefined,
  dropBroken: (parts: Part[]) => Part[],
  closer: Part,
): Part[] | undefined {
  for (let fitted = fitOnce(valid); fitted;) {
    const linked = dropBroken(fitted);
    if (linked === fitted) return fitted;
    const needsCloser = linked.at(-1)?.role === "assistant" && fitted.at(-1)?.role !== "assistant";
    fitted = fitOnce(needsCloser ? [...linked, closer] : linked);
  }
  return undefined;
}

/** Counts the messages that fitting dropped, and adds those that it clipped to `clips`. */
function lossesOf(valid: readonly Part[], fitted: readonly Part[], clips: Clip[]): GuardReport["dropped"] {
  const dropped: GuardReport["dropped"] = { messages: 0, messageIds: [] };
  if (valid === fitted) return dropped;
  const sent = new Map(fitted.map((part) => [part.origin, part]));
  for (const part of valid) {
    const messageId = part.message.id;
    const kept = sent.get(part.origin);
    if (!kept) {
      dropped.messages++;
      if (messageId !== undefined) dropped.messageIds.push(messageId);
    } else if (kept !== part) {
      clips.push({ target: "message", messageId, tokensBefore: part.tokens, tokensAfter: kept.tokens });
    }
  }
  return dropped;
}

function breakdownOf(
  parts: readonly Part[],
  { systemTokens, toolTokens }: Preamble,
): GuardReport["breakdown"] {
  const breakdown = { system: systemTokens, tools: toolTokens, summaries: 0, recalled: 0, messages: 0 };
  for (const { message, tokens } of parts) {
    const kind = message.synthetic?.kind;
    if (kind === "summary") breakdown.summaries += tokens;
    else if (kind === "recall") breakdown.recalled += tokens;
    else breakdown.messages += tokens;
  }
  return breakdown;
}

/**
 * Makes any proposal into a prompt that is valid, fits and keeps the task. It changes no stored message.
 * Undefined if the budget has no room even for a clipped request.
 */
export function guard(input: GuardInput, cache: PartCache): Guarded | undefined {
  const { proposal, history, unedited, addition } = input;
  const repairs: Repair[] = [];
  const clips: Clip[] = [];
  const roomAfter = ({ systemTokens, toolTokens }: Preamble): number =>
    input.budget - systemTokens - toolTokens;
  const room = roomAfter(input.preamble);
  const { valid, task } = repair(input, room, cache, repairs);

  const opener = cache.filler(OPENER);
  const preamble = addition?.trim()
    ? withAddition(input.preamble, addition, roomForAddition(valid, task, room, opener), cache.counter, clips)
    : input.preamble;

  const hasLinks = valid.some(({ linked }) => linked);
  const fitOnce = (parts: Part[]): Part[] | undefined =>
    fit(parts, task, roomAfter(preamble), opener, input.clipTokens);
  const fitted = hasLinks
    ? fitWithLinks(valid, fitOnce, (parts) => dropBrokenLinks(parts, input, repairs), cache.filler(CLOSER))
    : fitOnce(valid);
  if (!fitted) return undefined;
  if (fitted[0] === opener) repairs.push({ kind: "opening-message" });
  const dropped = lossesOf(valid, fitted, clips);

  const keepsSystemPrompt = preamble.systemPrompt === input.preamble.systemPrompt;
  const isWhole =
    unedited &&
    keepsSystemPrompt &&
    clips.length + dropped.messages === 0 &&
    proposal.length === history.length &&
    proposal.every((message, index) => message === history[index]);

  // A reference by position, and a thinking signature, hold only while all that comes before is unchanged.
  const uneditedAt = (index: number): Part | undefined => {
    const original = unedited && history[index] ? cache.prepare(history[index]) : undefined;
    return original?.repairs.length === 0 ? original.part : undefined;
  };
  const mayHaveMoved = !isWhole || repairs.some(({ kind }) => !KEEPS_POSITIONS.includes(kind));
  let sent = hasLinks && mayHaveMoved ? markStalePositions(fitted, uneditedAt) : fitted;
  const preambleText = `${preamble.toolsText}\n${preamble.systemPrompt}`;
  if (input.bindsThinking) {
    const originalAt = keepsSystemPrompt ? uneditedAt : () => undefined;
    sent = dropStaleThinking(sent, preambleText, answeredPrompts(history, cache), originalAt, repairs);
  }

  return {
    systemPrompt: preamble.systemPrompt,
    parts: sent,
    tokens: preamble.systemTokens + preamble.toolTokens + totalTokens(sent),
    breakdown: breakdownOf(sent, preamble),
    repairs,
    clips,
    dropped,
    isWhole,
    hash: () => promptHash(preambleText, sent),
  };
}
