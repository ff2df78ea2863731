import type { AgentMessage } from "@ctxengine/plugin-sdk";
import { fit, isFile, type Part, rulesOf, textOfFile, totalTokens } from "@ctxengine/plugin-sdk/internal";
import type { Clip, PromptReport, Repair } from "../events/events.js";
import { dropBrokenLinks, markStalePlaces } from "./links.js";
import { pairCalls } from "./pairing.js";
import type { Parts } from "./parts.js";
import { budgetTooSmall, type Preamble, withAddition } from "./preamble.js";
import { findTask, restoreNeeded, restoreTask, type Task } from "./task.js";
import { answeredPrompts, dropStaleThinking, promptHash } from "./thinking.js";

const OPENER = "[No earlier message is shown.]";
const CLOSER = "[Continue.]";
/** What an engine's addition may take from the messages when both cannot fit. */
const ADDITION_SHARE = 0.25;

/** A request whose files seem not to fit is taken to fill this much, and a file to cost at least that much. */
const DOUBTED = { roomShare: 0.75, priceShare: 0.1 };

/** After these a caller may send its own list, whose references by place hold. */
const MOVES_NOTHING = ["opening-message", "empty-result", "reordered-result"];

export interface GuardInput {
  /** What the engine proposes, already adopted. */
  proposal: readonly AgentMessage[];
  addition?: string;
  /** The active history and the pending messages, as the host has them. */
  history: readonly AgentMessage[];
  /** Whether `history` is the whole conversation, with nothing compacted or rewritten. */
  unedited: boolean;
  preamble: Preamble;
  budget: number;
  /** Whether signed thinking holds only after the prefix that produced it. */
  bindsThinking: boolean;
  /** The provider has refused a larger prompt, so our prices are no longer in doubt. */
  wasRefused?: boolean;
  /** Puts notes in the place of attachments that the provider will not take. */
  withhold?: (parts: Part[], repairs: Repair[]) => Part[];
}

export interface Guarded extends Pick<PromptReport, "repairs" | "clips" | "dropped" | "breakdown"> {
  systemPrompt: string;
  parts: Part[];
  tokens: number;
  hash: () => string;
  isWhole: boolean;
}

function soundParts(proposal: readonly AgentMessage[], parts: Parts, repairs: Repair[]): Part[] {
  const sound: Part[] = [];
  // Stored messages in log order cannot repeat, which spares most prompts the set.
  let lastSeq = 0;
  let seen: Set<Part> | undefined;
  for (const message of proposal) {
    const { part, repairs: own } = parts.prepare(message);
    for (const kind of own) repairs.push({ kind, messageId: message.id });
    if (!part) continue;
    const { seq } = part.provenance;
    if (seq !== undefined && seq > lastSeq) lastSeq = seq;
    else if (seq !== undefined || !part.message.synthetic) seen ??= new Set(sound);
    if (seen?.has(part) && !part.message.synthetic) {
      repairs.push({ kind: "duplicate-message", messageId: message.id });
      continue;
    }
    seen?.add(part);
    sound.push(part);
  }
  return sound;
}

/** Providers' prices for a binary file differ tenfold, so it is for the provider to refuse the one that was just sent. */
function withDoubtedFiles(part: Part, room: number): Part {
  const most = Math.floor(room * DOUBTED.roomShare);
  if (part.tokens <= most) return part;
  const files = part.attachments
    .filter((block) => isFile(block) && textOfFile(block) === undefined)
    .reduce((total, block) => total + part.counter.countBlock(block), 0);
  if (part.tokens - files * (1 - DOUBTED.priceShare) > most) return part;
  const doubted = part.variant(`doubted:${most}`, (message) => message);
  doubted.tokens = most;
  return doubted;
}

/** The client's opening context goes before a summary: it came first, and stays cached through every cut. */
function openingFirst(proposed: Part[]): Part[] {
  if (proposed[0]?.message.synthetic?.kind !== "summary") return proposed;
  let end = 1;
  while (proposed[end] && rulesOf(proposed[end]!.message).opening) end++;
  return end === 1 ? proposed : [...proposed.slice(1, end), proposed[0], ...proposed.slice(end)];
}

