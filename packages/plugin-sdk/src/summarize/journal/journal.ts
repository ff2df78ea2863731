import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import type { AgentMessage, Message } from "../../contract/messages.js";
import type { TranscriptReader } from "../../contract/services.js";
import { clipText } from "../../helpers/clip.js";
import { textOf } from "../../helpers/content.js";
import type { Cut } from "../../helpers/cut.js";
import { mapPaced } from "../../helpers/pacing.js";
import { sum } from "../../helpers/shares.js";
import { isUserRequest, latestRequestIndex } from "../../helpers/turns.js";
import { findDetails } from "../details.js";
import { abbreviateIfShown, type Entry, entrySchema, parseEntries, renderEntries } from "./entry.js";
import { fragmentsOf } from "./fragments.js";
import { entriesOf, outlineOf, type SeqOf, userEntriesOf, withoutMiddle } from "./from-messages.js";
import { budgetWithUserExtra, pruneIfLong, Ranking, rankPaced, userOverflow } from "./ranking.js";

export const journalSchema = z.object({
  /** All that happened, or only what the user said. */
  scope: z.enum(["all", "user"]),
  /** A part's text stays unchanged until the journal is pruned, so that it stays in the provider's cache. */
  parts: z.array(z.array(entrySchema)),
  /** Whether its heading is left out, because the budget is too small. */
  bare: z.boolean().optional(),
  /** The id of the latest request, if it has its entry already though it is still in the prompt. */
  request: z.string().optional(),
});

/** What was said and done in the messages that left the prompt, in order. */
export type Journal = z.infer<typeof journalSchema>;

export interface JournalOptions {
  scope: Journal["scope"];
  /** In tokens. */
  budget: number;
  countText: (text: string) => number;
  /** Each cut appends a part. Otherwise each cut rewrites the journal, to the full budget. */
  grows?: boolean;
  /** How far it may exceed its budget to keep the user's words whole. */
  maxOverrun?: number;
  /** Gives entries their ids. */
  seqOf?: SeqOf;
  /** Lists the identifiers in replies and tool output. */
  listsIdentifiers?: boolean;
  /** Sentences that share a word with it go first. */
  focus?: string;
  signal?: AbortSignal;
}

const HEADINGS = {
  all: `[note] A journal of the earlier messages, oldest first. Only entries labelled "user" are the user's own words, which hold unless changed later. The calls were already made, and minor ones are left out. […] marks a gap.`,
  user: "[note] The user's words, which hold unless changed later:",
};
const MAX_HEADING_SHARE = 0.15;
/** Of the budget: what pruning leaves, and the least that must be free for a new part. */
const PRUNED_SHARE = 0.7;
const MIN_PART_SHARE = 0.1;
/** Of the budget, what a new part may take for minor calls and their output. */
const DETAIL_SHARE = 0.06;
/** A provider looks only about 20 blocks back for its cache, and parts this many are small. */
const MAX_PARTS = 16;
/** The work between two turns of the event loop. */
const BATCH = { messages: 150, characters: 100_000 };
/** When more than this leaves at once, the older messages are shortened before the ranking, which would drop the rest. */
const READ_IN_FULL = { messages: 1_500, characters: 1_000_000 };
/** Of the messages that leave at once, only this many of the last are searched for identifiers. */
const MAX_SEARCHED_MESSAGES = 500;

/** Appends the entries of these messages, a batch at a time, and prunes as it goes. */
async function appendEntries(
  entries: Entry[],
  messages: readonly Message[],
  { scope, budget, focus, signal, seqOf = () => undefined }: JournalOptions,
): Promise<Entry[]> {
  const lengths = messages.map((message) => (message.role === "toolResult" ? 0 : textOf(message).length));
  let charactersLeft = sum(lengths, Number);
  for (let start = 0, end = 0; start < messages.length; start = end) {
    if (start > 0) await setImmediate();
    signal?.throwIfAborted();
    let characters = 0;
    while (end < Math.min(messages.length, start + BATCH.messages) && characters < BATCH.characters)
      characters += lengths[end++]!;
    while (messages[end]?.role === "toolResult") end++;
    charactersLeft -= characters;
    const batch = messages.slice(start, end);
    let added = scope === "all" ? entriesOf(batch, seqOf) : userEntriesOf(batch);
    if (charactersLeft > READ_IN_FULL.characters) added = added.map(withoutMiddle);
    if (messages.length - end > READ_IN_FULL.messages) added = outlineOf(added);
    entries = (start > 0 ? await pruneIfLong(entries, budget, focus) : entries).concat(added);
  }
  return entries;
}

