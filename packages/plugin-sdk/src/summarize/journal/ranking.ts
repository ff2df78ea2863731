import { mapPaced, pauseIfLong } from "../../helpers/pacing.js";
import { fairShares, sum } from "../../helpers/shares.js";
import { maskNumbers } from "../text.js";
import { type Entry, isResult, renderEntries } from "./entry.js";
import { estimateTokens, type Fragment, fragmentsOf, keepFragments } from "./fragments.js";
import { analyzeUserEntry, selectionPasses } from "./standing-instructions.js";

/** The shares of the journal's budget in which the user's messages and loaded instructions are kept whole. */
const RESERVED_SHARE = { user: 0.5, instructions: 0.3, both: 0.6 };
/** The user's share is larger in a small budget, up to this many tokens. */
const SMALL_BUDGET = { share: 0.6, tokens: 600 };
/** If an even split gives a message of the user's less than this, sentences are selected in place of messages. */
const MIN_TOKENS_PER_MESSAGE = 250;
/** A skill is assumed to be in use for this many messages of the user's. Short instructions stay longer. */
const IN_USE = { messages: 3, shortTokens: 400 };
/** A fragment that scores less is left out however large the budget is. */
const MIN_SCORE = 0.25;
const ESSENTIAL_SCORE = 1.6;
/** A score is halved after three times as many later entries. */
const AGEING_ENTRIES = 60;
/** A text that occurs again later. */
const REPEATED = { minCharacters: 30, factor: 0.1 };
/** The steps of a finished turn count for less than its answer, which sums them up. */
const FINISHED_STEPS = {
  kinds: ["remark", "step", "errand", "failed", "call", "output", "read"],
  factor: 0.6,
};
/** After a short reply such as "Yes, do option B", only the answer before it says what was decided. */
const ANSWER_WITH_SHORT_REPLY = { replyCharacters: 60, factor: 1.6 };
/** A long message is a pasted log or listing if it has few letters, or if most of many lines start alike. */
const PASTE = { tokens: 250, letters: 0.65, lines: 12 };
const LIST_MARKER = /^(?:[-*•>#|]+|0[.)])$/;
/** A request this short, such as "yes, go on", means nothing without the one before it. */
const TERSE_CHARACTERS = 24;
/** The last full request is selected after this many passes for standing instructions. */
const LAST_REQUEST = { afterPasses: 3, share: 0.25 };
const FULL_ENOUGH = 0.95;
const MAX_UNPRUNED_CHARACTERS = 100_000;

const FOCUS_TERM = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]{2}|[\p{sc=Latin}\p{sc=Cyrillic}\d_]{3,}/gu;
/** Words that ask for a focus without naming one. */
const FOCUS_FILLER = new Set(
  "the and all any for with that this about focus keep preserve please summary details only".split(" "),
);
const FOCUS_SHARE = 0.3;

const tokensOf = (fragments: readonly Fragment[]): number => sum(fragments, ({ tokens }) => tokens);
const entryTokens = (entry: Entry): number => tokensOf(fragmentsOf(entry));
const isFromUser = ({ kind }: Entry): boolean => kind === "user" || kind === "plan";

function isPaste({ kind, text }: Entry): boolean {
  if (kind !== "user" || estimateTokens(text) <= PASTE.tokens) return false;
  const firstWords = (text.match(/^\S{1,40}/gm) ?? [])
    .map(maskNumbers)
    .filter((word) => !LIST_MARKER.test(word));
  const isListing =
    firstWords.length - new Set(firstWords).size > Math.max(PASTE.lines, text.split("\n").length / 2);
  return isListing || text.replace(/[^\p{L} ]+/gu, "").length < text.length * PASTE.letters;
}

/** By how many tokens the user's prose exceeds its share of this budget. */
export function userOverflow(entries: readonly Entry[], budget: number): number {
  const prose = entries.filter((entry) => isFromUser(entry) && !isPaste(entry));
  return Math.max(0, sum(prose, entryTokens) - budget * RESERVED_SHARE.user);
}

/** The budget in which the user's share is larger by `extra` tokens. */
export function budgetWithUserExtra(budget: number, extra: number): number {
  return budget + Math.ceil(extra / RESERVED_SHARE.user);
}

/** Fragments are cached with their entry, whose index differs from one ranking to the next. */
function atIndex(fragments: Fragment[], entry: number): Fragment[] {
  for (const fragment of fragments) fragment.entry = entry;
  return fragments;
}

/** The fragments that share a word with the focus, newest first. */
function matchingFocus(fragments: readonly Fragment[], focus = ""): Fragment[][] {
  const terms = (focus.toLowerCase().match(FOCUS_TERM) ?? []).filter((term) => !FOCUS_FILLER.has(term));
  if (terms.length === 0) return [];
  const anyTerm = new RegExp(terms.slice(0, 64).join("|"), "i");
  return fragments.flatMap((fragment) => (anyTerm.test(fragment.text) ? [[fragment]] : [])).reverse();
}

/** For each entry, the factor of its fragments' scores. Age lowers it for all, and least for the user's. */
function entryFactors(entries: readonly Entry[]): number[] {
  const lastAnswer = entries.findLastIndex(({ kind }) => kind === "answer");
  return entries.map((entry, index) => {
    const age = 1 + (entries.length - index) / AGEING_ENTRIES;
    const next = entries[index + 1];
    const isFinishedStep = index < lastAnswer && FINISHED_STEPS.kinds.includes(entry.kind);
    const hasShortReply =
      next?.kind === "user" && next.text.length <= ANSWER_WITH_SHORT_REPLY.replyCharacters;
    // The last answer may yet get such a reply.
    const isDecisive = entry.kind === "answer" && (hasShortReply || index === lastAnswer);
    const factor =
      (isFinishedStep ? FINISHED_STEPS.factor : 1) * (isDecisive ? ANSWER_WITH_SHORT_REPLY.factor : 1);
    return factor / age ** (isFromUser(entry) ? 0.25 : 0.5);
  });
}

/** The fragments that are worth keeping, the best first. */
function sortByScore(entries: readonly Entry[], fragments: readonly Fragment[]): Fragment[] {
  const factors = entryFactors(entries);
  const laterTexts = new Set<string>();
  const scored: { fragment: Fragment; score: number }[] = [];
  for (const fragment of fragments.toReversed()) {
    const isUser = isFromUser(entries[fragment.entry]!);
    const text = isUser ? maskNumbers(fragment.text.trim()) : fragment.text.trim();
    const isRepeated = (isUser || text.length >= REPEATED.minCharacters) && laterTexts.has(text);
    laterTexts.add(text);
    if (fragment.score === 0 || (fragment.score < MIN_SCORE && !isUser)) continue;
    scored.push({
      fragment,
      score: fragment.score * (isRepeated ? REPEATED.factor : 1) * factors[fragment.entry]!,
    });
  }
  return scored.sort((one, other) => other.score - one.score).map(({ fragment }) => fragment);
}

/**
 * Orders the fragments of some entries by priority: the user's words, what matches the focus, loaded instructions,
 * and then the rest by score. A journal of any size is the start of that order.
 */
export class Ranking {
  /** By entry. */
  readonly #fragments: Fragment[][];
  readonly #all: Fragment[];
  readonly #order = new Set<Fragment>();
  #isComplete = false;
  /** About what the prose, the reports and the actions take, without the minor calls. */
  readonly essentialTokens: number;

  /** `budget` is the whole journal's, of which these entries may be a part. */
  constructor(
    private readonly entries: readonly Entry[],
    budget: number,
    focus?: string,
  ) {
    this.#fragments = entries.map((entry, index) => atIndex(fragmentsOf(entry), index));
    const hasOthers = entries.some(
      (entry) => !isFromUser(entry) && entry.kind !== "gap" && entry.kind !== "names",
    );
    const userBudget = hasOthers
      ? Math.max(budget * RESERVED_SHARE.user, Math.min(budget * SMALL_BUDGET.share, SMALL_BUDGET.tokens))
      : budget;
    const isEssential = ({ score }: Fragment): boolean => score >= ESSENTIAL_SCORE;
    const isTight = hasOthers && sum(this.#fragments, (own) => tokensOf(own.filter(isEssential))) > budget;
    const userTokens = this.#takeUserWords(userBudget, isTight);
    this.#all = this.#fragments.flat();
    this.#take(matchingFocus(this.#all, focus), budget * FOCUS_SHARE);
    this.#takeInstructions(
      Math.min(budget * RESERVED_SHARE.instructions, budget * RESERVED_SHARE.both - userTokens),
    );
    this.essentialTokens = tokensOf(this.#all.filter((one) => isEssential(one) || this.#order.has(one)));
  }

  /** Appends the other fragments to those that the constructor took. `select` does this if nobody has. */
  rankRest(): void {
    if (this.#isComplete) return;
    this.#isComplete = true;
    for (const fragment of sortByScore(this.entries, this.#all)) this.#order.add(fragment);
  }

  /** The entries with as many of their fragments as fit. */
  select(maxTokens: number, countText: (text: string) => number): Entry[] {
    return [...this.#attempts(maxTokens, countText)].at(-1)!;
  }

  /** Like `select`, but a long journal yields to the event loop after each attempt. */
  async selectPaced(maxTokens: number, countText: (text: string) => number): Promise<Entry[]> {
    let last: Entry[] = [];
    for (last of this.#attempts(maxTokens, countText)) await pauseIfLong({ length: this.#order.size });
    return last;
  }

  /** Selects by estimates, counts the result, and corrects the allowance. The last attempt fits. */
  *#attempts(maxTokens: number, countText: (text: string) => number): Generator<Entry[]> {
    this.rankRest();
    const order = [...this.#order];
    let [allowance, mayGrow] = [maxTokens, true];
    for (;;) {
      let used = 0;
      // Once a fragment does not fit, the lower ones of its entry would make no sense alone.
      const closed = new Set<number>();
      const kept = order.filter(({ entry, tokens }) => {
        if (used + tokens > allowance) closed.add(entry);
        if (!closed.has(entry)) used += tokens;
        return !closed.has(entry);
      });
      const entries = this.#entriesWith(new Set(kept));
      const tokens = countText(renderEntries(entries));
      yield entries;
      if (entries.length === 0) return;
      const isFull = !mayGrow || kept.length === order.length || tokens >= maxTokens * FULL_ENOUGH;
      if (tokens <= maxTokens && isFull) return;
      allowance = Math.floor((used * maxTokens * 0.99) / tokens);
      mayGrow = false;
    }
  }

  /** Takes whole groups of fragments, in order, until they fill `tokens`. Returns the tokens that it took. */
  #take(groups: Iterable<readonly Fragment[]>, tokens: number): number {
    let used = 0;
    for (const group of groups) {
      if (used >= tokens) break;
      const added = group.filter((fragment) => fragment.score > 0 && !this.#order.has(fragment));
      for (const fragment of added) this.#order.add(fragment);
      used += tokensOf(added);
    }
    return used;
  }

  /**
   * Takes the user's messages whole, except the longest if they do not all fit, and except pastes if the budget
   * `isTight` for the other entries. From the messages that are not taken whole, it takes standing instructions.
   */
  #takeUserWords(budget: number, isTight: boolean): number {
    const { entries } = this;
    const indexes = [...entries.keys()].filter((index) => isFromUser(entries[index]!));
    const sizes = indexes.map((index) => tokensOf(this.#fragments[index]!));
    const shares = fairShares(sizes, budget);
    const mostlyFit = shares.every((share, at) => share >= Math.min(sizes[at]!, MIN_TOKENS_PER_MESSAGE));
    let used = 0;
    const partial: Entry[] = [];
    indexes.forEach((index, at) => {
      const entry = entries[index]!;
      if (mostlyFit && shares[at] === sizes[at] && !(isTight && isPaste(entry))) {
        used += this.#take([this.#fragments[index]!], Infinity);
      } else {
        this.#fragments[index] = atIndex(analyzeUserEntry(entry).fragments, index);
        partial.push(entry);
      }
    });
    const passes = selectionPasses(partial);
    if (mostlyFit) return used + this.#take(passes[0]!.groups, budget * passes[0]!.share);

    const request = indexes.findLast((index) => entries[index]!.text.length > TERSE_CHARACTERS);
    const groups = (this.#fragments[request ?? -1] ?? []).map((fragment) => [fragment]);
    for (const pass of passes.toSpliced(LAST_REQUEST.afterPasses, 0, { groups, share: LAST_REQUEST.share }))
      used += this.#take(pass.groups, Math.min(budget * pass.share, budget - used));
    return used;
  }

  #takeInstructions(budget: number): void {
    for (let index = this.entries.length - 1, laterMessages = 0; index >= 0; index--) {
      const { kind } = this.entries[index]!;
      if (kind === "user") laterMessages++;
      if (kind !== "instructions") continue;
      const fragments = this.#fragments[index]!;
      if (laterMessages >= IN_USE.messages && tokensOf(fragments) > IN_USE.shortTokens) continue;
      const groups = fragments.map((fragment) => [fragment]);
      budget -= this.#take(groups, budget);
    }
  }

  /** A result is dropped with its call, and a dropped message of the user's leaves a gap marker. */
  #entriesWith(fragments: ReadonlySet<Fragment>): Entry[] {
    const kept: Entry[] = [];
    let lostCall = false;
    this.entries.forEach((entry, index) => {
      const { kind } = entry;
      const pruned =
        lostCall && isResult(kind) ? undefined : keepFragments(entry, this.#fragments[index]!, fragments);
      lostCall = !pruned && (kind === "call" || kind === "action" || kind === "failed");
      if (pruned) kept.push(pruned);
      else if ((kind === "gap" || isFromUser(entry)) && kept.at(-1)?.kind !== "gap")
        kept.push({ kind: "gap", text: "" });
    });
    return fragments.size > 0 ? kept : [];
  }
}

/** Like `new Ranking`, but it fills the caches first and yields to the event loop between the steps. */
export async function rankPaced(entries: readonly Entry[], budget: number, focus?: string): Promise<Ranking> {
  const work = { length: sum(await mapPaced(entries, fragmentsOf), ({ length }) => length) };
  const fromUser = entries.filter(isFromUser);
  if (sum(fromUser, entryTokens) > budget * RESERVED_SHARE.user) await mapPaced(fromUser, analyzeUserEntry);
  await pauseIfLong(work);
  const ranking = new Ranking(entries, budget, focus);
  await pauseIfLong(work);
  ranking.rankRest();
  await pauseIfLong(work);
  return ranking;
}

/** Keeps the entries of a long import within a few times the budget, by estimates alone. */
export async function pruneIfLong(entries: Entry[], budget: number, focus?: string): Promise<Entry[]> {
  const isLong = sum(entries, ({ text }) => text.length + 20) > budget * 8 + MAX_UNPRUNED_CHARACTERS;
  if (!isLong) return entries;
  return (await rankPaced(entries, budget * 1.5, focus)).selectPaced(budget * 1.5, estimateTokens);
}
