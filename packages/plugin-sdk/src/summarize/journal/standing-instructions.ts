// When the user has said more than fits, sentences that read like standing instructions are kept first.
import { classifySentences, type Detail } from "../details.js";
import { findIdentifiers } from "../identifiers.js";
import { maskNumbers } from "../text.js";
import { type Entry, GAP } from "./entry.js";
import { estimateTokens, type Fragment, fragmentsOf, memoizeByEntry } from "./fragments.js";

/** A sentence or an identifier of the user's. */
interface Candidate {
  kind: Detail["kind"];
  /** The same for sentences that differ only in their numbers. */
  key: string;
  fragments: Fragment[];
}

/** One step of the selection: it takes `groups` in order, each whole, up to this share of the budget. */
export interface Pass {
  groups: Fragment[][];
  share: number;
}

/** The first passes take the oldest, so that nothing said later pushes them out. The next allow for changes of mind. */
const PASSES: readonly [kind: Detail["kind"], from: "oldest" | "newest", share: number][] = [
  ["rule", "oldest", 0.25],
  ["identifier", "oldest", 0.16],
  ["preference", "oldest", 0.24],
  ["rule", "newest", 0.08],
  ["preference", "newest", 0.03],
  ["directive", "oldest", 0.1],
  ["statement", "oldest", 0.04],
  ["rule", "oldest", 0.3],
  ["identifier", "oldest", 0.3],
];
/** Of one kind in one message, as in a pasted log, only the first and the last few are candidates. */
const MAX_PER_KIND = { first: 12, last: 4 };
/** Added to a candidate's position and length, so that small differences in either matter little. */
const SMOOTHING = { entries: 8, characters: 20 };
/** The cost of the gap markers around an identifier that is kept alone. */
const MARKER_TOKENS = 3;

function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

/** Makes each identifier a fragment of its own, which can be kept without the words around it. */
function splitAtIdentifiers(fragment: Fragment): Fragment[] {
  const identifiers = findIdentifiers(fragment.text);
  if (identifiers.length === 0) return [fragment];
  const parts: Fragment[] = [];
  for (const word of fragment.text.split(/(?<=\s)(?=\S)/)) {
    const sentence = identifiers.find((identifier) => word.includes(identifier)) ?? fragment.sentence;
    const text = parts.at(-1)?.sentence === sentence ? parts.pop()!.text + word : word;
    const tokens = estimateTokens(text) + (sentence === fragment.sentence ? 0 : MARKER_TOKENS);
    parts.push({ ...fragment, text, sentence, tokens });
  }
  return parts;
}

function limitPerKind(candidates: Candidate[]): Candidate[] {
  const { first, last } = MAX_PER_KIND;
  if (candidates.length <= first + last) return candidates;
  return [...groupBy(candidates, ({ kind }) => kind).values()].flatMap((ofKind) =>
    ofKind.filter((_, rank) => rank < first || rank >= ofKind.length - last),
  );
}

/** Splits an entry of the user's into finer fragments, and classifies them. */
export const analyzeUserEntry: (entry: Entry) => { fragments: Fragment[]; candidates: Candidate[] } =
  memoizeByEntry((entry) => {
    const kinds = new Map<string, Detail["kind"]>();
    for (const { text, kind } of classifySentences(entry.text.replaceAll(GAP, "\n"), entry.noted ?? false))
      kinds.set(text, kind);
    const candidates = new Map<string, Candidate>();
    const fragments: Fragment[] = [];
    for (const fragment of fragmentsOf(entry)) {
      const sentenceKind = kinds.get(fragment.sentence.trim());
      const isInstruction = sentenceKind === "rule" || sentenceKind === "preference";
      // A sentence that had an identifier would have been classified as a fact.
      const hasNoIdentifier = sentenceKind && sentenceKind !== "fact" && fragment.text === fragment.sentence;
      const parts = isInstruction || hasNoIdentifier ? [fragment] : splitAtIdentifiers(fragment);
      for (const part of parts) {
        fragments.push(part);
        const { sentence } = part;
        const kind = sentence !== fragment.sentence ? "identifier" : parts.length === 1 && sentenceKind;
        if (!kind || candidates.get(sentence)?.fragments.push(part)) continue;
        const key = kind === "identifier" ? sentence : maskNumbers(sentence.trim());
        candidates.set(sentence, { kind, key, fragments: [part] });
      }
    }
    return { fragments, candidates: limitPerKind([...candidates.values()]) };
  });

const positionOf = ({ fragments }: Candidate): number => fragments[0]!.entry;

/** Early and short go first, so that one rambling opening does not push out ten instructions. */
function costOf(candidate: Candidate): number {
  return (positionOf(candidate) + SMOOTHING.entries) * (candidate.key.length + SMOOTHING.characters);
}

/** The passes that select from these entries of the user's, in order. The first takes the oldest rules. */
export function selectionPasses(entries: readonly Entry[]): Pass[] {
  const candidates = entries.flatMap((entry) => analyzeUserEntry(entry).candidates);
  const byKind = groupBy(candidates, ({ kind }) => kind);
  return PASSES.map(([kind, from, share]) => {
    const variants = [...groupBy(byKind.get(kind) ?? [], ({ key }) => key).values()];
    // "At most 100 words" must not stand without a later "At most 50 words".
    const canBeRevised = kind === "rule" || kind === "preference";
    const ordered =
      from === "newest"
        ? variants.map((all) => all.at(-1)!).sort((one, other) => positionOf(other) - positionOf(one))
        : variants
            .sort((one, other) => costOf(one[0]!) - costOf(other[0]!))
            .flatMap((all) => (canBeRevised ? [all.at(-1)!, all[0]!] : [all[0]!]));
    return { groups: ordered.map(({ fragments }) => fragments), share };
  });
}
