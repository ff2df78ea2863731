import { type AgentMessage, blocksOf, chooseCut, type TokenCounter } from "@ctxengine/plugin-sdk";
import {
  extendJournal,
  isMedia,
  type Journal,
  mapPaced,
  renderJournal,
  type Slice,
  sliceUp,
  sum,
} from "@ctxengine/plugin-sdk/internal";
import { fittedTokens } from "../guard/fit.js";
import type { Sizes } from "./sizes.js";

/** An automatic compaction that frees less is not worth the provider's cache. */
const LEAST_FREED_SHARE = 0.1;
const SMALLEST_SUMMARY_TOKENS = 12;
/** A journal keeps at most this share of what it replaces. */
const JOURNAL_SHARE = 0.35;
const LEAST_JOURNAL_TOKENS = 24;
/** The user's own words take up to this share of a summary, so that no model can lose them. */
export const USERS_SHARE = 1 / 3;

/** Counting stops this far back from the end, or at the budget if that is further. */
const LEAST_COUNTED_TOKENS = 250_000;

export interface PlanInput {
  /** The active history. It may open on the last summary. */
  messages: readonly AgentMessage[];
  /** What the last compaction left: a model's summary, and its journal. */
  earlier: { text: string; journal: Journal };
  budget: number;
  sizes: Sizes;
  force: boolean;
  currentTokenCount: number;
  focus?: string;
  /** The most text for one call of the summarizer. Absent where there is no model. */
  sliceTokens?: number;
}

export interface Plan {
  firstKeptIndex: number;
  tokensBefore: number;
  /** Of what stays word for word. */
  keptTokens: number;
  summaryTokens: number;
  /** The whole summary where there is no model, and else the user's words. */
  journal: Journal;
  /** What the model has to read. */
  source?: { messages: AgentMessage[]; slices: Slice[] };
}

export function summaryMessage(summary: string): AgentMessage {
  return { role: "compactionSummary", summary, tokensBefore: 0, timestamp: 0 };
}

function charactersIn(message: AgentMessage): number {
  return sum(
    blocksOf(message),
    (block) => (block.type === "text" ? block.text : JSON.stringify(block)).length,
  );
}

/** Each message's tokens. Text too far back to reach a prompt is priced by its length, at the rate of the rest. */
async function countsOf(
  { messages, budget }: PlanInput,
  counter: TokenCounter,
): Promise<Map<AgentMessage, number>> {
  const counted = { tokens: 0, characters: 0 };
  const counts = new Map<AgentMessage, number>();
  await mapPaced(messages.toReversed(), (message) => {
    const isText =
      !message.pinned && message.role !== "compactionSummary" && !blocksOf(message).some(isMedia);
    if (isText && counted.tokens > Math.max(budget, LEAST_COUNTED_TOKENS)) {
      counts.set(
        message,
        Math.ceil((charactersIn(message) * counted.tokens) / Math.max(1, counted.characters)),
      );
      return;
    }
    const tokens = counter.countMessage(message);
    counts.set(message, tokens);
    // A message that a prompt would clip leaves room for those before it.
    if (!isText || fittedTokens(tokens, budget) < tokens) return;
    counted.tokens += tokens;
    counted.characters += charactersIn(message);
  });
  return counts;
}

/** Decides what a compaction does, without a model and without changing anything. Or says why there is none. */
export async function planCompaction(
  input: PlanInput,
  counter: TokenCounter,
): Promise<Plan | { reason: string }> {
  const { messages, budget, sizes, force, sliceTokens } = input;
  const counts = await countsOf(input, counter);
  const countMessage = (message: AgentMessage): number => fittedTokens(counts.get(message)!, budget);
  const whole = (message: AgentMessage): number => counts.get(message)!;

  const inPrompt = sum(messages, countMessage);
  if (!force && Math.max(inPrompt, input.currentTokenCount) <= sizes.trigger)
    return { reason: "The history is under the trigger." };
  const keepTokens = force ? Math.min(sizes.keepTokens, inPrompt / 2) : sizes.keepTokens;
  const cut = chooseCut(messages, { keepTokens, countMessage });
  const { tail, evicted } = cut;
  if (evicted.length === 0) return { reason: "Nothing is old enough to compact." };

  const previous = messages[0]?.role === "compactionSummary" ? [messages[0]] : [];
  const replaced = sum([...previous, ...evicted], whole);
  const framing = counter.countMessage(summaryMessage("."));
  const summaryTokens = Math.min(
    Math.max(sizes.summaryTokens, SMALLEST_SUMMARY_TOKENS),
    replaced - framing - 1,
  );
  const freesLittle = !force && sum(evicted, countMessage) < budget * LEAST_FREED_SHARE;
  if (freesLittle || summaryTokens < SMALLEST_SUMMARY_TOKENS) return { reason: "Too little would be freed." };

  const { earlier, focus } = input;
  const { countText } = counter;
  const plan = {
    firstKeptIndex: messages.length - tail.length,
    tokensBefore: sum(messages, whole),
    keptTokens: sum([...cut.carried, ...tail], whole),
  };
  const write = (scope: Journal["scope"], room: number): Promise<Journal> =>
    extendJournal(earlier.journal, messages, cut, { scope, room, countText, focus, withNames: true });
  if (sliceTokens === undefined) {
    const fair = sum(previous, whole) + Math.ceil(sum(evicted, whole) * JOURNAL_SHARE);
    return {
      ...plan,
      summaryTokens,
      journal: await write("all", Math.min(summaryTokens, Math.max(fair, LEAST_JOURNAL_TOKENS))),
    };
  }

  const journal = await write("user", summaryTokens * USERS_SHARE);
  const leaving = earlier.text ? [summaryMessage(earlier.text), ...evicted] : evicted;
  const known: TokenCounter = {
    countText,
    countMessage: (message) => counts.get(message as AgentMessage) ?? counter.countMessage(message),
  };
  return {
    ...plan,
    journal,
    summaryTokens: summaryTokens - sum(renderJournal(journal).parts, (part) => countText(`\n\n${part}`)),
    source: { messages: leaving, slices: await sliceUp(leaving, { sliceTokens, budget }, known) },
  };
}
