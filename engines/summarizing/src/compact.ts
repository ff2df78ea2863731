import {
  type AgentMessage,
  clipText,
  type CompactParams,
  type CompactResult,
  type Cut,
  type HostServices,
  isUserRequest,
  textOf,
} from "@ctxengine/plugin-sdk";
import { candidatesOf, chooseCarried } from "./carry.js";
import { type Settings, type Sizes, sizesFor } from "./config.js";
import { inheritState } from "./inherit.js";
import { groupForMerging, mapBounded, mergerOf } from "./layers.js";
import { planCut, total } from "./plan.js";
import { carriedTokens, renderState } from "./render.js";
import { type Carried, type Merger, saveParts, stateWith, type Summary } from "./state.js";
import { Summarizer } from "./summarizer.js";

/** A request this short, such as "yes, go on", means nothing without the one before it. */
const TERSE_TOKENS = 5;
const REQUEST_SHARE = 0.25;
/** How many times its own room the carried text may borrow from the summaries. */
const MOST_BORROWED = 2;

interface Job {
  host: HostServices;
  sizes: Sizes;
  summarizer: Summarizer;
  concurrency: number;
  signal: AbortSignal | undefined;
}

function skipped(reason: string): CompactResult {
  return { ok: true, compacted: false, reason };
}

/** The host keeps the latest request. Where all that stay are terse, the last full one is carried too. */
function openRequest(cut: Cut<AgentMessage>, earlier: Carried[], { host, sizes }: Job): Carried[] {
  const countText = (text: string): number => host.countText(text);
  const isFull = (message: AgentMessage): boolean =>
    isUserRequest(message) && countText(textOf(message)) > TERSE_TOKENS;
  if (cut.tail.some(isFull) || cut.carried.some((message) => !message.pinned && isFull(message))) return [];
  const request = cut.evicted.findLast(isFull);
  if (!request) return earlier.filter(({ kind }) => kind === "request");
  const text = clipText(textOf(request), sizes.carryTokens * REQUEST_SHARE, countText);
  return text ? [{ kind: "request", text, at: [host.transcript.seqOf(request) ?? 0, 0] }] : [];
}

/** Summarizes what leaves, span by span. Each summary covers the log from where the one before it ends. */
async function summarizeEvicted(
  cut: Cut<AgentMessage>,
  coveredTo: number,
  job: Job,
): Promise<{ summaries: Summary[]; candidates: Carried[] }> {
  const seqOf = (message: AgentMessage | undefined): number =>
    (message && job.host.transcript.seqOf(message)) ?? 0;
  const spans = await mapBounded(job.summarizer.spansOf(cut.evicted), job, async (span) => ({
    start: seqOf(span.messages[0]),
    candidates: span.messages.flatMap((message, index) =>
      candidatesOf(message, seqOf(message), span.messages[index + 1]),
    ),
    text: await job.summarizer.summarize(span),
  }));
  const summaries = spans.map(({ start, text }, index) => {
    const to = (spans[index + 1]?.start ?? seqOf(cut.tail[0])) - 1;
    // A message that was carried over the last cut lies in a range that is covered already.
    return { from: index === 0 && coveredTo < to ? coveredTo + 1 : start, to, level: 0, text };
  });
  return { summaries, candidates: spans.flatMap((span) => span.candidates) };
}

async function mergeUpward(given: Summary[], job: Job): Promise<{ summaries: Summary[]; mergers: Merger[] }> {
  const mergers: Merger[] = [];
  let summaries = given;
  while (summaries.length > job.sizes.slots) {
    summaries = await mapBounded(groupForMerging(summaries, job.sizes), job, async (parts) => {
      if (parts.length === 1) return parts[0]!;
      const merger = mergerOf(parts, await job.summarizer.merge(parts.map(({ text }) => text)));
      mergers.push(merger);
      return merger.whole;
    });
  }
  return { summaries, mergers };
}

/** The less the summaries say, the more is carried word for word. */
function roomToCarry(summaries: Summary[], { host, sizes }: Job): number {
  const used = summaries.reduce((sum, { text }) => sum + host.countText(text), 0);
  const unused = Math.max(0, sizes.slots * sizes.summaryTokens - used);
  return sizes.carryTokens + Math.min(unused, sizes.carryTokens * MOST_BORROWED);
}

export async function compact(
  params: CompactParams,
  settings: Settings,
  host: HostServices,
): Promise<CompactResult> {
  const { messages = [], force, compactionTarget, abortSignal: signal } = params;
  signal?.throwIfAborted();
  const tokensBefore = total(messages, host);
  const budget = params.tokenBudget ?? tokensBefore;
  const mark = compactionTarget === "budget" ? budget : budget * settings.triggerShare;
  if (!force && tokensBefore <= mark) return skipped("The conversation has room.");
  const cut = planCut(messages, { budget, force, compactionTarget }, settings, host);
  if (!cut) return skipped("Too little is old enough to summarize.");

  const sizes = sizesFor(budget, settings);
  const summarizer = new Summarizer(params, settings, sizes, host);
  const job = { host, sizes, summarizer, concurrency: settings.concurrency, signal };
  const choose = (candidates: Carried[], summaries: Summary[] = []): Carried[] =>
    chooseCarried(candidates, roomToCarry(summaries, job), (item) => carriedTokens(item, host));

  const before = await inheritState(messages, choose, host, signal);
  const kept = before.summaries.map((old) => ({ ...old, text: summarizer.fit(old.text) }));
  const fresh = await summarizeEvicted(cut, Math.max(0, ...kept.map(({ to }) => to)), job);
  const { summaries, mergers } = await mergeUpward([...kept, ...fresh.summaries], job);
  const lasting = before.carried.filter(({ kind }) => kind !== "request");
  const carried = choose(
    [...lasting, ...fresh.candidates, ...openRequest(cut, before.carried, job)],
    summaries,
  );

  const details = stateWith(summaries, carried);
  const summary = renderState(details);
  const tokensAfter = cut.tokens + host.countMessage({ role: "compactionSummary", summary });
  if (tokensAfter >= tokensBefore) return skipped("A summary would be no shorter than its messages.");
  signal?.throwIfAborted();
  await saveParts(host.storage, mergers);
  const result = { summary, details, tokensBefore, tokensAfter, firstKeptEntryId: cut.tail[0]?.id };
  return { ok: true, compacted: true, result };
}
