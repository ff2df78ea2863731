import type { CompactParams, CompactResult } from "../contract/engine.js";
import type { AgentMessage } from "../contract/messages.js";
import { clipText } from "../helpers/clip.js";
import { textOf } from "../helpers/content.js";
import { mapPaced } from "../helpers/pacing.js";
import type { Carried } from "../summarize/carried.js";
import { carriedFromLog, carryOver } from "../summarize/carry.js";
import { extractiveSummary } from "../summarize/extractive.js";
import { type Replacement, type StoredDigest, type StoredNote, writeCheckpoint } from "./checkpoint.js";
import { readTurn } from "./notes.js";
import { type Plan, planCut } from "./plan.js";
import { type Rooms, roomsOf, shareOut } from "./rooms.js";
import { limitOf, shorten } from "./shorten.js";
import type { Stage } from "./stage.js";
import type { Window } from "./window.js";

/** A forced cut keeps at most this share of the messages, however few they are. */
const FORCED_SHARE = { budget: 1 / 2, threshold: 1 / 3 };
/** A summary that no stage goes on with keeps at most this share of the budget. */
const ORPHAN_SHARE = 0.2;
/** How many times their own room the user's words may borrow from a summary that says little. */
const MOST_BORROWED = 2;

function skipped(reason: string): CompactResult {
  return { ok: true, compacted: false, reason };
}

async function writeDigests(
  window: Window,
  rooms: Rooms,
  plan: Plan,
  instructions: string | undefined,
): Promise<{ digests: StoredDigest[]; unusedTokens: number }> {
  const { host, hooks, stages, budget } = window;
  const { countText } = host;
  const before = window.sinceCut.checkpoint.digests;
  let orphan = before.find(({ stage, summarizes }) => summarizes && !stages.some(({ id }) => id === stage));
  const kept = [...plan.carried, ...plan.tail].map((message) =>
    shorten(message, limitOf(message, plan.limits), host),
  );
  const firstKeptSeq = host.transcript.seqOf(plan.tail[0]!) ?? 0;

  const written = new Map<Stage, StoredDigest>();
  const unusedTokens = await shareOut(rooms.digests, rooms.digestTokens, async (stage, room) => {
    const previous = window.digestOf(stage);
    const inherited = stage.summarizes && orphan ? { text: orphan.text, details: orphan.state } : undefined;
    const fresh = await hooks.wait(stage, "onCut", async (context) => {
      // Copies, since a stage in plain JavaScript may well sort or empty its lists.
      const given = await stage.onCut!([...plan.evicted], previous, room, {
        ...context,
        kept: [...kept],
        firstKeptSeq,
        instructions,
        inherited,
      });
      const digest = typeof given === "string" ? { text: given } : given;
      if (digest !== undefined && typeof digest?.text !== "string")
        throw new TypeError("expected a string, or { text, state }");
      return digest && (JSON.parse(JSON.stringify(digest)) as typeof digest);
    });
    if (fresh && inherited) orphan = undefined;
    const digest = fresh ?? previous;
    if (!digest) return 0;
    const text = clipText(digest.text, room, countText);
    written.set(stage, { stage: stage.id, text, state: digest.state, summarizes: stage.summarizes });
    return countText(text);
  });

  const maxTokens = Math.floor(budget * ORPHAN_SHARE);
  if (orphan && countText(orphan.text) > maxTokens) {
    const text = extractiveSummary({ messages: [], previousSummary: orphan.text, maxTokens, countText });
    orphan = { stage: "", text, summarizes: true };
  }
  return { digests: [orphan ?? [], ...stages.map((stage) => written.get(stage) ?? [])].flat(), unusedTokens };
}

async function carry(
  window: Window,
  rooms: Rooms,
  plan: Plan,
  unusedTokens: number,
  signal?: AbortSignal,
): Promise<Carried[]> {
  const { host, stages } = window;
  const withFound = stages.some((stage) => stage.summarizes);
  const mayBorrow = withFound && rooms.injects.size === 0;
  const room = rooms.requests + (mayBorrow ? Math.min(unusedTokens, rooms.requests * MOST_BORROWED) : 0);
  const { checkpoint, summary } = window.sinceCut;
  const active = [summary ?? [], window.messages].flat();
  const earlier = checkpoint.carried ?? (await carriedFromLog(host, active, { room, withFound, signal }));
  const seqOf = (message: AgentMessage): number => host.transcript.seqOf(message) ?? 0;
  return carryOver(earlier, plan, { room, withFound, counter: host, seqOf });
}

/** Plans one cut, and has each stage and the user's words take their part of the head. */
export async function compact(window: Window, params: CompactParams): Promise<CompactResult> {
  const { host, budget, messages, memo } = window;
  const { force, compactionTarget = "threshold", abortSignal: signal } = params;
  signal?.throwIfAborted();
  // An imported history is not counted yet.
  await mapPaced(messages, (message) => host.countMessage(message));
  const rooms = roomsOf(window);
  const { message: request, fixed } = readTurn(window);
  const fixedTokens = window.count(fixed ?? []);
  const extraTokens = Math.max(memo.unseenTokens, fixedTokens);
  const { reason = force ? "It was asked for." : "The prompt had reached its limit." } = memo;
  Object.assign(memo, { unseenTokens: 0, reason: undefined });
  const tokensBefore = window.count(window.head) + window.countShown(messages);
  const mark = compactionTarget === "budget" ? budget : budget - rooms.headroom;
  if (!force && tokensBefore + extraTokens <= mark) return skipped("The window has room.");
  const forcedShare = force ? FORCED_SHARE[compactionTarget] : undefined;
  const plan = planCut(window, rooms, messages, { extraTokens, fixedTokens, forcedShare });
  if (!plan) return skipped("Too little is old enough to cut.");

  const { digests, unusedTokens } =
    plan.evicted.length > 0
      ? await writeDigests(window, rooms, plan, params.customInstructions)
      : { digests: window.sinceCut.checkpoint.digests, unusedTokens: 0 };
  const requestSeq = request && host.transcript.seqOf(request);
  const notes = fixed?.map((note) => ({ text: textOf(note), synthetic: note.synthetic }) as StoredNote);
  const limits = [...plan.limits];
  const replacements = limits.filter((entry): entry is Replacement => typeof entry[1] !== "number");
  const { summary, details } = writeCheckpoint({
    digests,
    carried: await carry(window, rooms, plan, unusedTokens, signal),
    limits: limits.filter((entry): entry is [string, number] => typeof entry[1] === "number"),
    replacements: replacements.length > 0 ? replacements : undefined,
    notesFrom: host.transcript.seqOf(messages.at(-1)!),
    turn: requestSeq && notes ? { requestSeq, notes } : undefined,
  });
  const tokensAfter = plan.tokens + host.countMessage({ role: "compactionSummary", summary });
  if (force && tokensAfter >= tokensBefore) return skipped("A cut would free nothing.");
  signal?.throwIfAborted();
  const result = { summary, details, tokensBefore, tokensAfter, firstKeptEntryId: plan.tail[0]?.id };
  return { ok: true, compacted: true, reason, result };
}
