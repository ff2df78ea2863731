import { lookUpModel, readUsage } from "@ctxengine/core";
import type { RecordedMessage } from "@ctxengine/formats";
import {
  AUTO,
  type BilledTokens,
  cacheLifeOf,
  costOf,
  type Prices,
  pricesFor,
  promptTokensOf,
  summaryCost,
} from "@ctxengine/plugin-sdk/cost";
import { sum } from "@ctxengine/plugin-sdk/internal";

/** A model call, as the client's log has it. */
export interface RecordedCall {
  /** Of its reply, among the messages. */
  place: number;
  model: string | undefined;
  /** When it was sent, which is the time of the message before its reply. */
  at: number | undefined;
  /** Since the reply before. */
  idleMs: number;
  cacheLifeMs: number;
  usage: BilledTokens;
  /** The whole prompt, in the provider's count. */
  tokens: number;
  prices: Prices;
  /** By the latest call, up to this one, that wrote to the cache. */
  isKeptAnHour: boolean;
  afterCompaction: boolean;
  /** The provider had lost the call before it from its cache. */
  isCacheLost: boolean;
}

/** In US dollars. */
export interface Spending {
  /** The system prompt and the tools, and the first request. */
  fixed: number;
  /** Each message, the first time that it is sent. */
  fresh: number;
  history: number;
  /** What writing the history again cost, beyond reading it. */
  lostCaches: number;
  compactions: number;
  output: number;
}

/** A cache counts as lost when it gave less than this share of the last prompt, and missed this many tokens. */
const LOST_CACHE = { share: 0.6, tokens: 8_000 };

/** A file in our own shape, as pi's, may hold anything in this place. */
function usageOf(message: RecordedMessage): BilledTokens | undefined {
  const usage = readUsage(message.role === "assistant" && message.usage);
  return promptTokensOf(usage) > 0 ? usage : undefined;
}

export function timeOf(message: RecordedMessage | undefined): number | undefined {
  return typeof message?.timestamp === "number" ? message.timestamp : undefined;
}

/** The calls that have usage. One of a model with no known price takes that of the first that has one, or all are left out. */
export async function recordedCalls(messages: readonly RecordedMessage[]): Promise<RecordedCall[]> {
  const models = new Set(
    messages.flatMap((message) => (message.role === "assistant" && message.model) || []),
  );
  const prices = new Map<string | undefined, Prices | undefined>();
  // A provider that reports no writes bills them as plain input.
  const billsWrites = messages.some((message) => usageOf(message)?.cacheWrite);
  for (const model of models) {
    const listed = (await lookUpModel(model))?.prices;
    prices.set(model, listed && (billsWrites ? listed : { ...listed, cacheWrite: listed.input }));
  }
  const otherPrices = [...prices.values()].find(Boolean);
  if (!otherPrices) return [];

  const calls: RecordedCall[] = [];
  let afterCompaction = false;
  for (const [place, message] of messages.entries()) {
    afterCompaction ||= message.afterCompaction === true;
    const usage = usageOf(message);
    if (!usage || message.role !== "assistant") continue;
    const last = calls.at(-1);
    const missed = (last?.tokens ?? 0) - usage.cacheRead;
    const isKeptAnHour = usage.cacheWrite > 0 ? (usage.cacheWrite1h ?? 0) > 0 : (last?.isKeptAnHour ?? false);
    const at = timeOf(messages[place - 1]) ?? timeOf(message);
    calls.push({
      place,
      at,
      idleMs: (at ?? 0) - (timeOf(last && messages[last.place]) ?? at ?? 0),
      cacheLifeMs: cacheLifeOf(message.model, isKeptAnHour),
      model: message.model,
      usage,
      tokens: promptTokensOf(usage),
      prices: prices.get(message.model) ?? otherPrices,
      isKeptAnHour,
      afterCompaction: afterCompaction && last !== undefined,
      isCacheLost:
        !last ||
        (!afterCompaction && usage.cacheRead < LOST_CACHE.share * last.tokens && missed > LOST_CACHE.tokens),
    });
    afterCompaction = false;
  }
  return calls;
}

/** For each call, the provider's tokens for one of ours, by how its prompts had grown until then. */
export function historyRatios(
  calls: readonly RecordedCall[],
  tokensBefore: (place: number) => number,
): number[] {
  let [theirs, ours] = [0, 0];
  return calls.map(({ tokens, place, afterCompaction }, index) => {
    const last = calls[index - 1];
    if (last && !afterCompaction && tokens >= last.tokens) {
      theirs += tokens - last.tokens;
      ours += tokensBefore(place) - tokensBefore(last.place);
    }
    return theirs > 0 && ours > 0 ? theirs / ours : 1;
  });
}

/** Where the client would compact, as far as these calls of its log show. */
export async function clientLimitOf(
  format: string,
  calls: readonly RecordedCall[],
): Promise<number | undefined> {
  const { compactionPointOf } = await import("@ctxengine/proxy");
  const hasLongWindow = calls.some(({ tokens }) => tokens > 200_000);
  return compactionPointOf(format, calls.at(-1)?.model, hasLongWindow);
}

/** The largest prompt that `--budget auto` sends. */
export async function mostTokensFor(format: string, calls: readonly RecordedCall[]): Promise<number> {
  const facts = await lookUpModel(calls[0]?.model ?? "");
  const window = facts?.maxInputTokens ?? facts?.contextWindow ?? Infinity;
  return AUTO.clientShare * Math.min(window, (await clientLimitOf(format, calls)) ?? Infinity);
}

/** Where each call's money went. The logs leave out the call that writes a summary, so that one is estimated. */
export function spendingOf(calls: readonly RecordedCall[]): Spending[] {
  return calls.map(({ usage, tokens, prices, afterCompaction }, index) => {
    const input = costOf({ ...usage, output: 0 }, prices);
    const spending = { ...sumSpending([]), output: costOf(usage, prices) - input };
    const last = calls[index - 1];
    if (!last) return { ...spending, fixed: input };

    const read = pricesFor(tokens, prices).cacheRead / 1e6;
    const fixedTokens = Math.min(tokens, calls[0]!.tokens);
    const fixed = fixedTokens * read;
    if (afterCompaction)
      return { ...spending, fixed, compactions: input - fixed + summaryCost(last.tokens, prices) };
    const oldTokens = Math.max(fixedTokens, Math.min(tokens, last.tokens));
    const history = oldTokens * read - fixed;
    const missedShare = Math.max(0, oldTokens - usage.cacheRead) / Math.max(1, tokens - usage.cacheRead);
    const lostCaches = (input - tokens * read) * missedShare;
    return { ...spending, fixed, history, lostCaches, fresh: input - fixed - history - lostCaches };
  });
}

export function sumSpending(all: readonly Spending[]): Spending {
  const total = (part: keyof Spending): number => sum(all, (spending) => spending[part]);
  return {
    fixed: total("fixed"),
    fresh: total("fresh"),
    history: total("history"),
    lostCaches: total("lostCaches"),
    compactions: total("compactions"),
    output: total("output"),
  };
}

export function inputSpending({ fixed, fresh, history, lostCaches, compactions }: Spending): number {
  return fixed + fresh + history + lostCaches + compactions;
}
