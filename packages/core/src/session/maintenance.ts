import { AsyncLocalStorage } from "node:async_hooks";
import type {
  CompactionRequest,
  MaintainParams,
  MaintenanceResult,
  TranscriptRewriteRequest,
} from "@ctxengine/plugin-sdk";
import { mergeRequests } from "@ctxengine/plugin-sdk/internal";
import type { EngineCall } from "../engines/call.js";
import type { EngineInstance } from "../engines/instance.js";
import { parseReplacements, rewrite } from "../history/edits.js";
import type { CompactionJob, CompactionOutcome, Compactor } from "./compactor.js";
import { lifecycleParams, type EngineRunner } from "./runner.js";
import type { SessionState } from "./state.js";

/** A compaction is followed by `maintain`, which may ask for another. This ends such a loop. */
const MAX_COMPACTIONS_IN_A_ROW = 4;

/** Maintenance and the compactions that an engine asks for, before the reply or in the background. */
export class MaintenanceQueue {
  private maintenanceDue = false;
  private queued:
    { request: CompactionRequest; epoch: string; asCaller: <T>(work: () => T) => T } | undefined;
  /** The run in progress. */
  draining: Promise<void> | undefined;
  private inARow = 0;

  constructor(
    private readonly state: SessionState,
    private readonly runner: EngineRunner,
    private readonly compactor: Compactor,
  ) {}

  /** Inside `steps`. In the background, overlapping requests become one run, which `runDue` starts. */
  async maintain(instance: EngineInstance, signal?: AbortSignal): Promise<void> {
    if (!instance.has("maintain")) return;
    if (instance.worksInBackground) this.maintenanceDue = true;
    else await this.runMaintenance(instance, signal);
  }

  queue(request: CompactionRequest): void {
    this.queued = {
      request: mergeRequests(this.queued?.request, request),
      epoch: this.state.writer.active.epoch,
      // Another handle's work may be what runs it, and that handle may have another model.
      asCaller: AsyncLocalStorage.snapshot(),
    };
  }

  /** Outside `steps`. Starts what is due, and waits for it unless the engine works in the background. */
  async runDue(): Promise<void> {
    if (!this.queued && !this.maintenanceDue) return;
    this.inARow = 0;
    const inBackground = await this.runner.withEngine(async (instance) => instance.worksInBackground);
    this.draining ??= this.state.activity.track(() => this.drain(inBackground ?? false));
    if (!inBackground) await this.draining;
  }

  /** Outside `steps`. A compaction, then the maintenance that follows one. */
  async compact(job: CompactionJob): Promise<CompactionOutcome> {
    const outcome = await this.compactor.compact(job);
    if (outcome.result.compacted) {
      await this.state.steps.run(() =>
        this.runner.withEngine((instance) => this.maintain(instance, job.signal)),
      );
    }
    return outcome;
  }

  private async drain(inBackground: boolean): Promise<void> {
    // Yields first, so that `runDue` has set `draining` before this clears it.
    await Promise.resolve();
    while (this.queued || this.maintenanceDue) {
      const operation = this.maintenanceDue ? "maintain" : "compact";
      try {
        await (this.maintenanceDue ? this.runDueMaintenance() : this.runQueued(inBackground));
      } catch (error) {
        this.state.fail(operation, error);
      }
    }
    this.draining = undefined;
  }

  private async runDueMaintenance(): Promise<void> {
    this.maintenanceDue = false;
    await this.runner.withEngine((instance) => this.runMaintenance(instance));
  }

  private async runQueued(inBackground: boolean): Promise<void> {
    const { request, epoch, asCaller } = this.queued!;
    this.queued = undefined;
    if (++this.inARow > MAX_COMPACTIONS_IN_A_ROW)
      throw new Error("The engine keeps asking for another compaction.");
    // If the engine was quarantined after it asked, drop its request: `compact` would fall back to legacy.
    if (!(await this.runner.withEngine(async () => true))) return;
    await asCaller(() =>
      this.compact({ ...request, trigger: "requested", limits: this.state.lastLimits, epoch, inBackground }),
    );
  }

  private async runMaintenance(instance: EngineInstance, signal?: AbortSignal): Promise<void> {
    if (!instance.has("maintain")) return;
    const params = (call: EngineCall): MaintainParams => {
      const base = lifecycleParams(this.state, instance, call);
      const runtimeContext = {
        ...base.runtimeContext,
        allowDeferredCompactionExecution: instance.worksInBackground,
        rewriteTranscriptEntries: (request: TranscriptRewriteRequest) => this.rewrite(request, call),
      };
      return { ...base, runtimeContext, abortSignal: call.signal };
    };
    const settings = { signal, long: instance.worksInBackground };
    const { changed, rewrittenEntries, bytesFreed } = await this.runner.invoke(
      instance,
      "maintain",
      params,
      settings,
    );
    this.state.emit({ type: "maintenance", engineId: instance.id, changed, rewrittenEntries, bytesFreed });
  }

  private rewrite(request: TranscriptRewriteRequest, call: EngineCall): Promise<MaintenanceResult> {
    const { state } = this;
    return state.writeFor(call, () => {
      const replacements = parseReplacements(request);
      return call.awaitStore(() => rewrite(state.writer, replacements, () => call.throwIfStopped()));
    });
  }
}
