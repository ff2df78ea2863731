import {
  type AgentMessage,
  type CutContext,
  type Digest,
  sliceUp,
  type Stage,
  Summarizer,
} from "@ctxengine/plugin-sdk";
import { claimFor, type Settings, type Sizes, sizesFor } from "./config.js";
import { groupForMerging, mergeOf } from "./merging.js";
import { type Merge, renderSummary, saveParts, stateWith, summariesIn, type Summary } from "./state.js";
import { lastBudget, tools } from "./tools.js";

/** The budget moves a little with the system prompt, which is no reason to rewrite a summary. */
const BUDGET_DRIFT = 1.2;
/** The text of a summary with no model. It has a label, so that `expand_summary` can open what the journal covers. */
const IN_JOURNAL = "See the journal above.";

/** Summarizes what leaves, span by span. Each summary covers the log from where the one before it ends. */
async function summarizeEvicted(
  evicted: readonly AgentMessage[],
  coveredTo: number,
  summarizer: Summarizer,
  sizes: Sizes,
  { host, budget, firstKeptSeq }: CutContext,
): Promise<Summary[]> {
  const slicing = { sliceTokens: sizes.inputTokens, budget };
  const spans: Awaited<ReturnType<typeof sliceUp>>[] = [];
  for (const slice of await sliceUp(evicted, slicing, host)) {
    // The slices of one long message make one summary.
    if (spans.at(-1)?.at(-1)?.indexes.at(-1) === slice.indexes[0]) spans.at(-1)!.push(slice);
    else spans.push([slice]);
  }
  const starts = spans.map((span) => host.transcript.seqOf(evicted[span[0]!.indexes[0]!]!) ?? 0);
  return Promise.all(
    spans.map(async (span, index) => {
      const to = (starts[index + 1] ?? firstKeptSeq) - 1;
      // A message that was carried over the last cut lies in a range that is covered already.
      const from = index === 0 && coveredTo < to ? coveredTo + 1 : starts[index]!;
      return { from, to, level: 0, text: await summarizer.summarize(span, evicted) };
    }),
  );
}

async function mergeUpward(
  summaries: Summary[],
  summarizer: Summarizer,
  sizes: Sizes,
  merges: Merge[],
): Promise<Summary[]> {
  if (summaries.length <= sizes.maxSummaries) return summaries;
  const merged = groupForMerging(summaries, sizes).map(async (parts) => {
    if (parts.length === 1) return parts[0]!;
    const merge = mergeOf(parts, await summarizer.merge(parts.map(({ text }) => text)));
    merges.push(merge);
    return merge.whole;
  });
  return mergeUpward(await Promise.all(merged), summarizer, sizes, merges);
}

/** Another engine's summary becomes the oldest layer. */
function inheritedBy({ inherited, host }: CutContext, evicted: readonly AgentMessage[]): Summary[] {
  if (!inherited) return [];
  const to = Math.max(1, (host.transcript.seqOf(evicted[0]!) ?? 0) - 1);
  return summariesIn(inherited.details) ?? [{ from: 1, to, level: 1, text: inherited.text }];
}

export function createStage(settings: Settings): Stage {
  return {
    id: "summarizing",
    summarizes: true,
    background: true,
    // Each call of the model has its own limit.
    timeoutMs: Infinity,
    tools,

    reserve(budget, { host, llm }) {
      lastBudget(host).tokens = budget;
      const claim = claimFor(budget, settings);
      // With no model the journal is the summary, and takes the room that this stage leaves.
      return llm ? claim : { ...claim, journal: Math.max(1, claim.requests!) };
    },

    async onCut(evicted, previous, room, context): Promise<Digest> {
      const { host, budget, llm, signal, instructions } = context;
      const sizes = sizesFor(budget, room, settings);
      const summarizer = new Summarizer({
        ...settings,
        llm,
        counter: host,
        maxTokens: sizes.summaryTokens,
        sliceTokens: sizes.inputTokens,
        focus: instructions,
        signal,
        onDegraded: (reason) => host.reportDegraded(reason),
      });
      const fit = (summaries: Summary[], drift: number): Summary[] =>
        summaries.map((old) =>
          host.countText(old.text) <= sizes.summaryTokens * drift
            ? old
            : { ...old, text: summarizer.shrink(old.text) },
        );
      const render = (summaries: Summary[]): string => summaries.map(renderSummary).join("\n\n");

      const kept = fit(
        [...inheritedBy(context, evicted), ...(summariesIn(previous?.state) ?? [])],
        BUDGET_DRIFT,
      );
      const coveredTo = Math.max(0, ...kept.map(({ to }) => to));
      if (!llm) {
        const rest = { from: coveredTo + 1, to: context.firstKeptSeq - 1, level: 0, text: IN_JOURNAL };
        return { text: render([...kept, rest]), state: stateWith(kept) };
      }
      const fresh = await summarizeEvicted(evicted, coveredTo, summarizer, sizes, context);
      const merges: Merge[] = [];
      const merged = await mergeUpward([...kept, ...fresh], summarizer, sizes, merges);
      const summaries = host.countText(render(merged)) > room ? fit(merged, 1) : merged;
      signal.throwIfAborted();
      await saveParts(host.storage, merges);
      return { text: render(summaries), state: stateWith(summaries) };
    },
  };
}
