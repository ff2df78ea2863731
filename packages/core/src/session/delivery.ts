import type {
  AfterTurnParams,
  BootstrapParams,
  CommitTurnParams,
  LoggedMessage,
  TranscriptAnchor,
} from "@ctxengine/plugin-sdk";
import type { EngineCall } from "../engines/call.js";
import type { EngineInstance } from "../engines/instance.js";
import { loggedMessage, messagesOfTurn, readBranch } from "../history/read.js";
import type { LogEntry, MessageEntry, TurnEntry } from "../store/entries.js";
import type { MaintenanceQueue } from "./maintenance.js";
import {
  AGENT_ID,
  lifecycleParams,
  type EngineRunner,
  runtimeContext,
  runtimeSettings,
  sessionParams,
  sessionTarget,
} from "./runner.js";
import type { SessionState } from "./state.js";

/** Tells the engine what happens in a session, in order. Each method runs inside the session's `steps`. */
export class Delivery {
  private readonly outbox: Outbox;
  /** The supervisor's `starts` when the engine was last bootstrapped for this session. */
  private bootstrappedAt: number | undefined;

  constructor(
    private readonly state: SessionState,
    private readonly runner: EngineRunner,
    private readonly maintenance: MaintenanceQueue,
  ) {
    this.outbox = new Outbox(state, runner);
  }

  /** Brings the engine up to date: `bootstrap` if it is new here or back from quarantine, then what it missed. */
  async catchUp(instance: EngineInstance, signal?: AbortSignal, upTo = Infinity): Promise<void> {
    if (instance.isLegacy) return;
    const { state } = this;
    const { starts } = state.environment.supervisor;
    const isNewHere = this.bootstrappedAt !== starts && state.writer.active.head.seq > 0;
    if (isNewHere) this.outbox.clearCache();
    if (isNewHere && instance.has("bootstrap")) {
      const params = (call: EngineCall): BootstrapParams => lifecycleParams(state, instance, call);
      const { importedMessages } = await this.runner.invoke(instance, "bootstrap", params, { signal });
      if (importedMessages && !instance.info.readsTranscript) await this.outbox.skipHistory(instance);
    }
    this.bootstrappedAt = starts;
    if (!instance.info.readsTranscript) await this.outbox.deliver(instance, upTo, signal);
    if (isNewHere) await this.maintenance.maintain(instance, signal);
  }

  /** Tells the engine of entries that were just written. */
  async deliverWritten(instance: EngineInstance, entries: readonly LogEntry[]): Promise<void> {
    const turn = entries.findLast(
      (entry): entry is TurnEntry => entry.type === "turn" && entry.status === "committed",
    );
    if (turn) {
      await this.catchUp(instance, undefined, turn.seq);
      if (instance.has("afterTurn")) {
        await this.runner.invoke(instance, "afterTurn", (call) => this.afterTurnParams(instance, turn, call));
      }
      await this.maintenance.maintain(instance);
    }
    if (turn !== entries.at(-1)) await this.catchUp(instance);
  }

  private afterTurnParams(instance: EngineInstance, turn: TurnEntry, call: EngineCall): AfterTurnParams {
    const { state } = this;
    const { active } = state.writer;
    const messages = active.messages();
    messages.length = active.countBefore(turn.seq);
    const summary =
      active.checkpoint && active.checkpoint.seq > turn.firstSeq ? active.checkpoint.summary : undefined;
    return {
      ...lifecycleParams(state, instance, call),
      messages,
      prePromptMessageCount: active.countBefore(turn.firstSeq),
      tokenBudget: state.lastLimits.messageTokens,
      isHeartbeat: turn.isHeartbeat ?? false,
      ...(summary && { autoCompactionSummary: summary }),
    };
  }
}

const MAX_BATCH = 256;

interface DeliveryRange {
  after: number;
  end: number;
  /** Called with each `seq` up to which the engine has received the log. */
  advance: (seq: number) => void;
  signal?: AbortSignal;
}

/**
 * Delivers the log to an engine, once and in order. The outbox is the log itself past that engine's stored
 * cursor, so one write both ends a turn and queues it.
 */
class Outbox {
  /** Valid while nobody else has written, and nothing was left undelivered for another host to take. */
  private cached: { cursor: number; revision: number } | undefined;

  constructor(
    private readonly state: SessionState,
    private readonly runner: EngineRunner,
  ) {}

