import type { CompactParams } from "../contract/engine.js";
import type { Message } from "../contract/messages.js";
import { clipText } from "../helpers/clip.js";
import { fairShares, sum } from "../helpers/shares.js";
import { isObject } from "../helpers/values.js";
import {
  extendJournal,
  extractiveSummary,
  type Journal,
  loadJournal,
  renderJournal,
  shrinkJournal,
} from "../summarize/journal/journal.js";
import type { Checkpoint, StoredDigest } from "./checkpoint.js";
import type { Plan } from "./plan.js";
import { type Allocation, distribute } from "./allocation.js";
import { limitOf, shorten } from "./shorten.js";
import type { Stage } from "./stage.js";
import type { Window } from "./window.js";

/** A summary that no current stage extends keeps at most this share of the budget. */
const ORPHAN_SHARE = 0.2;
/** How many times their own room the user's words may borrow from a summary that says little. */
const MAX_BORROWED_FACTOR = 2;
/** About what the tag around the head takes. */
const FRAMING_TOKENS = 32;
/** Of the limit: what the journal and the kept messages may take together, and what the journal has at least. */
const JOURNAL_IN_FULL_WINDOW = { upTo: 0.85, least: 0.1 };

/**
 * What the journal may take beyond its reservation for the user's words, so that a long brief is not clipped while the
 * window has room. A journal with a small share of the budget is a chat's, whose tail needs that room more.
 */
const SPARE = { share: 0.1, tokens: 16_000, leastRoom: 0.2 };

/** Beside a summary, which each cut rewrites, a journal has no cache to keep, and fills its room instead. */
export function journalGrows({ stages }: Window, { scope }: Allocation): boolean {
  return scope === "all" && !stages.some((stage) => stage.summarizes);
}

/** A request that takes most of the window shrinks the journal only for as long as it stays. */
export function fittedJournal(
  journal: Journal | undefined,
  { limit, host }: Window,
  plan: Plan,
): Journal | undefined {
  const room = Math.max(
    limit * JOURNAL_IN_FULL_WINDOW.least,
    limit * JOURNAL_IN_FULL_WINDOW.upTo - plan.tokens,
  );
  const isTooLong = journal?.scope === "all" && sum(renderJournal(journal).parts, host.countText) > room;
  return isTooLong ? shrinkJournal(journal, room, host.countText) : journal;
}

/** What the last cut left that nothing now continues: another engine's summary, or a full journal. */
function orphanOf({ stages, sinceCut }: Window, { scope }: Allocation): StoredDigest | undefined {
  const { digests, journal } = sinceCut.checkpoint;
  const summary = digests.find(
    ({ stage, summarizes }) => summarizes && !stages.some(({ id }) => id === stage),
  );
  if (journal?.scope !== "all" || scope === "all") return summary;
  const text = [summary?.text ?? [], renderJournal(journal).parts].flat().join("\n");
  return { stage: "", text, summarizes: true };
}

/** JSON would turn one into `{}`, and the stage would lose its state unawares. */
function holdsSetOrMap(value: unknown): boolean {
  if (!isObject(value) || "toJSON" in value) return false;
  if (Array.isArray(value)) return value.some(holdsSetOrMap);
  return value instanceof Set || value instanceof Map || Object.values(value).some(holdsSetOrMap);
}

/** Writes the summaries, then the journal, then the other digests. Each may use room that those before it left. */
export async function writeHead(
  window: Window,
  allocation: Allocation,
  plan: Plan,
  { customInstructions: instructions, abortSignal: signal }: CompactParams,
): Promise<Pick<Checkpoint, "digests" | "journal">> {
  const { host, hooks, stages, cutBudget: budget, messages } = window;
  const { countText, transcript } = host;
  const kept = [...plan.carried, ...plan.tail].map((message) =>
    shorten(message, limitOf(message, plan.limits), host),
  );
  const firstKeptSeq = transcript.seqOf(plan.tail[0]!) ?? 0;
  const written = new Map<Stage, StoredDigest>();
  let orphan = orphanOf(window, allocation);

  async function writeDigest(stage: Stage, room: number, journal: string): Promise<number> {
    const previous = window.digestOf(stage);
    const inherited = stage.summarizes && orphan ? { text: orphan.text, details: orphan.state } : undefined;
    const fresh = await hooks.wait(stage, "onCut", async (context) => {
      // Copies, since a stage in plain JavaScript may well sort or empty its lists.
      const cutContext = { ...context, kept: [...kept], firstKeptSeq, journal, instructions, inherited };
      const given = await stage.onCut!([...plan.evicted], previous, room, cutContext);
      const digest = typeof given === "string" ? { text: given } : given;
      if (digest !== undefined && typeof digest?.text !== "string")
        throw new Error("expected a string, or { text, state }");
      const copy = digest && (JSON.parse(JSON.stringify(digest)) as typeof digest);
      if (holdsSetOrMap(digest?.state))
        throw new Error("its state holds a Set or a Map, which JSON cannot. Use an array");
      return copy;
    });
    if (fresh && inherited) orphan = undefined;
    const digest = fresh ?? previous;
    if (!digest) return 0;
    const text = clipText(digest.text, room, countText);
    written.set(stage, { stage: stage.id, text, state: digest.state, summarizes: stage.summarizes });
    return countText(text);
  }

  const reservations = [...allocation.digests];
  const shares = fairShares([...allocation.digests.values()], allocation.digestTokens);
  const summaries = reservations.filter(([stage]) => stage.summarizes);
  const others = reservations.filter(([stage]) => !stage.summarizes);
  const summaryRoom = sum(reservations.keys(), (index) =>
    reservations[index]![0].summarizes ? shares[index]! : 0,
  );
  const unused = await distribute(summaries, summaryRoom, (stage, room) => writeDigest(stage, room, ""));

  const { scope, journalTokens, injects } = allocation;
  const most = scope === "all" ? Infinity : injects.size > 0 ? 0 : journalTokens * MAX_BORROWED_FACTOR;
  const borrowed = Math.min(most, Math.max(0, unused - FRAMING_TOKENS));
  const options = {
    scope,
    budget: journalTokens + borrowed,
    countText,
    grows: journalGrows(window, allocation),
    maxOverrun:
      journalTokens >= budget * SPARE.leastRoom ? Math.min(window.limit * SPARE.share, SPARE.tokens) : 0,
    // Only a tool can open an entry by its id.
    seqOf:
      scope === "all" && stages.some(({ tools }) => tools?.length)
        ? (message: Message) => transcript.seqOf(message)
        : undefined,
    listsIdentifiers: summaries.length > 0,
    focus: instructions,
    signal,
  };
  const { checkpoint, summary } = window.sinceCut;
  const before = await loadJournal(checkpoint.journal, [summary ?? [], messages].flat(), transcript, options);
  const journal = await extendJournal(before, messages, plan, options);
  const text = renderJournal(journal).parts.join("\n");

  const spare = options.grows ? Math.max(0, options.budget - countText(text)) : 0;
  await distribute(
    others.map(([stage, reservation]) => [stage, reservation + spare]),
    allocation.digestTokens - summaryRoom + unused - borrowed + spare,
    (stage, room) => writeDigest(stage, room, text),
  );

  const maxTokens = Math.floor(budget * ORPHAN_SHARE);
  if (orphan && countText(orphan.text) > maxTokens) {
    const shorter = extractiveSummary({ messages: [], previousSummary: orphan.text, maxTokens, countText });
    orphan = { stage: "", text: shorter, summarizes: true };
  }
  return { journal, digests: [orphan ?? [], ...stages.map((stage) => written.get(stage) ?? [])].flat() };
}
