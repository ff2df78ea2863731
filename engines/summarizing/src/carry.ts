import { type AgentMessage, findDetails, isUserRequest, shapeOf } from "@ctxengine/plugin-sdk";
import { byTime, type Carried, isIdentifier } from "./state.js";

/** Of one kind in one message, those between the first and the last few are surplus. */
const USUAL = { first: 12, last: 4 };
/** A pass ends after this many that do not fit, so that few texts are ever counted. */
const MOST_MISSES = 8;

/** Added to a place and a length, so that small differences in either decide little. */
const HEAD_START = { places: 20, characters: 20 };

interface Pass {
  kind: Carried["kind"];
  from: "oldest" | "newest";
  share: number;
  /** Also surplus, and whatever differs from another only in its numbers. */
  all?: true;
}

/**
 * Who gets room, in order. The first passes take the oldest, so nothing that is said later can push out
 * what they hold. The next leave room for changes of mind. Others' identifiers come after all of the user's.
 */
const PASSES: readonly Pass[] = [
  { kind: "rule", from: "oldest", share: 0.22 },
  { kind: "identifier", from: "oldest", share: 0.12 },
  { kind: "preference", from: "oldest", share: 0.24 },
  { kind: "request", from: "newest", share: 0.01 },
  { kind: "directive", from: "oldest", share: 0.1 },
  { kind: "identifier", from: "oldest", share: 0.04, all: true },

  { kind: "rule", from: "newest", share: 0.08 },
  { kind: "preference", from: "newest", share: 0.03 },
  { kind: "identifier", from: "newest", share: 0.03, all: true },
  { kind: "statement", from: "oldest", share: 0.05 },
  { kind: "fact", from: "oldest", share: 0.04 },

  { kind: "rule", from: "oldest", share: 1 },
  { kind: "identifier", from: "oldest", share: 0.3 },
  { kind: "preference", from: "oldest", share: 0.25 },
  { kind: "directive", from: "oldest", share: 0.15 },
  { kind: "identifier", from: "oldest", share: 1, all: true },
  { kind: "foundIdentifier", from: "oldest", share: 0.1 },
  { kind: "foundIdentifier", from: "newest", share: 0.08, all: true },
  { kind: "statement", from: "oldest", share: 0.25 },
  { kind: "fact", from: "oldest", share: 0.15 },
  { kind: "preference", from: "oldest", share: 1 },
  { kind: "directive", from: "oldest", share: 1 },
  { kind: "rule", from: "oldest", share: 0.1, all: true },
];

/** What the message at place `seq` offers to be carried. */
export function candidatesOf(message: AgentMessage, seq: number, next?: AgentMessage): Carried[] {
  const isUser = isUserRequest(message);
  const name = isUser ? message.name : undefined;
  const shapesByKind = new Map<string, Map<string, number>>();
  const ranked = findDetails(message, next).map((detail) => {
    const shapes = shapesByKind.get(detail.kind) ?? new Map<string, number>();
    const shape = shapeOf(detail.text);
    if (!shapes.has(shape)) shapesByKind.set(detail.kind, shapes.set(shape, shapes.size));
    return { detail, shapes, rank: shapes.get(shape)! };
  });
  return ranked.map(({ detail, shapes, rank }, index) => ({
    ...detail,
    at: [seq, index],
    ...(!isUser && { kind: "foundIdentifier" }),
    ...(name && { name }),
    ...(rank >= USUAL.first && rank < shapes.size - USUAL.last && { surplus: true }),
  }));
}

/**
 * Each text once, ranked by its first mention and dated by its last, so that going back to an earlier
 * instruction shows. The user's mention of an identifier outranks anyone else's.
 */
function withoutRepeats(candidates: readonly Carried[]): Carried[] {
  const byText = new Map<string, Carried>();
  for (const candidate of candidates) {
    const { kind, text, name } = candidate;
    const key = kind === "request" ? "" : isIdentifier(candidate) ? text : `${name} ${text}`;
    const known = byText.get(key);
    if (known && kind === "foundIdentifier") continue;
    if (known?.kind === "foundIdentifier") byText.delete(key);
    const merged: Carried = { ...candidate, kind: known?.kind === "rule" ? "rule" : kind };
    if (known && known.kind !== "foundIdentifier") merged.since = known.since ?? known.at[0];
    if (known && !known.surplus) delete merged.surplus;
    byText.set(key, merged);
  }
  return [...byText.values()];
}

/** Texts that differ only in their numbers, in the order of the first of each. */
function familiesOf(candidates: readonly Carried[]): Carried[][] {
  const families = new Map<string, Carried[]>();
  for (const candidate of candidates) {
    const shape = shapeOf(candidate.text);
    if (!families.get(shape)?.push(candidate)) families.set(shape, [candidate]);
  }
  return [...families.values()];
}

/** Early and short go first, so that one rambling opening does not take the room of ten instructions. */
function byAgeAndLength(one: Carried, other: Carried): number {
  const cost = ({ since, at, text }: Carried): number =>
    ((since ?? at[0]) + HEAD_START.places) * (text.length + HEAD_START.characters);
  return cost(one) - cost(other);
}

function offered(candidates: readonly Carried[], { kind, from, all }: Pass): Carried[] {
  const ofKind = candidates.filter((candidate) => candidate.kind === kind && (all || !candidate.surplus));
  if (all) return from === "oldest" ? ofKind : ofKind.reverse();
  const families = familiesOf(ofKind);
  const latestOf = (family: Carried[]): Carried => family.toSorted(byTime).at(-1)!;
  if (from === "newest") return families.map(latestOf).sort(byTime).reverse();
  // "At most 100 words" must not stand without a later "At most 50 words".
  const canBeRevised = kind === "rule" || kind === "preference" || kind === "fact";
  families.sort((one, other) => byAgeAndLength(one[0]!, other[0]!));
  return families.flatMap((family) => (canBeRevised ? [latestOf(family), family[0]!] : [family[0]!]));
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
