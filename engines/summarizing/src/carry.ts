import { type AgentMessage, findDetails, isUserRequest, shapeOf } from "@ctxengine/plugin-sdk";
import type { Carried } from "./state.js";

/** Of one kind in one message, those between the first and the last few are surplus. */
const USUAL = { first: 12, last: 4 };
/** A pass ends after this many that do not fit, so that few texts are ever counted. */
const MOST_MISSES = 8;

interface Pass {
  kind: Carried["kind"];
  /** `distinct` takes the oldest too, but skips surplus and what differs from an older one only in numbers. */
  take: "distinct" | "oldest" | "newest";
  share: number;
}

/**
 * Who gets room, in order. The first passes take the oldest, so nothing that is said later can push out
 * what they hold. The next leave room for changes of mind. Others' identifiers get what the user leaves.
 */
const PASSES: readonly Pass[] = [
  { kind: "rule", take: "distinct", share: 0.3 },
  { kind: "identifier", take: "distinct", share: 0.15 },
  { kind: "preference", take: "distinct", share: 0.15 },
  { kind: "statement", take: "distinct", share: 0.05 },
  { kind: "identifier", take: "oldest", share: 0.05 },
  { kind: "request", take: "newest", share: 0.01 },
  { kind: "rule", take: "newest", share: 0.08 },
  { kind: "preference", take: "newest", share: 0.04 },
  { kind: "identifier", take: "newest", share: 0.04 },
  { kind: "rule", take: "oldest", share: 1 },
  { kind: "identifier", take: "oldest", share: 1 },
  { kind: "preference", take: "distinct", share: 1 },
  { kind: "foundIdentifier", take: "distinct", share: 0.15 },
  { kind: "foundIdentifier", take: "newest", share: 0.1 },
  { kind: "statement", take: "distinct", share: 0.25 },
];

/** What a message offers to be carried. */
export function candidatesOf(message: AgentMessage): Carried[] {
  const isUser = isUserRequest(message);
  const details = findDetails(message);
  const totals = new Map<string, number>();
  const ranks = details.map(({ kind }) => totals.set(kind, (totals.get(kind) ?? 0) + 1).get(kind)!);
  return details.map(({ kind, text }, index) => {
    const candidate: Carried = { kind: isUser ? kind : "foundIdentifier", text };
    if (isUser && message.name) candidate.name = message.name;
    if (ranks[index]! > USUAL.first && ranks[index]! <= totals.get(kind)! - USUAL.last)
      candidate.surplus = true;
    return candidate;
  });
}

/** Each text once, at its first place. The user's mention of an identifier outranks anyone else's. */
function withoutRepeats(candidates: readonly Carried[]): Carried[] {
  const byText = new Map<string, Carried>();
  for (const candidate of candidates) {
    const key = candidate.kind === "request" ? "" : candidate.text;
    const known = byText.get(key);
    const outranks = known?.kind === "foundIdentifier" ? candidate.kind !== known.kind : known?.surplus;
    if (!known || outranks) byText.set(key, candidate);
  }
  return [...byText.values()];
}

function* offered(candidates: readonly Carried[], { kind, take }: Pass): Generator<Carried> {
  const shapes = new Set<string>();
  for (const candidate of take === "newest" ? candidates.toReversed() : candidates) {
    if (candidate.kind !== kind) continue;
    if (take === "distinct") {
      const shape = shapeOf(candidate.text);
      if (candidate.surplus || shapes.has(shape)) continue;
      shapes.add(shape);
    }
    yield candidate;
  }
}

/** Chooses, from candidates in the order that they were said, those that fit `maxTokens`. */
export function chooseCarried(
  candidates: readonly Carried[],
  maxTokens: number,
  tokensOf: (candidate: Carried) => number,
): Carried[] {
  const unique = withoutRepeats(candidates);
  const chosen = new Set<Carried>();
  let room = maxTokens;
  for (const pass of PASSES) {
    let allowance = pass.share * maxTokens;
    let misses = 0;
    for (const candidate of offered(unique, pass)) {
      if (allowance <= 0 || misses === MOST_MISSES) break;
      if (chosen.has(candidate)) continue;
      const tokens = tokensOf(candidate);
      if (tokens > room) {
        misses++;
        continue;
      }
      chosen.add(candidate);
      room -= tokens;
      allowance -= tokens;
    }
  }
  return unique.filter((candidate) => chosen.has(candidate));
}
