import { setImmediate } from "node:timers/promises";
import {
  createContextHost,
  type CompactionRecord,
  type ContextHost,
  type LogEntry,
  type Prompt,
  type Session,
} from "@ctxengine/core";
import type { Llm, TokenCounter, TranscriptRewriteRequest } from "@ctxengine/plugin-sdk";
import { toAgentMessage } from "@ctxengine/plugin-sdk/internal";
import { engineIdOf, type LoadedEngine } from "../host/load-engine.js";
import { requireEnabled, type Setup } from "../host/setup.js";
import { fixedTokens, reusedTokens, type ModelCall } from "../measure/calls.js";
import { withEdits, type HistoryEdits } from "./logged-edits.js";

type Entry<Type> = Extract<LogEntry, { type: Type }>;

export interface ReenactOptions {
  engine: LoadedEngine;
  setup: Setup;
  budget?: number;
  systemPrompt?: string;
  llm?: Llm;
  counter: TokenCounter;
  /** A client may have sent a conversation whole. The replies that it came with were no calls of this session. */
  mayBeResumed: boolean;
}

/**
 * Does again, in memory, what a stored log records, and assembles a prompt before each reply and at the
 * end. Compactions and rewrites are the log's own: the engine makes none.
 */
export async function* reenact(
  entries: readonly LogEntry[],
  options: ReenactOptions,
): AsyncGenerator<ModelCall> {
  const stage = new Stage(options);
  const engine = withEdits(options.engine, stage.edits);
  const plugins = options.setup.plugins.filter(({ id }) => id !== engine.id);
  const logger = { info() {}, warn() {}, error() {} };
  const host = createContextHost({
    ...options.setup,
    engine,
    plugins,
    llm: options.llm,
    tokenBudget: options.budget,
    logger,
  });
  try {
    requireEnabled(host, engine);
    const session = await host.session("inspected");
    const assemble = (): Promise<Prompt> => session.assemble({ systemPrompt: options.systemPrompt });
    let isCalled = false;
    for (const [index, entry] of entries.entries()) {
      if (entry.type === "compaction" && !isCalled && leadsToReply(entries, index)) {
        const prompt = await promptBeforeCompaction(host, session, assemble);
        if (prompt) yield stage.call(prompt);
        isCalled = prompt !== undefined;
      } else if (isReply(entry) && !(options.mayBeResumed && isInBatch(entries, index))) {
        if (!isCalled) yield stage.call(await assemble());
        isCalled = false;
        await session.idle();
      }
      if (entry.type === "turn") stage.rewrites = rewritesAfter(entries, index);
      await stage.perform(entry, session);
      await session.idle();
      await setImmediate();
    }
    yield stage.call(await assemble());
  } finally {
    await host.dispose();
  }
}

function isReply(entry: LogEntry | undefined): boolean {
  return entry?.type === "message" && entry.message.role === "assistant";
}

/** The entries of one write have one timestamp. */
function isInBatch(entries: readonly LogEntry[], index: number): boolean {
  return [index - 1, index + 1].every((other) => entries[other]?.timestamp === entries[index]!.timestamp);
}

function leadsToReply(entries: readonly LogEntry[], index: number): boolean {
  while (entries[index]?.type === "compaction") index++;
  return isReply(entries[index]);
}

/**
 * A compaction just before a reply either made room for its prompt, or ran while the model answered.
 * The log does not say which, but the engine does: this is the prompt if it asks to compact only afterwards.
 */
async function promptBeforeCompaction(
  host: ContextHost,
  session: Session,
  assemble: () => Promise<Prompt>,
): Promise<Prompt | undefined> {
  let asksAfterwards = false;
  const listeners = [
    host.on("prompt", () => (asksAfterwards = false)),
    host.on("compaction-start", () => (asksAfterwards = true)),
  ];
  const prompt = await assemble();
  await session.idle();
  for (const stop of listeners) stop();
  return asksAfterwards ? prompt : undefined;
}

