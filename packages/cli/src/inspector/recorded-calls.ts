import { setImmediate } from "node:timers/promises";
import { type ContextStore, type LogEntry, type Prompt, readCalls, type RecordedCall } from "@ctxengine/core";
import type { ModelCall } from "../measure/calls.js";

const CALLS_AT_ONCE = 100;

/** Yields to the event loop now and then, since the proxy calls this while it serves requests. */
export async function readRecord(
  store: ContextStore,
  id: string,
  entries: readonly LogEntry[],
): Promise<RecordedCall[]> {
  const calls: RecordedCall[] = [];
  for await (const call of readCalls(store, id, entries))
    if (calls.push(call) % CALLS_AT_ONCE === 0) await setImmediate();
  return calls;
}

/** Finds each recorded call's position in the history, and the branches that had been abandoned by then. */
export function* recordedCalls(
  records: readonly RecordedCall[],
  entries: readonly LogEntry[],
): Generator<ModelCall> {
  const ids = new Map(entries.map((entry) => [entry.seq, entry.id]));
  const messageSeqs: number[] = [];
  let abandoned: Set<number> | undefined;
  let next = 0;
  for (const [index, record] of records.entries()) {
    const { systemPrompt, messages, tokens, engine, report, head, firstKeptSeq = 0 } = record;
    let branch: Extract<LogEntry, { type: "branch" }> | undefined;
    for (let entry; (entry = entries[next]) && entry.seq <= head; next++) {
      if (entry.type === "message") messageSeqs.push(entry.seq);
      if (entry.type === "branch") branch = entry;
    }
    if (branch) {
      const isAbandoned = new Uint8Array(head + 1);
      for (const [first, last] of branch.abandoned) isAbandoned.fill(1, first, last + 1);
      abandoned = new Set([...messageSeqs.keys()].filter((message) => isAbandoned[messageSeqs[message]!]));
    }
    const isFollowedByToolStep = records[index + 1]?.step === record.step + 1;
    yield {
      prompt: { systemPrompt, messages, tokens, engine, report } as Prompt,
      historyLength: messageSeqs.length,
      firstKeptId: ids.get(firstKeptSeq),
      abandoned,
      record,
      hasNoReply: record.outcome !== "answered" || isFollowedByToolStep,
    };
  }
}
