import assert from "node:assert";
import { type Message, textOf } from "@ctxengine/plugin-sdk";
import { countPrompt } from "../checker/count.js";
import { checkPairing } from "../checker/valid.js";
import { markersIn } from "./conversation.js";
import type { Proposal } from "./trial.js";

/** An engine may estimate its count; the guard takes off the rest. */
const ESTIMATE_ALLOWANCE = 1.15;

export function sizeOf(messages: readonly Message[]): number {
  return countPrompt({ messages });
}

export function proposedSize({ result }: Proposal): number {
  return countPrompt({ systemPrompt: result.systemPromptAddition, messages: result.messages });
}

export function proposedMarkers({ result }: Proposal): string[] {
  return markersIn([result.systemPromptAddition, result.messages]);
}

export function budgetOf({ params }: Proposal): number {
  return params.tokenBudget ?? Infinity;
}

export function isWithinEstimate(tokens: number, max: number): boolean {
  return tokens <= max * ESTIMATE_ALLOWANCE;
}

/** An engine may leave it to the guard to cut a turn that takes over half of the budget. */
function turnFits(proposal: Proposal): boolean {
  return sizeOf(proposal.turn) <= budgetOf(proposal) / 2;
}

/** An engine that does not own compaction may pass on too much, but not add to it. */
export function judgeBudget(proposal: Proposal, ownsCompaction: boolean): void {
  if (!turnFits(proposal)) return;
  const budget = budgetOf(proposal);
  const given = sizeOf(proposal.params.messages);
  const proposed = proposedSize(proposal);
  assert(
    isWithinEstimate(proposed, ownsCompaction ? budget : Math.max(budget, given)),
    `assemble was given ${given} tokens and a tokenBudget of ${budget}, and proposed ${proposed}.`,
  );
}

export function judgePairing({ result }: Proposal): void {
  const [violation] = checkPairing(result.messages);
  assert(!violation, `assemble parted a tool call from its result. ${violation?.message}`);
}

export function judgeTask(proposal: Proposal): void {
  const { turn, params, result, restored } = proposal;
  const ids = result.messages.flatMap(({ id }) => id ?? []);
  const repeated = ids.find((id, index) => ids.indexOf(id) !== index);
  assert(repeated === undefined, `assemble proposed the message "${repeated}" twice.`);
  if (!turnFits(proposal)) return;

  // What the engine was given has been through its `rewrite`. The guard accepts an edit that keeps the task.
  const givenText = (message: Message): string =>
    textOf(params.messages.find(({ id }) => id === message.id) ?? message);
  const isKept = (message: Message): boolean =>
    !restored.includes(message.id) || result.messages.some((one) => textOf(one).includes(givenText(message)));
  const request = turn[0]!;
  const words = textOf(request).split(" ");
  const leftWords = words.filter((word) => givenText(request).includes(word));
  assert(
    leftWords.length >= Math.floor(words.length / 2),
    "rewrite left too little of the latest user message.",
  );
  const newestResults = turn.slice(turn.findLastIndex(({ role }) => role !== "toolResult") + 1);
  assert(isKept(request), "assemble left out the latest user message, or too much of it.");
  assert(
    newestResults.every(isKept),
    "assemble left out the turn's newest tool results, or too much of them.",
  );
}
