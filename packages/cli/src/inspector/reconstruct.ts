import { setImmediate } from "node:timers/promises";
import {
  type CompactionRecord,
  type ContextHost,
  type LogEntry,
  type Prompt,
  type Session,
} from "@ctxengine/core";
import type { Llm, TranscriptRewriteRequest } from "@ctxengine/plugin-sdk";
import { toAgentMessage } from "@ctxengine/plugin-sdk/internal";
import { engineIdOf, type LoadedEngine } from "../host/load-engine.js";
import { loggerTo, openHost, type Setup } from "../host/setup.js";
import type { ModelCall } from "../measure/calls.js";
import { withEdits, type HistoryEdits } from "./logged-edits.js";

type Entry<Type> = Extract<LogEntry, { type: Type }>;

export interface ReconstructOptions {
  engine: LoadedEngine;
  setup: Setup;
  budget?: number;
  systemPrompt?: string;
  llm?: Llm;
  /** A proxy's client may have sent a whole conversation at once. The replies in it were not calls of this session. */
  mayBeResumed: boolean;
}

/**
 * Reconstructs the calls of a session that recorded none. It applies the log's entries to a session in memory, and
 * assembles a prompt before each reply and at the end. Compactions and rewrites are taken from the log: the engine
 * makes none.
 */
export async function* reconstructCalls(
  entries: readonly LogEntry[],
  options: ReconstructOptions,
): AsyncGenerator<ModelCall> {
  const player = new LogPlayer(engineIdOf(options.engine));
  const engine = withEdits(options.engine, player.edits);
  const plugins = options.setup.plugins.filter(({ id }) => id !== engine.id);
  await using host = await openHost({ ...options.setup, plugins }, engine, {
    llm: options.llm,
    tokenBudget: options.budget,
    logger: loggerTo(),
  });
  const session = await host.session("inspected");
  const assemble = (): Promise<Prompt> => session.assemble({ systemPrompt: options.systemPrompt });
  let isCalled = false;
  for (const [index, entry] of entries.entries()) {
    if (entry.type === "compaction" && !isCalled && leadsToReply(entries, index)) {
      const prompt = await promptBeforeCompaction(host, session, assemble);
      if (prompt) yield player.call(prompt);
      isCalled = prompt !== undefined;
    } else if (isReply(entry) && !(options.mayBeResumed && isInBatch(entries, index))) {
      if (!isCalled) yield player.call(await assemble());
      isCalled = false;
      await session.idle();
    }
    if (entry.type === "turn") player.rewrites = rewritesAfter(entries, index);
    await player.apply(entry, session);
    await session.idle();
    await setImmediate();
  }
  yield player.call(await assemble());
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
 * A compaction logged just before a reply ran either before the prompt was sent, or in the background while the model
 * answered. The log does not say which. This returns the prompt in the second case, known by the engine asking to
 * compact only after it has assembled.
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

/**
 * Applies a log's entries to a session, and supplies the logged compactions and rewrites when the host asks the engine
 * for them.
 */
class LogPlayer {
  rewrites: TranscriptRewriteRequest[] = [];
  private compaction: Entry<"compaction"> | undefined;
  private readonly messages: Entry<"message">[] = [];
  private abandoned: ReadonlySet<number> = new Set();
  private compactions: Entry<"compaction">[] = [];
  /** The logged compactions since the last call. */
  private applied: CompactionRecord[] = [];

  constructor(private readonly engineId: string) {}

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
    const engine = assembled.report.fallbacks.length > 0 ? assembled.engine : this.engineId;
    return {
      prompt: { ...assembled, engine, report: { ...assembled.report, compactions: this.applied.splice(0) } },
      historyLength: this.messages.length,
      firstKeptId: this.compactions.at(-1)?.firstKeptEntryId,
      abandoned: this.abandoned,
    };
  }

  async apply(entry: LogEntry, session: Session): Promise<unknown> {
    switch (entry.type) {
      case "message":
        this.messages.push(entry);
        // A reply to a real prompt counts as the reply to its reconstruction, and so keeps its signed thinking.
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
    const later = this.messages.flatMap(({ seq }, index) => (seq > toSeq ? index : []));
    this.abandoned = new Set([...this.abandoned, ...later]);
    this.compactions = this.compactions.filter(({ seq }) => seq <= toSeq);
    return session.rewind(this.messages.findLast((_, index) => !this.abandoned.has(index))?.id ?? null);
  }
}