/** An engine rewrites during the maintenance that follows a turn. */
function rewritesAfter(entries: readonly LogEntry[], turnIndex: number): TranscriptRewriteRequest[] {
  const rewrites: TranscriptRewriteRequest[] = [];
  for (let index = turnIndex + 1; index < entries.length; index++) {
    const entry = entries[index]!;
    if (entry.type === "turn") break;
    if (entry.type !== "rewrite") continue;
    const replacements = entry.replacements.map(({ entryId, message }) => ({
      entryId,
      message: toAgentMessage(message, entry.timestamp),
    }));
    rewrites.push({ replacements });
  }
  return rewrites;
}

class Stage {
  rewrites: TranscriptRewriteRequest[] = [];
  private compaction: Entry<"compaction"> | undefined;
  /** The current branch. */
  private messages: Entry<"message">[] = [];
  private compactions: Entry<"compaction">[] = [];
  /** Since the last call, as the log has them. */
  private applied: CompactionRecord[] = [];
  private historyLength = 0;
  private historyTokens = 0;
  private abandonedIds: string[] = [];
  private before: Prompt | undefined;

  constructor(private readonly options: ReenactOptions) {}

  readonly edits: HistoryEdits = {
    compact: async () => {
      if (!this.compaction) return { ok: true, compacted: false, reason: "the log has none here" };
      const { summary, details, firstKeptEntryId, tokensBefore, tokensAfter } = this.compaction;
      this.compaction = undefined;
      return {
        ok: true,
        compacted: true,
        result: { summary, details, firstKeptEntryId, tokensBefore, tokensAfter },
      };
    },
    maintain: async ({ runtimeContext }) => {
      const rewrites = this.rewrites.splice(0);
      for (const request of rewrites) await runtimeContext?.rewriteTranscriptEntries?.(request);
      return { changed: rewrites.length > 0, bytesFreed: 0, rewrittenEntries: rewrites.length };
    },
  };

  call(assembled: Prompt): ModelCall {
    const { systemPrompt, counter } = this.options;
    const engine = assembled.report.fallbacks.length > 0 ? assembled.engine : engineIdOf(this.options.engine);
    const prompt = {
      ...assembled,
      engine,
      report: { ...assembled.report, compactions: this.applied.splice(0) },
    };
    const call = {
      prompt,
      historyLength: this.historyLength,
      rawTokens: fixedTokens(systemPrompt, prompt, counter) + this.historyTokens,
      reusedTokens: reusedTokens(this.before, prompt, counter),
      firstKeptId: this.compactions.at(-1)?.firstKeptEntryId,
      abandonedIds: this.abandonedIds.splice(0),
    };
    this.before = prompt;
    return call;
  }

  async perform(entry: LogEntry, session: Session): Promise<unknown> {
    switch (entry.type) {
      case "message":
        this.messages.push(entry);
        this.historyLength += 1;
        this.historyTokens += this.options.counter.countMessage(entry.message);
        // A reply that answered a real prompt answers its reconstruction, and so keeps its thinking.
        return session.append(entry.message, { imported: entry.promptHash === undefined });
      case "turn":
        return session.endTurn({ failed: entry.status === "failed", isHeartbeat: entry.isHeartbeat });
      case "compaction":
        this.compaction = entry;
        this.compactions.push(entry);
        this.applied.push({ ...entry, trigger: "manual", status: "applied" });
        return session.compact();
      case "undo":
        this.compactions = this.compactions.filter(({ seq }) => seq !== entry.targetSeq);
        return session.undoCompaction();
      case "pin":
        return entry.pinned ? session.pin(entry.targetId) : session.unpin(entry.targetId);
      case "branch":
        return this.rewind(entry.toSeq, session);
      case "rewrite":
        return undefined;
    }
  }

  private rewind(toSeq: number, session: Session): Promise<void> {
    for (const { id, message } of this.messages.filter(({ seq }) => seq > toSeq)) {
      this.abandonedIds.push(id);
      this.historyTokens -= this.options.counter.countMessage(message);
    }
    this.messages = this.messages.filter(({ seq }) => seq <= toSeq);
    this.compactions = this.compactions.filter(({ seq }) => seq <= toSeq);
    return session.rewind(this.messages.at(-1)?.id ?? null);
  }
}
