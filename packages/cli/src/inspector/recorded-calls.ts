import { setImmediate } from "node:timers/promises";
import { type ContextStore, type LogEntry, type Prompt, readCalls, type RecordedCall } from "@ctxengine/core";
import type { TokenCounter } from "@ctxengine/plugin-sdk";
import { type ModelCall, reusedTokens } from "../measure/calls.js";

const CALLS_AT_ONCE = 100;

/** Follows a log forwards: how many messages had been said, and which of them lay on a branch that was left. */
class LogPosition {
  length = 0;
  /** Of the messages on the current branch. */
  tokens = 0;
  private next = 0;
  private readonly messages: Extract<LogEntry, { type: "message" }>[] = [];
  private isAbandoned = new Uint8Array();

  constructor(
    private readonly entries: readonly LogEntry[],
    private readonly counter: TokenCounter,
  ) {}

  moveTo(head: number): Pick<ModelCall, "abandonedIds" | "restoredIds"> {
    let ranges: Extract<LogEntry, { type: "branch" }>["abandoned"] | undefined;
    for (let entry; (entry = this.entries[this.next]) && entry.seq <= head; this.next++) {
      if (entry.type === "branch") ranges = entry.abandoned;
      if (entry.type !== "message") continue;
      this.length = this.messages.push(entry);
      this.tokens += this.counter.countMessage(entry.message);
    }
    if (!ranges) return {};

    const isAbandoned = new Uint8Array(head + 1);
    for (const [first, last] of ranges) isAbandoned.fill(1, first, last + 1);
    const [abandonedIds, restoredIds]: [string[], string[]] = [[], []];
    for (const { id, seq, message } of this.messages) {
      const change = isAbandoned[seq]! - (this.isAbandoned[seq] ?? 0);
      if (change === 0) continue;
      (change > 0 ? abandonedIds : restoredIds).push(id);
      this.tokens -= change * this.counter.countMessage(message);
    }
    this.isAbandoned = isAbandoned;
    return { abandonedIds, restoredIds };
  }
}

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

/** Gives each recorded call its place in the conversation. */
export function* placedCalls(
  calls: readonly RecordedCall[],
  entries: readonly LogEntry[],
  counter: TokenCounter,
): Generator<{ call: ModelCall; recorded: RecordedCall }> {
  const position = new LogPosition(entries, counter);
  const ids = new Map(entries.map((entry) => [entry.seq, entry.id]));
  let before: { prompt: Prompt; recorded: RecordedCall } | undefined;
  for (const [place, recorded] of calls.entries()) {
    const isFollowedByStep = calls[place + 1]?.step === recorded.step + 1;
    const { systemPrompt, messages, tokens, engine, tools, report, head, firstKeptSeq = 0 } = recorded;
    const prompt = { systemPrompt, messages, tokens, engine, report } as Prompt;
    const branches = position.moveTo(head);
    let reused = 0;
    if (before?.recorded.tools === tools) {
      const extendsIt =
        before.prompt.systemPrompt === systemPrompt &&
        before.prompt.messages.every((message, index) => message === messages[index]);
      reused = extendsIt ? before.prompt.tokens : reusedTokens(before.prompt, prompt, counter);
    }
    const call = {
      prompt,
      historyLength: position.length,
      rawTokens: report.breakdown.system + report.breakdown.tools + position.tokens,
      reusedTokens: reused,
      firstKeptId: ids.get(firstKeptSeq),
      ...branches,
      hasNoReply: recorded.outcome !== "answered" || isFollowedByStep,
    };
    yield { call, recorded };
    before = { prompt, recorded };
  }
}
