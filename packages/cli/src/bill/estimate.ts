import { createO200kCounter } from "@ctxengine/core";
import { type Message, textOf } from "@ctxengine/plugin-sdk";
import {
  AUTO,
  billedPrompt,
  costOf,
  isChat,
  MAX_TOKENIZER_RATIO,
  rereadCost,
  whyCutPays,
} from "@ctxengine/plugin-sdk/cost";
import { searchableText } from "../measure/references.js";
import { runningTotals } from "../measure/sums.js";
import { historyRatios, type LoggedCall } from "./logged-calls.js";

const SAMPLE = { pieces: 100, characters: 300 };

/** What `working-set` does on average, by full replays of recorded sessions. Sizes are in o200k tokens. */
const ENGINE = {
  /**
   * The size of the summary after a cut, the least that it has besides the journal, and the most that the journal
   * takes.
   */
  head: 14_500,
  leastDigest: 5_000,
  mostJournal: 11_000,
  /** What its notes add to each call after the first cut. */
  notes: 190,
  /** The share of those calls that are blind. */
  blind: 0.06,
};

export interface EstimatedCall {
  /**
   * The cost of its input, in US dollars. Absent before the first cut, while the prompt is the one that the agent
   * sent.
   */
  dollars?: number;
  isCut: boolean;
}

/** Estimated from evenly spaced samples, since tokenizing all the text would take most of the command's time. */
function charactersPerToken(texts: readonly string[]): number {
  const all = texts.join("\n");
  const step = Math.max(SAMPLE.characters, Math.floor(all.length / SAMPLE.pieces));
  let sample = "";
  for (let start = 0; start < all.length; start += step)
    sample += all.slice(start, start + SAMPLE.characters);
  return sample.length / createO200kCounter().countText(sample) || 1;
}

/**
 * Simulates the cuts of `--budget auto` from a session's logged sizes alone. It builds no prompt, so it is many times
 * as fast as a replay.
 */
export function estimateCalls(
  messages: readonly Message[],
  calls: readonly LoggedCall[],
  maxTokens: number,
): EstimatedCall[] {
  const texts = messages.map(searchableText);
  const perToken = charactersPerToken(texts);
  const sizes = new Map(messages.map((message, index) => [message, texts[index]!.length / perToken]));
  const before = runningTotals(messages, (message) => sizes.get(message)!);
  const saidBefore = runningTotals(messages, (message) =>
    message.role === "user" || message.role === "assistant" ? textOf(message).length / perToken : 0,
  );
  const ratios = historyRatios(calls, before);
  const fixed = calls[0]?.tokens ?? 0;
  let sizesSinceCut: number[] = [];
  let cut: { replyIndex: number; stableTokens: number } | undefined;
  let isUnchanged = true;

  return calls.map((call, index) => {
    const { replyIndex, prices, cachesAnHour } = call;
    const [last, lastTokens = 0, ratio] = [calls[index - 1], sizesSinceCut.at(-1), ratios[index]!];
    const summaryRatio = Math.min(ratio, MAX_TOKENIZER_RATIO);
    isUnchanged &&= !call.afterCompaction;
    const recorded = call.tokens - (last?.tokens ?? 0);
    const growth = recorded >= 0 ? recorded : ratio * (before[replyIndex]! - before[last!.replyIndex]!);
    let tokens = isUnchanged ? call.tokens : lastTokens + growth + (cut ? ENGINE.notes * summaryRatio : 0);
    let cached = Math.min(tokens, lastTokens);

    const journal = summaryRatio * Math.min(ENGINE.mostJournal, saidBefore[replyIndex]!);
    const question = {
      prices,
      cacheLifeMs: call.cacheLifeMs,
      idleMs: call.idleMs,
      earlier: sizesSinceCut,
      tokens,
      tokensAfter:
        fixed + Math.max(summaryRatio * ENGINE.head, journal + summaryRatio * ENGINE.leastDigest) + growth,
      stableTokens: cut?.stableTokens ?? fixed,
    };
    const isCut =
      question.tokensAfter < tokens &&
      (tokens > maxTokens ||
        (tokens - fixed > AUTO.budget * ratio &&
          whyCutPays(question) !== undefined &&
          !isChat(messages.slice(cut?.replyIndex, replyIndex), (message) => sizes.get(message)!)));
    if (isCut) {
      [tokens, cached, sizesSinceCut, isUnchanged] = [question.tokensAfter, question.stableTokens, [], false];
      cut = { replyIndex, stableTokens: fixed + journal };
    }
    sizesSinceCut.push(tokens);
    if (isUnchanged) return { isCut };
    const billed = billedPrompt(
      tokens,
      call.isCacheLost ? Math.min(fixed, call.usage.cacheRead) : cached,
      cachesAnHour,
    );
    const rereads = cut ? ENGINE.blind * rereadCost(tokens, prices, cachesAnHour) : 0;
    return { dollars: costOf(billed, prices) + rereads, isCut };
  });
}