  /** An engine that has read the history itself, and never had a delivery, is not handed that history. */
  async skipHistory(instance: EngineInstance): Promise<void> {
    const { writer } = this.state;
    const value = instance.durability === "full" ? writer.active.lastTurnSeq : writer.active.head.seq;
    const key = cursorKey(instance);
    this.cached = undefined;
    await writer.writeState([{ key, value }], { unlessExists: key });
  }

  clearCache(): void {
    this.cached = undefined;
  }

  async deliver(instance: EngineInstance, upTo: number, signal?: AbortSignal): Promise<void> {
    const { writer } = this.state;
    const { revision } = writer;
    const durable = instance.durability === "full";
    const end = Math.min(upTo, durable ? writer.active.lastTurnSeq : writer.active.head.seq);
    if (end === 0) return;

    const key = cursorKey(instance);
    const start =
      this.cached?.revision === revision
        ? this.cached.cursor
        : (((await writer.log.state.get(key)) as number | undefined) ?? 0);
    let cursor = start;
    this.cached = undefined;
    try {
      if (start < end) {
        const range = { after: start, end, signal, advance: (seq: number) => void (cursor = seq) };
        await (durable ? this.commitTurns(instance, range) : this.ingest(instance, range));
        cursor = end;
      }
      this.cached = { cursor, revision };
    } finally {
      // If this fails, the delivery is repeated after a restart, under the same keys and ids.
      if (cursor > start)
        await writer
          .writeState([{ key, value: cursor }])
          .catch((error: unknown) => this.state.fail("delivery", error));
    }
  }

  private async ingest(
    instance: EngineInstance,
    { after, end, advance, signal }: DeliveryRange,
  ): Promise<void> {
    const { state, runner } = this;
    const size = instance.has("ingestBatch") ? MAX_BATCH : 1;
    const send = async (batch: LoggedMessage[]): Promise<void> => {
      const messages = batch.map(({ message }) => message);
      const content = size > 1 ? { messages } : { message: messages[0]! };
      const method = size > 1 ? "ingestBatch" : "ingest";
      await runner.invoke(instance, method, () => ({ ...sessionParams(state), ...content }), { signal });
      advance(batch.at(-1)!.seq);
    };
    const batch: LoggedMessage[] = [];
    for await (const entry of readBranch(state.writer, after)) {
      if (entry.seq > end) break;
      if (entry.type === "message") batch.push(loggedMessage(state.writer, entry));
      if (batch.length === size) await send(batch.splice(0));
    }
    if (batch.length > 0) await send(batch);
  }

  private async commitTurns(
    instance: EngineInstance,
    { after, end, advance, signal }: DeliveryRange,
  ): Promise<void> {
    const { writer } = this.state;
    let messages: MessageEntry[] = [];
    for await (const entry of readBranch(writer, after)) {
      if (entry.seq > end) break;
      if (entry.type === "message") messages.push(entry);
      if (entry.type !== "turn") continue;
      // A rewind can reopen a turn that began before the cursor.
      const own = entry.firstSeq > after ? messages : await messagesOfTurn(writer, entry);
      if (entry.status === "committed" && own.length > 0) {
        const params = (): CommitTurnParams => this.commitParams(instance, entry, own);
        await this.runner.invoke(instance, "commitTurn", params, { signal, turnFirstSeq: entry.firstSeq });
      }
      advance(entry.seq);
      messages = [];
    }
  }

  private commitParams(instance: EngineInstance, turn: TurnEntry, entries: MessageEntry[]): CommitTurnParams {
    const { state } = this;
    const { writer, lastLimits } = state;
    const anchor = ({ id, seq, parentId }: MessageEntry): TranscriptAnchor => ({
      agentId: AGENT_ID,
      ...sessionParams(state),
      storePath: writer.sessionFile,
      generation: writer.active.epoch,
      entryId: id,
      rawSeq: seq,
      effectiveParentId: parentId,
      activeMessagePosition: writer.active.countBefore(seq),
    });
    return {
      ...sessionParams(state),
      sessionTarget: sessionTarget(state),
      runtimeSettings: runtimeSettings(state, instance, lastLimits),
      runtimeContext: runtimeContext(state, lastLimits),
      advancementKey: turn.id,
      admission: { ...anchor(entries[0]!), role: "user", logicalTurnId: turn.id },
      terminal: anchor(entries.at(-1)!),
      messages: entries.map((entry) => loggedMessage(writer, entry).message),
      isHeartbeat: turn.isHeartbeat ?? false,
    };
  }
}

function cursorKey({ id }: EngineInstance): string {
  return `host/cursor/${id}`;
}
