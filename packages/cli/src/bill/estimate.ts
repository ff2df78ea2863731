import { createO200kCounter } from "@ctxengine/core";
import { type Message, textOf } from "@ctxengine/plugin-sdk";
import {
  AUTO,
  billedPrompt,
  costOf,
  isChat,
  MOST_TOKENIZER_RATIO,
  rereadCost,
  whyCutPays,
} from "@ctxengine/plugin-sdk/cost";
import { wordsOf } from "../measure/references.js";
import { historyRatios, type RecordedCall } from "./logged-calls.js";

const SAMPLE = { pieces: 100, characters: 300 };

/** What `working-set` does on average, by full replays of recorded sessions. Sizes are in o200k tokens. */
const ENGINE = {
  /** What a cut leaves before the newest round, and the least of it that is not the journal. */
  head: 14_500,
  leastDigest: 5_000,
  mostJournal: 11_000,
  /** What its notes add to each call after the first cut. */
  notes: 190,
  /** The share of those calls that are blind. */
  blind: 0.06,
};

export interface ProjectedCall {
  /** For its input, in US dollars. Absent while the prompt is the client's own. */
  dollars?: number;
  isCut: boolean;
}

/** By evenly spaced pieces of the text, since counting all of it would take most of the time. */
function charactersPerToken(texts: readonly string[]): number {
  const all = texts.join("\n");
  const step = Math.max(SAMPLE.characters, Math.floor(all.length / SAMPLE.pieces));
  let sample = "";
  for (let start = 0; start < all.length; start += step)
    sample += all.slice(start, start + SAMPLE.characters);
  return sample.length / createO200kCounter().countText(sample) || 1;
}

/**
 * Follows the rule of `--budget auto` through a session by its recorded sizes alone. It makes no prompt,
 * so it is many times as fast as a replay.
 */
export function project(
  messages: readonly Message[],
  calls: readonly RecordedCall[],
  mostTokens: number,
): ProjectedCall[] {
  const texts = messages.map(wordsOf);
  const perToken = charactersPerToken(texts);
  const sizes = new Map(messages.map((message, place) => [message, texts[place]!.length / perToken]));
  const [before, saidBefore] = [[0], [0]];
  for (const message of messages) {
    before.push(before.at(-1)! + sizes.get(message)!);
    const isSaid = message.role === "user" || message.role === "assistant";
    saidBefore.push(saidBefore.at(-1)! + (isSaid ? textOf(message).length / perToken : 0));
  }
  const ratios = historyRatios(calls, (place) => before[place]!);
  const fixed = calls[0]?.tokens ?? 0;
  let earlier: number[] = [];
  let cut: { place: number; stableTokens: number } | undefined;
  let isOwn = true;

  return calls.map((call, index) => {
    const { place, prices, isKeptAnHour } = call;
    const [last, lastTokens = 0, ratio] = [calls[index - 1], earlier.at(-1), ratios[index]!];
    const written = Math.min(ratio, MOST_TOKENIZER_RATIO);
    isOwn &&= !call.afterCompaction;
    const recorded = call.tokens - (last?.tokens ?? 0);
    const growth = recorded >= 0 ? recorded : ratio * (before[place]! - before[last!.place]!);
    let tokens = isOwn ? call.tokens : lastTokens + growth + (cut ? ENGINE.notes * written : 0);
    let cached = Math.min(tokens, lastTokens);

    const journal = written * Math.min(ENGINE.mostJournal, saidBefore[place]!);
    const question = {
      prices,
      cacheLifeMs: call.cacheLifeMs,
      idleMs: call.idleMs,
      earlier,
      tokens,
      tokensAfter: fixed + Math.max(written * ENGINE.head, journal + written * ENGINE.leastDigest) + growth,
      stableTokens: cut?.stableTokens ?? fixed,
    };
    const isCut =
      question.tokensAfter < tokens &&
      (tokens > mostTokens ||
        (tokens - fixed > AUTO.budget * ratio &&
          whyCutPays(question) !== undefined &&
          !isChat(messages.slice(cut?.place, place), (message) => sizes.get(message)!)));
    if (isCut) {
      [tokens, cached, earlier, isOwn] = [question.tokensAfter, question.stableTokens, [], false];
      cut = { place, stableTokens: fixed + journal };
    }
    earlier.push(tokens);
    if (isOwn) return { isCut };
    const billed = billedPrompt(
      tokens,
      call.isCacheLost ? Math.min(fixed, call.usage.cacheRead) : cached,
      isKeptAnHour,
    );
    const rereads = cut ? ENGINE.blind * rereadCost(tokens, prices, isKeptAnHour) : 0;
    return { dollars: costOf(billed, prices) + rereads, isCut };
  });
}
