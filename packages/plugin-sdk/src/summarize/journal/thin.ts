import { mapPaced, pauseIfLong } from "../../helpers/pacing.js";
import { fairShares, sum } from "../../helpers/shares.js";
import { shapeOf } from "../details.js";
import { type Entry, isResult, renderEntries } from "./entry.js";
import { passesOver, readUsersEntry } from "./lasting.js";
import { estimate, type Piece, piecesOf, withPieces } from "./pieces.js";

/** Of the journal's room, what the user's words may take whole, and with them the loaded instructions. */
const WHOLE_SHARE = { user: 0.5, instructions: 0.3, both: 0.6 };
/** In a small room, standing instructions have more than their share. */
const SMALL_ROOM = { share: 0.6, tokens: 600 };
/** Where a fair share is less, the user has said too much for whole messages to be the unit. */
const LEAST_WHOLE_TOKENS = 250;
/** A skill is taken to be in use for this many messages of the user's. Short instructions stay longer. */
const IN_USE = { messages: 3, shortTokens: 400 };
/** A piece that is worth less is left out however much room there is. */
const LEAST_WORTH = 0.25;
const ESSENTIAL_WORTH = 1.6;
/** A piece is worth half after three times as many later entries. */
const AGEING_ENTRIES = 60;
const REPEAT = { leastCharacters: 30, worth: 0.1 };
/** The steps of a finished turn count for less than its answer, which sums them up. */
const SUMMED_UP = { kinds: ["remark", "step", "errand", "failed", "call", "output", "read"], worth: 0.6 };
/** "Yes, do option B" leaves it to the answer before it to say what was decided. The last may get such a reply yet. */
const TAKEN_UP = { replyCharacters: 60, worth: 1.6 };
/** A long message is a pasted log or listing if it has few letters, or if most of many lines open alike. */
const PASTE = { tokens: 250, letters: 0.65, lines: 12 };
const LIST_MARK = /^(?:[-*•>#|]+|0[.)])$/;
/** A request this short, such as "yes, go on", means nothing without the one before it. */
const TERSE_CHARACTERS = 24;
const REQUEST_SHARE = 0.25;
const FULL_ENOUGH = 0.95;
const MOST_UNRANKED_CHARACTERS = 100_000;

const FOCUS_TERM = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]{2}|[\p{sc=Latin}\p{sc=Cyrillic}\d_]{3,}/gu;
/** Words that ask for a focus without naming one. */
const FOCUS_FILLER = new Set(
  "the and all any for with that this about focus keep preserve please summary details only".split(" "),
);
const FOCUS_SHARE = 0.3;

const tokensOf = (pieces: readonly Piece[]): number => sum(pieces, ({ tokens }) => tokens);
const isUsers = ({ kind }: Entry): boolean => kind === "user" || kind === "plan";

function isTakenUp(entries: readonly Entry[], index: number): boolean {
  const next = entries[index + 1];
  return (
    entries[index]!.kind === "answer" && next?.kind === "user" && next.text.length <= TAKEN_UP.replyCharacters
  );
}

function isPaste({ kind, text }: Entry): boolean {
  if (kind !== "user" || estimate(text) <= PASTE.tokens) return false;
  const openings = (text.match(/^\S{1,40}/gm) ?? []).map(shapeOf).filter((word) => !LIST_MARK.test(word));
  const isListing =
    openings.length - new Set(openings).size > Math.max(PASTE.lines, text.split("\n").length / 2);
  return isListing || text.replace(/[^\p{L} ]+/gu, "").length < text.length * PASTE.letters;
}

/** How much more than their share of this room the user's prose would take whole. */
export function wordsBeyond(entries: readonly Entry[], room: number): number {
  const prose = entries.filter((entry) => isUsers(entry) && !isPaste(entry));
  return Math.max(0, sum(prose, (entry) => tokensOf(piecesOf(entry))) - room * WHOLE_SHARE.user);
}

/** The room of which the user's share is larger by `extra`. */
export function roomWith(room: number, extra: number): number {
  return room + Math.ceil(extra / WHOLE_SHARE.user);
}

function placed(pieces: Piece[], entry: number): Piece[] {
  for (const piece of pieces) piece.entry = entry;
  return pieces;
}

function aboutFocus(pieces: readonly Piece[], focus = ""): Piece[][] {
  const terms = (focus.toLowerCase().match(FOCUS_TERM) ?? []).filter((term) => !FOCUS_FILLER.has(term));
  if (terms.length === 0) return [];
  const anyTerm = new RegExp(terms.slice(0, 64).join("|"), "i");
  return pieces.flatMap((piece) => (anyTerm.test(piece.text) ? [[piece]] : [])).reverse();
}

/** The pieces that are worth keeping, the best first. Age counts against all, and least against the user's. */
function byWorth(entries: readonly Entry[], pieces: readonly Piece[]): Piece[] {
  const later = new Set<string>();
  const lastAnswer = entries.findLastIndex(({ kind }) => kind === "answer");
  const weights = entries.map((entry, index) => {
    const age = 1 + (entries.length - index) / AGEING_ENTRIES;
    const isSummedUp = index < lastAnswer && SUMMED_UP.kinds.includes(entry.kind);
    const worth =
      (isSummedUp ? SUMMED_UP.worth : 1) *
      (index === lastAnswer || isTakenUp(entries, index) ? TAKEN_UP.worth : 1);
    return worth / age ** (isUsers(entry) ? 0.25 : 0.5);
  });
  const scored: { piece: Piece; score: number }[] = [];
  for (const piece of pieces.toReversed()) {
    const isUser = isUsers(entries[piece.entry]!);
    const text = isUser ? shapeOf(piece.text.trim()) : piece.text.trim();
    const isRepeat = (isUser || text.length >= REPEAT.leastCharacters) && later.has(text);
    later.add(text);
    if (piece.worth === 0 || (piece.worth < LEAST_WORTH && !isUser)) continue;
    scored.push({ piece, score: piece.worth * (isRepeat ? REPEAT.worth : 1) * weights[piece.entry]! });
  }
  return scored.sort((one, other) => other.score - one.score).map(({ piece }) => piece);
}

/** Entries, with their pieces in the order in which they get room. */
export class Ranking {
  readonly #pieces: Piece[][];
  readonly #order = new Set<Piece>();
  #isRanked = false;
  /** About what the words, the reports and the actions take, without the lesser calls. */
  readonly essentialTokens: number;

  /** `room` is the whole journal's, of which these entries may be a part. */
  constructor(
    private readonly entries: readonly Entry[],
    room: number,
    focus?: string,
  ) {
    this.#pieces = entries.map((entry, index) => placed(piecesOf(entry), index));
    const hasOthers = entries.some(
      (entry) => !isUsers(entry) && entry.kind !== "gap" && entry.kind !== "names",
    );
    const isShort =
      hasOthers && tokensOf(this.#pieces.flat().filter(({ worth }) => worth >= ESSENTIAL_WORTH)) > room;
    const taken = this.#takeUsersWords(
      hasOthers
        ? Math.max(room * WHOLE_SHARE.user, Math.min(room * SMALL_ROOM.share, SMALL_ROOM.tokens))
        : room,
      isShort,
    );
    const pieces = this.#pieces.flat();
    this.#take(aboutFocus(pieces, focus), room * FOCUS_SHARE);
    this.#takeInstructions(Math.min(room * WHOLE_SHARE.instructions, room * WHOLE_SHARE.both - taken));
    this.essentialTokens = tokensOf(
      pieces.filter((piece) => this.#order.has(piece) || piece.worth >= ESSENTIAL_WORTH),
    );
  }

  /** Puts the other pieces after those that were taken first. `within` does it if nobody has. */
  rankRest(): void {
    if (this.#isRanked) return;
    this.#isRanked = true;
    for (const piece of byWorth(this.entries, this.#pieces.flat())) this.#order.add(piece);
  }

  /** The entries with as many of their pieces as fit. */
  within(maxTokens: number, countText: (text: string) => number): Entry[] {
    return [...this.#attempts(maxTokens, countText)].at(-1)!;
  }

  /** The same, but a long journal gives the event loop a turn after each attempt. */
  async withinPaced(maxTokens: number, countText: (text: string) => number): Promise<Entry[]> {
    let last: Entry[] = [];
    for (last of this.#attempts(maxTokens, countText)) await pauseIfLong({ length: this.#order.size });
    return last;
  }

  /** The last of them fits. */
  *#attempts(maxTokens: number, countText: (text: string) => number): Generator<Entry[]> {
    this.rankRest();
    const order = [...this.#order];
    let [allowance, mayGrow] = [maxTokens, true];
    for (;;) {
      let used = 0;
      // Once a piece is too long, lesser ones of its entry would be scraps.
      const closed = new Set<number>();
      const kept = order.filter(({ entry, tokens }) => {
        if (used + tokens > allowance) closed.add(entry);
        if (!closed.has(entry)) used += tokens;
        return !closed.has(entry);
      });
      const entries = this.#keeping(new Set(kept));
      const tokens = countText(renderEntries(entries));
      yield entries;
      if (entries.length === 0) return;
      if (
        tokens <= maxTokens &&
        (!mayGrow || kept.length === order.length || tokens >= maxTokens * FULL_ENOUGH)
      )
        return;
      allowance = Math.floor((used * maxTokens * 0.99) / tokens);
      mayGrow = false;
    }
  }

  /** Takes whole groups of pieces, in order, until they fill `tokens`. Gives what they took. */
  #take(groups: Iterable<readonly Piece[]>, tokens: number): number {
    let used = 0;
    for (const group of groups) {
      if (used >= tokens) break;
      const fresh = group.filter((piece) => piece.worth > 0 && !this.#order.has(piece));
      for (const piece of fresh) this.#order.add(piece);
      used += tokensOf(fresh);
    }
    return used;
  }

  /** All of them while they fit, or else all but the longest, and but for pastes where the assistant's words are short of room.
   * Failing that, the lasting ones. */
  #takeUsersWords(room: number, isShort: boolean): number {
    const own = [...this.entries.keys()].filter((index) => isUsers(this.entries[index]!));
    const sizes = own.map((index) => tokensOf(this.#pieces[index]!));
    const shares = fairShares(sizes, room);
    const isRoomy = shares.every((share, at) => share >= Math.min(sizes[at]!, LEAST_WHOLE_TOKENS));
    const whole = new Set(
      isRoomy
        ? own.filter((index, at) => shares[at] === sizes[at] && !(isShort && isPaste(this.entries[index]!)))
        : [],
    );
    let used = this.#take(
      [...whole].map((index) => this.#pieces[index]!),
      Infinity,
    );
    const parted = own.filter((index) => !whole.has(index));
    for (const index of parted)
      this.#pieces[index] = placed(readUsersEntry(this.entries[index]!).pieces, index);
    const request = own.findLast((index) => this.entries[index]!.text.length > TERSE_CHARACTERS);
    const passes = passesOver(parted.map((index) => this.entries[index]!));
    if (isRoomy) return used + this.#take(passes[0]![0], room * passes[0]![1]);
    passes.splice(3, 0, [(this.#pieces[request ?? -1] ?? []).map((piece) => [piece]), REQUEST_SHARE]);
    for (const [sentences, share] of passes)
      used += this.#take(sentences, Math.min(room * share, room - used));
    return used;
  }

  #takeInstructions(room: number): void {
    let messages = 0;
    for (const [index, { kind }] of [...this.entries.entries()].reverse()) {
      if (kind === "user") messages++;
      if (kind !== "instructions") continue;
      const pieces = this.#pieces[index]!;
      if (messages < IN_USE.messages || tokensOf(pieces) <= IN_USE.shortTokens)
        room -= this.#take(
          pieces.map((piece) => [piece]),
          room,
        );
    }
  }

  #keeping(pieces: ReadonlySet<Piece>): Entry[] {
    const kept: Entry[] = [];
    let lostCall = false;
    for (const [index, entry] of this.entries.entries()) {
      const thinned: Entry | undefined =
        lostCall && isResult(entry) ? undefined : withPieces(entry, this.#pieces[index]!, pieces);
      lostCall = !thinned && /^(?:call|action|failed)$/.test(entry.kind);
      if (thinned) kept.push(thinned);
      else if ((entry.kind === "gap" || isUsers(entry)) && kept.at(-1)?.kind !== "gap")
        kept.push({ kind: "gap", text: "" });
    }
    return pieces.size > 0 ? kept : [];
  }
}

/** Does the slow part of a ranking first, giving the event loop its turns. */
export async function rankPaced(entries: readonly Entry[], room: number, focus?: string): Promise<Ranking> {
  const pieces = (await mapPaced(entries, piecesOf)).flat();
  const own = entries.filter(isUsers);
  if (sum(own, (entry) => tokensOf(piecesOf(entry))) > room * WHOLE_SHARE.user)
    await mapPaced(own, readUsersEntry);
  await pauseIfLong(pieces);
  const ranking = new Ranking(entries, room, focus);
  await pauseIfLong(pieces);
  ranking.rankRest();
  await pauseIfLong(pieces);
  return ranking;
}

/** Keeps a long import's entries within a few times the room, by estimates alone. */
export async function bounded(entries: Entry[], room: number, focus?: string): Promise<Entry[]> {
  const isLong = sum(entries, ({ text }) => text.length + 20) > room * 8 + MOST_UNRANKED_CHARACTERS;
  return isLong ? (await rankPaced(entries, room * 1.5, focus)).withinPaced(room * 1.5, estimate) : entries;
}
