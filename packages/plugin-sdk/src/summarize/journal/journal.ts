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
import { elided, type Entry, entrySchema, parseEntries, renderEntries } from "./entry.js";
import { piecesOf } from "./pieces.js";
import { entriesOf, type SeqOf, skimmed, userEntriesOf, withoutMiddle } from "./record.js";
import { bounded, Ranking, rankPaced, roomWith, wordsBeyond } from "./thin.js";

export const journalSchema = z.object({
  /** All that happened, or only what the user said. */
  scope: z.enum(["all", "user"]),
  /** A part's text stays as it was written until the journal is thinned, so a provider's cache holds it. */
  parts: z.array(z.array(entrySchema)),
  /** Whether its heading is left out, for lack of room. */
  bare: z.boolean().optional(),
  /** The id of the latest request, if it has its entry already though it is still in the prompt. */
  request: z.string().optional(),
});

/** What was said and done in the messages that left the prompt, in order. */
export type Journal = z.infer<typeof journalSchema>;

export interface JournalOptions {
  scope: Journal["scope"];
  /** In tokens. */
  room: number;
  countText: (text: string) => number;
  /** Leaves room for later parts, where it would otherwise be written anew and in full at each cut. */
  grows?: boolean;
  /** How far past its room it may go to keep the user's words whole. */
  spare?: number;
  /** Gives entries their ids. */
  seqOf?: SeqOf;
  /** Lists the identifiers in replies and tool output. */
  withNames?: boolean;
  /** Sentences that share a word with it go first. */
  focus?: string;
  signal?: AbortSignal;
}

const HEADINGS = {
  all: `[note] A journal of the earlier messages, oldest first. Only entries labelled "user" are the user's own words, which hold unless changed later. The calls were already made, and minor ones are left out. […] marks a gap.`,
  user: "[note] The user's words, which hold unless changed later:",
};
const MOST_HEADING_SHARE = 0.15;
/** Of its room: what thinning leaves, and the least that is worth a new part. */
const THINNED_SHARE = 0.7;
const LEAST_PART_SHARE = 0.1;
/** Of the room, what a new part may take for lesser calls and their output. */
const DETAIL_SHARE = 0.06;
/** A provider looks only about 20 blocks back for its cache, and parts this many are small. */
const MOST_PARTS = 16;
const MESSAGES_AT_ONCE = 150;
const CHARACTERS_AT_ONCE = 100_000;
/** Of more that leaves at once, the older ones would lose all but their outline anyway. */
const CLOSELY_READ = { messages: 1_500, characters: 1_000_000 };
/** Of the messages that leave at once, only these last are searched for identifiers. */
const MOST_SEARCHED = 500;

/** Reads messages a batch at a time, giving the event loop its turns. */
async function read(
  entries: Entry[],
  messages: readonly Message[],
  options: JournalOptions,
): Promise<Entry[]> {
  const { scope, room, focus, signal, seqOf = () => undefined } = options;
  // How many characters are said from each message on.
  const wordsFrom = [
    ...messages.map((message) => (message.role === "toolResult" ? 0 : textOf(message).length)),
    0,
  ];
  for (let index = messages.length - 1; index >= 0; index--) wordsFrom[index]! += wordsFrom[index + 1]!;
  for (let start = 0, end = 0; start < messages.length; start = end) {
    if (start > 0) await setImmediate();
    signal?.throwIfAborted();
    end = start + 1;
    const isSmall = (): boolean => wordsFrom[start]! - wordsFrom[end]! < CHARACTERS_AT_ONCE;
    while (end < Math.min(messages.length, start + MESSAGES_AT_ONCE) && isSmall()) end++;
    while (messages[end]?.role === "toolResult") end++;
    const batch = messages.slice(start, end);
    const all = scope === "all" ? entriesOf(batch, seqOf) : userEntriesOf(batch);
    const shorter = wordsFrom[end]! > CLOSELY_READ.characters ? all.map(withoutMiddle) : all;
    const added = messages.length - end > CLOSELY_READ.messages ? shorter.flatMap(skimmed) : shorter;
    entries = [...(start > 0 ? await bounded(entries, room, focus) : entries), ...added];
  }
  return entries;
}

/** The entries, with one list of identifiers at their end. */
async function withNames(entries: readonly Entry[], messages: readonly Message[]): Promise<Entry[]> {
  const known = entries.flatMap(({ kind, text }) => (kind === "names" ? text.split(" ") : []));
  const others = messages.slice(-MOST_SEARCHED).filter((message) => !isUserRequest(message));
  const found = (await mapPaced(others, (message) => findDetails(message))).flat();
  const names = found.flatMap(({ kind, text }) => (kind === "identifier" ? text : []));
  const text = [...new Set([...known, ...names])].join(" ");
  return [
    ...entries.filter(({ kind }) => kind !== "names"),
    ...(text ? [{ kind: "names" as const, text }] : []),
  ];
}