/** The entries, with one list of identifiers at their end. */
async function withIdentifiers(entries: readonly Entry[], messages: readonly Message[]): Promise<Entry[]> {
  const known = entries.filter(({ kind }) => kind === "names").flatMap(({ text }) => text.split(" "));
  const searched = messages.slice(-MAX_SEARCHED_MESSAGES).filter((message) => !isUserRequest(message));
  const details = (await mapPaced(searched, (message) => findDetails(message))).flat();
  const found = details.filter(({ kind }) => kind === "identifier").map(({ text }) => text);
  const text = [...new Set([...known, ...found])].join(" ");
  const others = entries.filter(({ kind }) => kind !== "names");
  return text ? [...others, { kind: "names", text }] : others;
}

/** Appends a part if its essential entries fit, and else prunes all the entries into one part. */
async function addPart(
  parts: Entry[][],
  added: Entry[],
  { budget, countText, grows, focus, maxOverrun = 0 }: JournalOptions,
): Promise<Entry[][]> {
  const all = [...parts.flat(), ...added];
  if (maxOverrun > 0) await mapPaced(all, fragmentsOf);
  const overrun = maxOverrun > 0 ? Math.min(maxOverrun, userOverflow(all, budget)) : 0;
  const rankingBudget = budgetWithUserExtra(budget, overrun);
  if (grows && parts.length < MAX_PARTS) {
    const free = budget + overrun - sum(parts, (part) => countText(renderEntries(part)) + 1);
    const ranking = await rankPaced(added, rankingBudget, focus);
    // The estimate may be low.
    const needed = ranking.essentialTokens * 1.1;
    if (free >= Math.max(needed, budget * MIN_PART_SHARE))
      return [...parts, await ranking.selectPaced(Math.min(free, needed + budget * DETAIL_SHARE), countText)];
  }
  const ranking = await rankPaced(all, rankingBudget, focus);
  return [await ranking.selectPaced((grows ? budget * PRUNED_SHARE : budget) + overrun, countText)];
}

/** The journal after a cut. `messages` is the active history, which gives the order. */
export async function extendJournal(
  journal: Journal,
  messages: readonly AgentMessage[],
  { evicted, carried }: Pick<Cut<AgentMessage>, "evicted" | "carried">,
  options: JournalOptions,
): Promise<Journal> {
  const { scope, countText } = options;
  // The latest request is sent after the journal, so its entry shows where in the work it came.
  const latest = messages[latestRequestIndex(messages)];
  const request =
    scope === "all" && latest && !latest.pinned && carried.includes(latest) ? latest : undefined;
  const hasEntry = request !== undefined && request.id === journal.request;
  const leaving = new Set([...evicted, request]);
  const fresh = messages.filter((one) => leaving.has(one) && (!one.id || one.id !== journal.request));
  const added = await appendEntries([], fresh, options);
  if (request && !hasEntry) {
    const [said] = userEntriesOf([request]);
    const entry = added.findLast(({ kind, text }) => kind === "user" && text === said?.text);
    if (entry) entry.shown = true;
  }
  const parts = journal.parts.map((part) => (hasEntry ? part : part.map(({ shown: _, ...entry }) => entry)));

  const headingTokens = countText(HEADINGS[scope]) + 1;
  const bare = headingTokens > options.budget * MAX_HEADING_SHARE;
  const budget =
    options.budget - (bare ? 0 : headingTokens + (request ? countText(requestNote(true)) + 1 : 0));
  const written = options.listsIdentifiers
    ? await addPart([], await withIdentifiers([...parts.flat(), ...added], evicted), { ...options, budget })
    : await addPart(parts, added, { ...options, budget });
  return { scope, parts: written.filter((part) => part.length > 0), bare, request: request?.id };
}

/**
 * The journal that the next cut extends. If the last cut stored none, or one of another scope, it is rebuilt
 * from the log, or where there is no log from that cut's summary.
 */
export async function loadJournal(
  stored: Journal | undefined,
  active: readonly AgentMessage[],
  transcript: TranscriptReader | undefined,
  options: JournalOptions,
): Promise<Journal> {
  const { scope } = options;
  const summary = active[0]?.role === "compactionSummary" ? active[0].summary : undefined;
  if (stored?.scope === scope) return stored;
  if (transcript) return journalFromLog(transcript, active, options);
  const entries = stored?.parts.flat() ?? parseEntries(summary ?? "");
  const kept = entries.filter(({ kind }) => scope === "all" || kind === "user");
  return { scope, parts: kept.length > 0 ? [kept] : [], request: stored?.request };
}

