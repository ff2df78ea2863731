import { type Detail, findIdentifiers, sentenceDetails, shapeOf } from "../details.js";
import { type Entry, GAP } from "./entry.js";
import { estimate, type Piece, piecesOf, remembered } from "./pieces.js";

// Where the user has said more than fits, what reads like a standing instruction goes before the rest.

/** A sentence or an identifier of the user's. */
interface Candidate {
  kind: Detail["kind"];
  /** The same for sentences that differ only in their numbers. */
  shape: string;
  pieces: Piece[];
}

type Pass = readonly [kind: Detail["kind"], from: "oldest" | "newest", share: number];

/** The first take the oldest, so that nothing said later can push them out. The next allow for changes of mind. */
const PASSES: readonly Pass[] = [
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
/** Of one kind in one message, as in a pasted log, only the first and the last few count. */
const MOST_OF_A_KIND = { first: 12, last: 4 };
/** Added to a place and a length, so that small differences in either decide little. */
const HEAD_START = { entries: 8, characters: 20 };
/** What the marks around a piece cost where it stands alone. */
const MARK_TOKENS = 3;

/** Parts a sentence at its identifiers, which can then outlast the words around them. */
function apart(piece: Piece): Piece[] {
  const identifiers = findIdentifiers(piece.text);
  if (identifiers.length === 0) return [piece];
  const parts: Piece[] = [];
  for (const word of piece.text.split(/(?<=\s)(?=\S)/)) {
    const sentence = identifiers.find((identifier) => word.includes(identifier)) ?? piece.sentence;
    const text = parts.at(-1)?.sentence === sentence ? parts.pop()!.text + word : word;
    parts.push({
      ...piece,
      text,
      sentence,
      tokens: estimate(text) + (sentence === piece.sentence ? 0 : MARK_TOKENS),
    });
  }
  return parts;
}

/** An entry of the user's in finer pieces, and what they read like. */
export const readUsersEntry: (entry: Entry) => { pieces: Piece[]; candidates: Candidate[] } = remembered(
  (entry) => {
    const details = sentenceDetails(entry.text.replaceAll(GAP, "\n"), entry.noted ?? false);
    const kinds = new Map(details.map(({ text, kind }) => [text, kind]));
    const found = new Map<string, Candidate>();
    const pieces = piecesOf(entry).flatMap((piece) => {
      const own = kinds.get(piece.sentence.trim());
      // A directive or a statement was searched for identifiers already, and has none.
      const isWhole =
        own === "rule" || own === "preference" || (own && own !== "fact" && piece.text === piece.sentence);
      const parts = isWhole ? [piece] : apart(piece);
      for (const part of parts) {
        const { sentence } = part;
        const kind = sentence !== piece.sentence ? "identifier" : parts.length === 1 && own;
        if (!kind || found.get(sentence)?.pieces.push(part)) continue;
        found.set(sentence, {
          kind,
          shape: kind === "identifier" ? sentence : shapeOf(sentence.trim()),
          pieces: [part],
        });
      }
      return parts;
    });
    const { first, last } = MOST_OF_A_KIND;
    const candidates = [...groupsOf([...found.values()], ({ kind }) => kind).values()].flatMap((ofKind) =>
      ofKind.filter((_, rank) => rank < first || rank >= ofKind.length - last),
    );
    return { pieces, candidates };
  },
);

function groupsOf(
  candidates: readonly Candidate[],
  keyOf: (one: Candidate) => string,
): Map<string, Candidate[]> {
  const groups = new Map<string, Candidate[]>();
  for (const one of candidates) if (!groups.get(keyOf(one))?.push(one)) groups.set(keyOf(one), [one]);
  return groups;
}

/** For each pass, the pieces of the sentences that it offers, and its share of the room. */
export function passesOver(entries: readonly Entry[]): [Piece[][], number][] {
  const byKind = groupsOf(
    entries.flatMap((entry) => readUsersEntry(entry).candidates),
    ({ kind }) => kind,
  );
  const placeOf = ({ pieces }: Candidate): number => pieces[0]!.entry;
  // Early and short go first, so that one rambling opening does not take the room of ten instructions.
  const cost = (one: Candidate): number =>
    (placeOf(one) + HEAD_START.entries) * (one.shape.length + HEAD_START.characters);
  return PASSES.map(([kind, from, share]) => {
    const families = [...groupsOf(byKind.get(kind) ?? [], ({ shape }) => shape).values()];
    // "At most 100 words" must not stand without a later "At most 50 words".
    const canBeRevised = kind === "rule" || kind === "preference";
    const offered =
      from === "newest"
        ? families.map((family) => family.at(-1)!).sort((one, other) => placeOf(other) - placeOf(one))
        : families
            .sort((one, other) => cost(one[0]!) - cost(other[0]!))
            .flatMap((family) => (canBeRevised ? [family.at(-1)!, family[0]!] : [family[0]!]));
    return [offered.map(({ pieces }) => pieces), share];
  });
}