async function withPart(
  parts: Entry[][],
  added: Entry[],
  room: number,
  options: JournalOptions,
): Promise<Entry[][]> {
  const { countText, grows, focus, spare = 0 } = options;
  const all = [...parts.flat(), ...added];
  if (spare > 0) await mapPaced(all, piecesOf);
  const extra = spare > 0 ? Math.min(spare, wordsBeyond(all, room)) : 0;
  if (grows && parts.length < MOST_PARTS) {
    const free = room + extra - sum(parts, (part) => countText(renderEntries(part)) + 1);
    const ranking = await rankPaced(added, roomWith(room, extra), focus);
    // The estimate may be low.
    const needed = ranking.essentialTokens * 1.1;
    if (free >= Math.max(needed, room * LEAST_PART_SHARE))
      return [...parts, await ranking.withinPaced(Math.min(free, needed + room * DETAIL_SHARE), countText)];
  }
  const ranking = await rankPaced(all, roomWith(room, extra), focus);
  return [await ranking.withinPaced((grows ? room * THINNED_SHARE : room) + extra, countText)];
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
  const isKnown = request !== undefined && request.id === journal.request;
  const leaving = new Set([...evicted, request]);
  const fresh = messages.filter((one) => leaving.has(one) && (!one.id || one.id !== journal.request));
  const added = await read([], fresh, options);
  if (request && !isKnown) {
    const [said] = userEntriesOf([request]);
    const entry = added.findLast(({ kind, text }) => kind === "user" && text === said?.text);
    if (entry) entry.shown = true;
  }
  const parts = journal.parts.map((part) => (isKnown ? part : part.map(({ shown: _, ...entry }) => entry)));

  const headingTokens = countText(HEADINGS[scope]) + 1;
  const bare = headingTokens > options.room * MOST_HEADING_SHARE;
  const room = options.room - (bare ? 0 : headingTokens + (request ? countText(requestNote(true)) + 1 : 0));
  const written = options.withNames
    ? await withPart([], await withNames([...parts.flat(), ...added], evicted), room, options)
    : await withPart(parts, added, room, options);
  return { scope, parts: written.filter((part) => part.length > 0), bare, request: request?.id };
}

/**
 * The journal to go on from. After a cut that kept none, or less than is wanted now, it is read once from
 * the messages that have left, or with no log from that cut's summary.
 */
export async function journalBefore(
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
  const { room, focus, scope } = options;
  let entries: Entry[] = [];
  let waiting: { seq: number; message: Message }[] = [];
  for (let after = 0, hasMore = true; hasMore && after < end - 1;) {
    const page = await transcript.read({ after, includeCurrentTurn: true });
    ({ cursor: after, hasMore } = page);
    const gone = [...waiting, ...page.entries.filter(({ seq }) => seq < end && !shown.has(seq))];
    // A page may end inside a round.
    const lastRound = gone.findLastIndex(({ message }) => message.role !== "toolResult");
    waiting = hasMore && after < end - 1 ? gone.splice(Math.max(0, lastRound)) : [];
    const seqs = new Map(gone.map(({ message, seq }) => [message, seq]));
    const seqOf = options.seqOf && ((message: Message) => seqs.get(message));
    entries = await read(await bounded(entries, room, focus), [...seqs.keys()], { ...options, seqOf });
    await setImmediate();
  }
  return { scope, parts: entries.length > 0 ? await withPart([], entries, room, options) : [] };
}

/** A copy for a prompt that a very long request leaves little room in. */
export function squeezed(journal: Journal, room: number, countText: JournalOptions["countText"]): Journal {
  const left = Math.max(0, room - countText(HEADINGS[journal.scope] + requestNote(true)));
  const entries = new Ranking(journal.parts.flat().map(elided), left).within(left, countText);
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
  const kept = new Ranking(entries, maxTokens, focus).within(maxTokens, countText);
  if (kept.length > 0) return renderEntries(kept);
  const oneLine = (text: string): string => text.replaceAll("\n", " ").toWellFormed();
  const first = renderEntries(entries.slice(0, 1)) || "[note] No text.";
  return oneLine(clipText(first, maxTokens, (text) => countText(oneLine(text)))) || "…";
}
