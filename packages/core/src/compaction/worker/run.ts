import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import { type AgentMessage, sliceUp } from "@ctxengine/plugin-sdk";
import { mapPaced, reasonOf, type Slice } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../../errors.js";
import { sizeOf } from "../../frozen.js";
import { createCounter } from "../../tokens/counter.js";
import { lengths, spellings } from "../../tokens/o200k/spellings.js";

export interface PlanningParams {
  messages: readonly AgentMessage[];
  /** The most text for one call of the summarizer. */
  sliceTokens: number;
  /** Of a tool result, at most four times this is read. Default: all of it. */
  budget?: number;
  signal?: AbortSignal;
}

export interface Planning {
  slices: Slice[];
  /** Why the calling thread did the work, if it had to. */
  fallbackReason?: string;
}

const MIN_SLICE_TOKENS = 8;
const BATCH_BYTES = 200_000;

/** Copying a long transcript at once would stall this thread too, and a post for each message is slow. */
async function postInBatches(worker: Worker, messages: readonly AgentMessage[]): Promise<void> {
  let [start, bytes] = [0, 0];
  await mapPaced(messages, (message, index) => {
    bytes += sizeOf(message);
    if (bytes < BATCH_BYTES && index < messages.length - 1) return;
    worker.postMessage(messages.slice(start, index + 1));
    [start, bytes] = [index + 1, 0];
  });
}

async function sliceInWorker(
  messages: readonly AgentMessage[],
  slicing: Parameters<typeof sliceUp>[1],
  signal: AbortSignal | undefined,
): Promise<Slice[]> {
  const [{ Worker }, { script }] = await Promise.all([import("node:worker_threads"), import("./script.js")]);
  const workerData = { slicing, length: messages.length, lengths, spellings };
  const worker = new Worker(script, { eval: true, workerData, execArgv: [] });
  try {
    const [[slices]] = await Promise.all([
      once(worker, "message", { signal }),
      postInBatches(worker, messages),
    ]);
    return slices as Slice[];
  } finally {
    void worker.terminate();
  }
}

/** Slices a transcript for summaries that can be written in parallel: in a worker thread, or else in this one. */
export async function runCompactionPlanningWorker(params: PlanningParams): Promise<Planning> {
  const { messages, sliceTokens, budget = Infinity, signal } = params;
  if (!Array.isArray(messages as unknown) || !(sliceTokens >= MIN_SLICE_TOKENS)) {
    const expected = `expected messages, and sliceTokens of ${MIN_SLICE_TOKENS} or more`;
    throw new ContextError("CONFIG_INVALID", `runCompactionPlanningWorker: ${expected}.`);
  }
  signal?.throwIfAborted();
  if (messages.length === 0) return { slices: [] };
  const slicing = { sliceTokens, budget };
  try {
    return { slices: await sliceInWorker(messages, slicing, signal) };
  } catch (error) {
    signal?.throwIfAborted();
    return { slices: await sliceUp(messages, slicing, createCounter()), fallbackReason: reasonOf(error) };
  }
}
