import type { AgentMessage } from "../contract/messages.js";
import { textOf } from "../helpers/content.js";
import { sum } from "../helpers/shares.js";
import { MAX_TOKENIZER_RATIO, whyCutPays } from "./cut-cost.js";
import type { Plan } from "./plan.js";
import type { Allocation } from "./allocation.js";
import type { Window } from "./window.js";

/** A journal of all that was said only grows, so a cut leaves it in the cache. */
function stableHeadTokens(window: Window): number {
  const { journal, digests } = window.sinceCut.checkpoint;
  if (journal?.scope !== "all") return 0;
  const digestShare =
    sum(digests, ({ text }) => text.length) / sum(window.head, (head) => textOf(head).length);
  return window.count(window.head) * (1 - digestShare || 0);
}

/** Where the host gives prices: why a cut pays before the window needs one, or nothing. `view` is the uncut prompt. */
export function reasonToCutEarly(
  window: Window,
  allocation: Allocation,
  view: readonly AgentMessage[],
  planCut: () => Plan | undefined,
): string | undefined {
  const { billing, host, messages, sinceCut } = window;
  if (!billing || window.cutBudget === window.limit || window.count(view) <= window.cutBudget)
    return undefined;
  const { fixedTokens, historyRatio } = billing;
  const writtenRatio = Math.min(historyRatio, MAX_TOKENIZER_RATIO);

  // A reply that came after the last cut answered the prompt that stands before it.
  const earlier: number[] = [];
  let tokens = fixedTokens;
  for (const message of view) {
    const isCall = message.role === "assistant";
    if (isCall && (host.transcript.seqOf(message) ?? 0) > (sinceCut.checkpoint.notesFrom ?? -1))
      earlier.push(tokens);
    const isWritten = message.synthetic !== undefined || message.role === "compactionSummary";
    tokens += host.countMessage(message) * (isWritten ? writtenRatio : historyRatio);
  }
  const lastReply = view.findLast(({ role }) => role === "assistant");
  const opening = messages.slice(
    0,
    messages.findIndex(({ pinned }) => !pinned),
  );
  const ask = (keptTokens: number): string | undefined =>
    whyCutPays({
      ...billing,
      idleMs: billing.now - Number(lastReply?.timestamp),
      earlier,
      tokens,
      tokensAfter:
        fixedTokens +
        (allocation.digestTokens + allocation.journalTokens) * writtenRatio +
        keptTokens * historyRatio,
      stableTokens: fixedTokens + (window.count(opening) + stableHeadTokens(window)) * writtenRatio,
    });
  // Planning takes longer than asking, and no cut pays if one that keeps nothing does not.
  const plan = ask(0) === undefined ? undefined : planCut();
  return plan?.isWorthIt ? ask(plan.tokens) : undefined;
}