function validParts(
  input: GuardInput,
  room: number,
  parts: Parts,
  repairs: Repair[],
): { valid: Part[]; task: Task } {
  const proposed = openingFirst(soundParts(input.proposal, parts, repairs));
  let { parts: valid, task } = restoreTask(proposed, findTask(input.history, parts), room, repairs);
  valid = pairCalls(restoreNeeded(valid, task, repairs), repairs);
  valid = input.withhold?.(valid, repairs) ?? valid;
  const { request } = task;
  if (request && request.attachments.length > 0 && !input.wasRefused)
    valid = valid.map((part) => (part.origin === request.origin ? withDoubtedFiles(part, room) : part));
  // A prompt ends on a reply only if the caller's history does.
  const last = input.history.at(-1);
  if (last && (valid.length === 0 || (valid.at(-1)!.role === "assistant" && last.role !== "assistant"))) {
    repairs.push({ kind: "trailing-reply", messageId: valid.at(-1)?.message.id });
    valid = [...valid, parts.note(CLOSER)];
    task = { ...task, tail: valid.slice(-1) };
  }
  return { valid, task };
}

function lossesOf(valid: readonly Part[], fitted: readonly Part[], clips: Clip[]): PromptReport["dropped"] {
  const dropped: PromptReport["dropped"] = { messages: 0, messageIds: [] };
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
): PromptReport["breakdown"] {
  const breakdown = { system: systemTokens, tools: toolTokens, summaries: 0, recalled: 0, messages: 0 };
  for (const { message, tokens } of parts) {
    const kind = message.synthetic?.kind;
    if (kind === "summary") breakdown.summaries += tokens;
    else if (kind === "recall") breakdown.recalled += tokens;
    else breakdown.messages += tokens;
  }
  return breakdown;
}

/** Makes any proposal into a prompt that is valid, fits and keeps the task. It changes nothing but the view. */
export function guard(input: GuardInput, parts: Parts): Guarded {
  const repairs: Repair[] = [];
  const clips: Clip[] = [];
  const roomAfter = ({ systemTokens, toolTokens }: Preamble): number =>
    input.budget - systemTokens - toolTokens;
  let { preamble } = input;
  const room = roomAfter(preamble);
  const { valid, task } = validParts(input, room, parts, repairs);
  const opener = parts.note(OPENER);

  if (input.addition?.trim()) {
    const taskTokens = totalTokens(task.request ? [task.request, ...task.tail] : [opener, ...task.tail]);
    const unanswered = totalTokens(valid.filter((part) => part.message.synthetic?.kind === "repair"));
    const spare = room - opener.tokens - totalTokens(valid);
    const allowed = Math.max(
      0,
      spare,
      Math.min(Math.floor(room * ADDITION_SHARE), room - taskTokens - unanswered),
    );
    preamble = withAddition(preamble, input.addition, allowed, parts.counter, clips);
  }

  const isLinked = valid.some(({ linked }) => linked);
  let fitted = valid;
  for (let whole: Part[] | undefined; whole !== fitted;) {
    whole = fit(fitted, task, roomAfter(preamble), opener);
    if (!whole) throw budgetTooSmall(input.preamble, input.budget);
    const last = whole.at(-1);
    fitted = isLinked ? dropBrokenLinks(whole, input, repairs) : whole;
    if (fitted.at(-1)?.role === "assistant" && last?.role !== "assistant")
      fitted = [...fitted, parts.note(CLOSER)];
    if (fitted.length === whole.length && fitted.every((part, index) => part === whole[index]))
      fitted = whole;
  }
  if (fitted[0] === opener) repairs.push({ kind: "opening-message" });
  const dropped = lossesOf(valid, fitted, clips);

  const preambleText = `${preamble.toolsText}\n${preamble.systemPrompt}`;
  const uneditedAt = (index: number): Part | undefined => {
    const original = input.unedited && input.history[index] ? parts.prepare(input.history[index]) : undefined;
    return original?.repairs.length === 0 ? original.part : undefined;
  };
  const isWhole =
    input.unedited &&
    preamble.systemPrompt === input.preamble.systemPrompt &&
    clips.length + dropped.messages === 0 &&
    input.proposal.length === input.history.length &&
    input.proposal.every((message, index) => message === input.history[index]);
  const mayHaveMoved = !isWhole || repairs.some(({ kind }) => !MOVES_NOTHING.includes(kind));
  let sent = isLinked && mayHaveMoved ? markStalePlaces(fitted, uneditedAt) : fitted;
  if (input.bindsThinking) {
    const asItWas = preamble.systemPrompt === input.preamble.systemPrompt ? uneditedAt : () => undefined;
    sent = dropStaleThinking(sent, preambleText, answeredPrompts(input.history), asItWas, repairs);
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
