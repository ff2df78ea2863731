import type { CompactParams, CompactResult, MemoryNote, ToolDefinition } from "@ctxengine/plugin-sdk";
import { Queue } from "@ctxengine/plugin-sdk/internal";
import { EngineCall } from "../engines/call.js";
import { ContextError } from "../errors.js";
import { draftMessages, type NewMessage, unknownMessages } from "../history/edits.js";
import type { Draft, LogWriter } from "../history/log-writer.js";
import { notesOfTurn } from "../history/memory-notes.js";
import type { LogEntry } from "../store/entries.js";
import { Assembler } from "./assembler.js";
import { SessionBudget } from "./budget.js";
import { Compactor } from "./compactor.js";
import { Delivery } from "./delivery.js";
import { continuesRun, type Generation } from "./generation.js";
import { MaintenanceQueue } from "./maintenance.js";
import { originOf, Prompts } from "./prompts.js";
import { EngineRunner, toolResult } from "./runner.js";
import { Services } from "./services.js";
import { type Environment, SessionState } from "./state.js";
import type {
  AppendOptions,
  CompactOptions,
  EndTurnOptions,
  Prompt,
  PromptSpec,
  ToolCall,
  ToolResult,
} from "./types.js";

/**
 * One session in memory: its parts, and the operations that span them.
 *
 * Its five queues are entered in this order. Work in one may wait for a later one, never for an earlier one.
 *
 * 1. `turns`: one `session.turn` at a time, for as long as the caller's function runs.
 * 2. `exclusives`: one adapter moves the current branch at a time. Model calls may overlap inside one turn.
 * 3. `state.steps`: appends, edits, deliveries and assembly, so that the engine sees them in order.
 * 4. The compactor's: one compaction at a time. The host waits for it outside `steps`, so that appends go on;
 *    only an engine that delegates a compaction from another method does so inside.
 * 5. The log writer's: one write at a time. A compaction writes without `steps`, since a step may be waiting for it.
 *
 * Beside them is the store's lease, which keeps other hosts out. All of this session's work shares it through
 * `LeaseKeeper`, so it orders nothing here.
 */
export class SessionRuntime {
  readonly state: SessionState;
  readonly runner: EngineRunner;
  readonly maintenance: MaintenanceQueue;
  readonly assembler: Assembler;
  readonly budget: SessionBudget;
  readonly prompts: Prompts;
  private readonly turns = new Queue();
  private readonly exclusives = new Queue();
  private readonly compactor: Compactor;
  private readonly delivery: Delivery;

  constructor(generation: Generation, environment: Environment) {
    const state = (this.state = new SessionState(generation, environment));
    const runner = (this.runner = new EngineRunner(state, {
      onRequest: (request) => this.maintenance.queue(request),
      compactNatively: (params, call) => this.compactForEngine(params, call),
    }));
    this.compactor = new Compactor(state, runner);
    this.maintenance = new MaintenanceQueue(state, runner, this.compactor);
    this.delivery = new Delivery(state, runner, this.maintenance);
    this.budget = new SessionBudget(state);
    this.prompts = new Prompts(state, this.budget);
    this.assembler = new Assembler(state, runner, this.delivery, this.maintenance, this.budget, this.prompts);
  }

  async open(): Promise<void> {
    const { writer, steps, generation, ownership } = this.state;
    await writer.load();
    await ownership.refreshAndCheck();
    generation.hasEntries ||= writer.active.head.seq > 0;
    await this.budget.restoreModel();
    const bootstrap = this.runner.withEngine(async (instance) => {
      this.runner.checkRequirements(instance, "agent-run");
      const catchUp = (): Promise<void> => steps.run(() => this.delivery.catchUp(instance));
      // If another host is in a turn, the engine catches up at this host's first operation.
      await (writer.active.head.seq === 0 ? catchUp() : writer.holdIfFree(catchUp));
    });
    await bootstrap.catch((error: unknown) => {
      if (ContextError.is(error, "HOST_UNSUPPORTED")) throw error;
      // The history can still be read, and whatever needs the engine fails by itself.
      this.state.fail("bootstrap", error);
    });
    await this.maintenance.runDue();
  }

  /** `lastUsed` is the generation in which the handle last appended or assembled. */
  async append(
    batch: NewMessage[] | Promise<NewMessage[]>,
    { imported, answers }: AppendOptions = {},
    lastUsed?: Generation,
  ): Promise<void> {
    const { writer, generation, ownership } = this.state;
    await this.write(async () => {
      const stored = (await batch).filter(({ message }) => !message.synthetic);
      const messages = stored.map(({ message }) => message);
      generation.throwIfInterrupted(messages);
      if (answers) originOf(answers)?.generation.throwIfDeleted();
      else if (lastUsed?.deletedBy && lastUsed.hasOpenRun && continuesRun(messages))
        throw lastUsed.deletedError();
      if (stored.length > 0) await ownership.storeScope();
      return draftMessages(writer.active, await unknownMessages(writer, stored), (message) =>
        imported ? undefined : this.prompts.hashAnsweredBy(message, answers),
      );
    });
  }

  endTurn({ failed = false, isHeartbeat }: EndTurnOptions = {}): Promise<void> {
    return this.write(async () => {
      const firstSeq = this.state.writer.active.turnFirstSeq;
      if (firstSeq === undefined) return [];
      const status = failed ? "failed" : "committed";
      return [{ type: "turn", status, firstSeq, ...(isHeartbeat && { isHeartbeat }) }];
    });
  }

  inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.turns.run(() => this.state.writer.hold(work));
  }

  exclusive<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const { writer } = this.state;
    return this.exclusives.run(async () => {
      signal?.throwIfAborted();
      try {
        return await writer.hold(work, signal);
      } finally {
        writer.onLoad = undefined;
        // A serverless instance may be frozen as soon as it has answered.
        await writer.releaseIdleLease();
      }
    });
  }

  /** Runs an edit of the history in the same queue as appends. */
  edit<T>(work: (writer: LogWriter) => Promise<T>): Promise<T> {
    return this.state.steps.run(() => work(this.state.writer));
  }

  assemble(spec: PromptSpec): Promise<Prompt> {
    const { generation, ownership } = this.state;
    return this.withLease(() => {
      generation.throwIfInterrupted(spec.pending);
      ownership.markBegun();
      return this.assembler.assemble(spec);
    }, spec.signal);
  }

  compact({ customInstructions, signal }: CompactOptions = {}): Promise<CompactResult> {
    const { state, runner } = this;
    const seen = state.writer.active.epoch;
    return this.withLease(async () => {
      // If another host has just compacted, and nothing was appended since, that compaction is enough.
      const { checkpoint, head } = state.writer.active;
      const epoch = checkpoint?.seq === head.seq ? seen : undefined;
      await state.steps.run(() =>
        runner.withEngine(async (instance) => {
          runner.checkRequirements(instance, "manual-compact");
          await this.delivery.catchUp(instance, signal);
        }),
      );
      const job = { force: true, compactionTarget: "threshold" as const, customInstructions, signal };
      return (await this.maintenance.compact({ ...job, trigger: "manual", limits: state.lastLimits, epoch }))
        .result;
    }, signal);
  }

  async tools(): Promise<Required<ToolDefinition>[]> {
    const tools = (await this.runner.withEngine(async (instance) => instance.tools)) ?? [];
    return tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  }

  runTool(call: ToolCall, signal?: AbortSignal): Promise<ToolResult> {
    const { state, runner } = this;
    return this.withLease(async () => {
      const result = await runner.withEngine(async (instance) => {
        await state.steps.run(() => this.delivery.catchUp(instance, signal));
        return runner.runTool(instance, call, signal);
      });
      if (result) return result;
      const legacy = await state.environment.supervisor.legacy();
      // The model may call a tool that it was offered before the engine failed.
      if (legacy.id === state.environment.supervisor.engineId) return runner.runTool(legacy, call, signal);
      return toolResult(call, "This tool is not available at the moment.", true);
    }, signal);
  }

  /** Runs `work` as the session's only writer, and then whatever the engine asked for meanwhile. */
  withLease<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.state.writer.hold(async () => {
      try {
        return await work();
      } finally {
        await this.maintenance.runDue();
      }
    }, signal);
  }

  private write(draft: () => Promise<Draft[]>): Promise<void> {
    const { state } = this;
    const step = async (): Promise<void> => {
      const entries = await state.writer.write(draft);
      state.ownership.markBegun();
      if (entries.length === 0) return;
      for (const entry of entries)
        if (entry.type === "turn") state.emit({ type: "turn", status: entry.status });
      await this.writeMemory(entries).catch((error: unknown) => state.fail("writeMemory", error));
      try {
        await this.runner.withEngine(async (instance) => {
          // An engine that owns compaction would count a long import without yielding to the event loop.
          if (instance.info.ownsCompaction)
            await state.environment.parts.countAhead(state.writer.active.messages(), Infinity);
          await this.delivery.deliverWritten(instance, entries);
        });
      } catch (error) {
        if (ContextError.is(error, "ENGINE_FAILED")) throw error;
        // The entries are stored, so the caller must not repeat them. They wait in the outbox.
        state.fail("delivery", error);
      }
    };
    // Queued before the first `await`, so that writes keep the order in which they were called.
    return state.steps.run(() => state.writer.hold(step)).finally(() => this.maintenance.runDue());
  }

  /** Passes each turn that these entries commit to the memory plugin. */
  private async writeMemory(entries: readonly LogEntry[]): Promise<void> {
    const { state } = this;
    const { memory, timeouts } = state.environment;
    if (!memory?.provider.write) return;
    const notes: MemoryNote[] = [];
    for (const entry of entries)
      if (entry.type === "turn" && entry.status === "committed")
        notes.push(...(await notesOfTurn(state.writer, entry, state.key)));
    if (notes.length === 0) return;
    const call = new EngineCall("compact", { ms: timeouts.callMs });
    await call.run(() => new Services(state, call, { kind: "memory", id: memory.id }).writeMemory(notes));
  }

  /** `delegateCompactionToRuntime` from a method other than `compact`. */
  private async compactForEngine(params: CompactParams, call: EngineCall): Promise<CompactResult> {
    const { force, customInstructions, currentTokenCount } = params;
    const { lastLimits } = this.state;
    const limits = { ...lastLimits, messageTokens: params.tokenBudget ?? lastLimits.messageTokens };
    const job = { force, customInstructions, currentTokenCount, limits, signal: call.signal };
    return (await this.compactor.compact({ ...job, trigger: "requested", native: true })).result;
  }
}
