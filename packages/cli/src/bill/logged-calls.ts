import { lookUpModel, readUsage } from "@ctxengine/core";
import type { RecordedMessage } from "@ctxengine/formats";
import {
  AUTO,
  type BilledTokens,
  cacheLifeOf,
  type Prices,
  promptTokensOf,
} from "@ctxengine/plugin-sdk/cost";

/** A model call, as a coding agent's own log has it. */
export interface LoggedCall {
  /** The index of its reply among the messages. */
  replyIndex: number;
  model: string | undefined;
  /** When it was sent, which is the time of the message before its reply. */
  at: number | undefined;
  /** The time since the previous reply. */
  idleMs: number;
  cacheLifeMs: number;
  usage: BilledTokens;
  /** The whole prompt, in the provider's count. */
  tokens: number;
  prices: Prices;
  /** Whether the latest cache write, up to this call, was to the one-hour cache. */
  cachesAnHour: boolean;
  afterCompaction: boolean;
  /** The previous prompt was no longer in the provider's cache. */
  isCacheLost: boolean;
}

/**
 * A cache counts as lost when less than this share of the previous prompt was read from it, and more than this many
 * tokens were not.
 */
const LOST_CACHE = { share: 0.6, tokens: 8_000 };

/** pi's logs keep `usage` as pi wrote it, so it is normalized here. */
function usageOf(message: RecordedMessage): BilledTokens | undefined {
  const usage = readUsage(message.role === "assistant" && message.usage);
  return promptTokensOf(usage) > 0 ? usage : undefined;
}

export function timeOf(message: RecordedMessage | undefined): number | undefined {
  return typeof message?.timestamp === "number" ? message.timestamp : undefined;
}

/**
 * The calls that have usage. A model with no known prices gets those of another in the log. If none has any, there are
 * no calls.
 */
export async function loggedCalls(messages: readonly RecordedMessage[]): Promise<LoggedCall[]> {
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

  const calls: LoggedCall[] = [];
  let afterCompaction = false;
  for (const [replyIndex, message] of messages.entries()) {
    afterCompaction ||= message.afterCompaction === true;
    const usage = usageOf(message);
    if (!usage || message.role !== "assistant") continue;
    const last = calls.at(-1);
    const missed = (last?.tokens ?? 0) - usage.cacheRead;
    const cachesAnHour = usage.cacheWrite > 0 ? (usage.cacheWrite1h ?? 0) > 0 : (last?.cachesAnHour ?? false);
    const at = timeOf(messages[replyIndex - 1]) ?? timeOf(message);
    calls.push({
      replyIndex,
      at,
      idleMs: (at ?? 0) - (timeOf(last && messages[last.replyIndex]) ?? at ?? 0),
      cacheLifeMs: cacheLifeOf(message.model, cachesAnHour),
      model: message.model,
      usage,
      tokens: promptTokensOf(usage),
      prices: prices.get(message.model) ?? otherPrices,
      cachesAnHour,
      afterCompaction: afterCompaction && last !== undefined,
      isCacheLost:
        !last ||
        (!afterCompaction && usage.cacheRead < LOST_CACHE.share * last.tokens && missed > LOST_CACHE.tokens),
    });
    afterCompaction = false;
  }
  return calls;
}

/** For each call, the provider's tokens per o200k token of history, from how its prompts had grown until then. */
export function historyRatios(calls: readonly LoggedCall[], tokensBefore: readonly number[]): number[] {
  let [theirs, ours] = [0, 0];
  return calls.map(({ tokens, replyIndex, afterCompaction }, index) => {
    const last = calls[index - 1];
    if (last && !afterCompaction && tokens >= last.tokens) {
      theirs += tokens - last.tokens;
      ours += tokensBefore[replyIndex]! - tokensBefore[last.replyIndex]!;
    }
    return theirs > 0 && ours > 0 ? theirs / ours : 1;
  });
}

/** The prompt size at which the agent would compact by itself, as far as these calls show. */
export async function clientLimitOf(
  format: string,
  calls: readonly LoggedCall[],
): Promise<number | undefined> {
  const { compactionPointOf } = await import("@ctxengine/proxy");
  const hasLongWindow = calls.some(({ tokens }) => tokens > 200_000);
  return compactionPointOf(format, calls.at(-1)?.model, hasLongWindow);
}

/** The largest prompt that `--budget auto` sends. */
export async function autoPromptLimit(format: string, calls: readonly LoggedCall[]): Promise<number> {
  const facts = await lookUpModel(calls[0]?.model ?? "");
  const window = facts?.maxInputTokens ?? facts?.contextWindow ?? Infinity;
  return AUTO.clientShare * Math.min(window, (await clientLimitOf(format, calls)) ?? Infinity);
}
