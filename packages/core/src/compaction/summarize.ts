import { setImmediate } from "node:timers/promises";
import { summarizeWithModel, type AgentMessage, type Llm, type TokenCounter } from "@ctxengine/plugin-sdk";
import pLimit from "p-limit";
import { extractOf, summaryMessage, type Slice } from "./plan.js";

const DEFAULT_CONCURRENCY = 4;
/** After this many failures in a row, the rest of a compaction does not wait for the model. */
const MOST_FAILURES = 3;
/** The host's model gives up by itself, by `compactMs`. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

export interface SummaryJob {
  messages: readonly AgentMessage[];
  llm: Llm;
  counter: TokenCounter;
  sliceTokens: number;
  /** At most half of `sliceTokens`, so that any two summaries can be merged. */
  maxTokens: number;
  model?: string;
  concurrency?: number;
  focus?: string;
  signal?: AbortSignal;
  onDegraded(reason: string): void;
}

function groupsOf(summaries: readonly string[], { sliceTokens, counter }: SummaryJob): string[][] {
  const groups: string[][] = [];
  let room = 0;
  for (const summary of summaries) {
    const tokens = counter.countText(summary) + 2;
    if (tokens > room && groups.at(-1)?.length !== 1) {
      groups.push([]);
      room = sliceTokens;
    }
    groups.at(-1)!.push(summary);
    room -= tokens;
  }
  return groups;
}

/** Summarizes the slices side by side, and merges the results upward. An extract stands in for each failed call. */
export async function summarizeSlices(slices: readonly Slice[], job: SummaryJob): Promise<string> {
  const { llm, counter, maxTokens, model, focus, signal } = job;
  const limit = pLimit(job.concurrency ?? DEFAULT_CONCURRENCY);
  const countText = (text: string): number => counter.countText(text);
  let failures = 0;

  async function write(
    kind: "transcript" | "summaries",
    text: string,
    sources: AgentMessage[],
  ): Promise<string> {
    if (failures < MOST_FAILURES) {
      const request = { llm, kind, text, maxTokens, countText, model, signal };
      const answer = await summarizeWithModel({
        ...request,
        customInstructions: focus,
        timeoutMs: NO_TIMEOUT_MS,
      });
      failures = "summary" in answer ? 0 : failures + 1;
      if ("summary" in answer) return answer.summary;
      job.onDegraded(`An extractive summary was used, because ${answer.failure}.`);
    } else {
      // Thousands of extracts in a row would stall the event loop.
      await setImmediate(undefined, { signal });
    }
    return extractOf(sources, maxTokens, counter, focus);
  }

  let summaries = await limit.map(slices, ({ text, indexes }) =>
    write(
      "transcript",
      text,
      indexes.map((index) => job.messages[index]!),
    ),
  );
  while (summaries.length > 1) {
    summaries = await limit.map(groupsOf(summaries, job), async (group) => {
      const text = group.join("\n\n");
      return group.length === 1 ? text : write("summaries", text, [summaryMessage(text)]);
    });
  }
  return summaries[0] ?? "";
}
