import {
  type AgentMessage,
  type Claim,
  isChat,
  type ReserveContext,
  type TokenCounter,
} from "@ctxengine/plugin-sdk";
import type { State } from "./memory/state.js";
import { WEIGHTS } from "./weights.js";

/** A chat needs its latest turns most. */
const CHAT = { journal: 0.05, digest: 0.15, tail: 0.4 };
/** A larger journal would be little but minor calls. */
const MAX_JOURNAL_TOKENS = 40_000;
/** The digest has this much beyond its share, at the journal's cost: a small budget must still hold a record or two. */
const EXTRA_DIGEST_TOKENS = 500;
/** Of the budget: what the digest keeps beside a large journal and tail, and what it keeps in a full window. */
const MIN_DIGEST = { usual: 0.15, full: 0.03 };
const FULL_SHARE = 0.85;

export function tokensOf(messages: readonly AgentMessage[], counter: TokenCounter): number {
  return messages.reduce((sum, message) => sum + counter.countMessage(message), 0);
}

export function reservationFor(
  budget: number,
  { messages, host, digest: last }: ReserveContext<State>,
): Claim {
  // An agent that has worked on files is no chat while it talks, or its journal would be thinned for that.
  const forChat = !last?.state?.files?.length && isChat(messages, host.countMessage);
  const { journal, digest, tail } = forChat ? CHAT : WEIGHTS;
  const extra = Math.min(EXTRA_DIGEST_TOKENS, budget * (journal - CHAT.journal));
  return {
    journal: Math.min(budget * journal - extra, MAX_JOURNAL_TOKENS),
    digest: budget * digest + extra,
    inject: budget * WEIGHTS.note,
    tail: budget * tail,
  };
}

/** `taken` is the tokens of the journal and the kept messages. */
export function maxDigestTokens(budget: number, taken: number): number {
  const least = Math.min(budget * MIN_DIGEST.usual, budget * FULL_SHARE - taken);
  return Math.max(budget * WEIGHTS.afterCut + EXTRA_DIGEST_TOKENS - taken, least, budget * MIN_DIGEST.full);
}