async function journalFromLog(
  transcript: TranscriptReader,
  active: readonly AgentMessage[],
  options: JournalOptions,
): Promise<Journal> {
  const keptId = active[0]?.role === "compactionSummary" ? active[0].firstKeptEntryId : undefined;
  const firstKept =
    active.find((one) => (keptId ? one.id === keptId : one.role === "assistant" && !one.pinned)) ??
    active.at(-1);
  const end = (firstKept && transcript.seqOf(firstKept)) ?? 0;
  const shown = new Set(active.map((message) => transcript.seqOf(message)));
  const { budget, focus, scope } = options;
  let entries: Entry[] = [];
  let waiting: { seq: number; message: Message }[] = [];
  for (let after = 0, hasMore = true; hasMore && after < end - 1;) {
    const page = await transcript.read({ after, includeCurrentTurn: true });
    ({ cursor: after, hasMore } = page);
    const evicted = [...waiting, ...page.entries.filter(({ seq }) => seq < end && !shown.has(seq))];
    // A page may end inside a round.
    const lastRound = evicted.findLastIndex(({ message }) => message.role !== "toolResult");
    waiting = hasMore && after < end - 1 ? evicted.splice(Math.max(0, lastRound)) : [];
    const seqs = new Map(evicted.map(({ message, seq }) => [message, seq]));
    const seqOf = options.seqOf && ((message: Message) => seqs.get(message));
    entries = await appendEntries(await pruneIfLong(entries, budget, focus), [...seqs.keys()], {
      ...options,
      seqOf,
    });
    await setImmediate();
  }
  return { scope, parts: entries.length > 0 ? await addPart([], entries, options) : [] };
}

/** A smaller copy, for a prompt that a very long request nearly fills. */
export function shrinkJournal(
  journal: Journal,
  maxTokens: number,
  countText: JournalOptions["countText"],
): Journal {
  const left = Math.max(0, maxTokens - countText(HEADINGS[journal.scope] + requestNote(true)));
  const entries = new Ranking(journal.parts.flat().map(abbreviateIfShown), left).select(left, countText);
  return { ...journal, parts: entries.length > 0 ? [entries] : [] };
}

function requestNote(isAnswered: boolean): string {
  const state = isAnswered ? "It was answered above" : "The work on it so far is above";
  return `[note] The user's latest request is repeated after this record. ${state}.`;
}

/** The text of each part, and what has to follow them but may change at any cut. */
export function renderJournal({ scope, parts, bare }: Journal): { parts: string[]; closing: string } {
  const entries = parts.flat();
  const request = bare ? -1 : entries.findLastIndex(({ shown }) => shown);
  // A question to the user is an answer too, but one that the user's entry follows.
  const since = entries.slice(request);
  const isAnswered = since.some(({ kind }, index) => kind === "answer" && since[index + 1]?.kind !== "user");
  return {
    parts: parts.map(
      (part, index) => (index > 0 || bare ? "" : `${HEADINGS[scope]}\n`) + renderEntries(part),
    ),
    closing: request < 0 ? "" : requestNote(isAnswered),
  };
}

export interface ExtractiveSummaryInput {
  messages: readonly Message[];
  /** Of what came before `messages`. */
  previousSummary?: string;
  maxTokens: number;
  countText: (text: string) => number;
  /** Sentences that share a word with it go first. */
  focus?: string;
}

/**
 * A summary with no model: a journal of what was said and done, in order, each entry under its speaker's
 * label. It is deterministic, and takes time in proportion to its input.
 */
export function extractiveSummary(input: ExtractiveSummaryInput): string {
  const { messages, previousSummary = "", maxTokens, countText, focus } = input;
  const entries = [...parseEntries(previousSummary), ...entriesOf(messages, () => undefined)];
  if (entries.length === 0 && messages.length === 0) return "";
  const kept = new Ranking(entries, maxTokens, focus).select(maxTokens, countText);
  if (kept.length > 0) return renderEntries(kept);
  const oneLine = (text: string): string => text.replaceAll("\n", " ").toWellFormed();
  const first = renderEntries(entries.slice(0, 1)) || "[note] No text.";
  return oneLine(clipText(first, maxTokens, (text) => countText(oneLine(text)))) || "…";
}
