import { type Message, textOf } from "@ctxengine/plugin-sdk";
import { countPrompt } from "../checker/count.js";
import { checkPairing } from "../checker/valid.js";
import { marksIn } from "./conversation.js";
import type { Proposal } from "./trial.js";

/** An engine may estimate its count; the guard takes off the rest. */
const ESTIMATE_ALLOWANCE = 1.15;

export function demand(condition: boolean, complaint: string): asserts condition {
  if (!condition) throw new Error(complaint);
}

export function sizeOf(messages: readonly Message[]): number {
  return countPrompt({ messages });
}

export function proposedSize({ result }: Proposal): number {
  return countPrompt({ systemPrompt: result.systemPromptAddition, messages: result.messages });
}

export function proposedMarks({ result }: Proposal): string[] {
  return marksIn([result.systemPromptAddition, result.messages]);
}

export function roomOf({ params }: Proposal): number {
  return params.tokenBudget ?? Infinity;
}

export function isAbout(tokens: number, most: number): boolean {
  return tokens <= most * ESTIMATE_ALLOWANCE;
}

/** An engine may leave a turn that crowds the budget for the guard to cut. */
function turnFits(proposal: Proposal): boolean {
  return sizeOf(proposal.turn) <= roomOf(proposal) / 2;
}

/** An engine that does not own compaction may pass on too much, but not add to it. */
export function judgeBudget(proposal: Proposal, ownsCompaction: boolean): void {
  if (!turnFits(proposal)) return;
  const room = roomOf(proposal);
  const given = sizeOf(proposal.params.messages);
  const proposed = proposedSize(proposal);
  demand(
    isAbout(proposed, ownsCompaction ? room : Math.max(room, given)),
    `assemble was given ${given} tokens and a tokenBudget of ${room}, and proposed ${proposed}.`,
  );
}

export function judgePairing({ result }: Proposal): void {
  const [violation] = checkPairing(result.messages);
  demand(!violation, `assemble parted a tool call from its result. ${violation?.message}`);
}

export function judgeTask(proposal: Proposal): void {
  const { turn, params, result, restored } = proposal;
  const ids = result.messages.flatMap(({ id }) => id ?? []);
  const repeated = ids.find((id, index) => ids.indexOf(id) !== index);
  demand(repeated === undefined, `assemble proposed the message "${repeated}" twice.`);
  if (!turnFits(proposal)) return;

  // What the engine was given has been through its `rewrite`. The guard takes an edit that keeps the task.
  const givenText = (message: Message): string =>
    textOf(params.messages.find(({ id }) => id === message.id) ?? message);
  const isKept = (message: Message): boolean =>
    !restored.includes(message.id) || result.messages.some((one) => textOf(one).includes(givenText(message)));
  const request = turn[0]!;
  const words = textOf(request).split(" ");
  const leftWords = words.filter((word) => givenText(request).includes(word));
  demand(
    leftWords.length >= Math.floor(words.length / 2),
    "rewrite left too little of the latest user message.",
  );
  const newestResults = turn.slice(turn.findLastIndex(({ role }) => role !== "toolResult") + 1);
  demand(isKept(request), "assemble left out the latest user message, or too much of it.");
  demand(
    newestResults.every(isKept),
    "assemble left out the turn's newest tool results, or too much of them.",
  );
}
