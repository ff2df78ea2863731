import type { Llm } from "@ctxengine/plugin-sdk";
import { startTimer } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../errors.js";

interface Deadline {
  ms: number;
  /** How far waiting on the host's model, or paging through a long log, may extend `ms`. */
  maxMs?: number;
}

/** The plugin asked for a message that is not there, or gave a value that is not JSON. */
function isMisuse(error: unknown): boolean {
  return ContextError.is(error) && (error.code.startsWith("MESSAGE_") || error.cause instanceof TypeError);
}

/** One call into a plugin: its deadline, its signal, and who is to blame if it fails. */
export class EngineCall {
  readonly startedAt = performance.now();
  ended = false;
  /** Set when the call was given up on, by its deadline or by the caller. */
  private stopped: { reason: unknown } | undefined;
  private controller: AbortController | undefined;
  private endsAt: number;
  private modelWaits = 0;
  private modelDoneAt = -Infinity;
  private progressed = false;
  private storeWaits = 0;
  private storeWaitSince = 0;
  private hostFailed = false;

  constructor(
    readonly operation: string,
    private readonly deadline: Deadline,
    readonly callerSignal?: AbortSignal,
  ) {
    this.endsAt = this.startedAt + deadline.ms;
  }

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.stopped) this.controller.abort(this.stopped.reason);
    return this.controller.signal;
  }

  /** Whether a throw or a missed deadline came from the host's store or model, and not from the plugin. */
  get blamesHost(): boolean {
    if (!this.stopped) return this.hostFailed;
    // The store took at least half of the time that the model left to the plugin.
    const now = performance.now();
    const ownMs = Math.min(this.deadline.ms, now - this.modelDoneAt);
    return this.storeWaits > 0 && now - this.storeWaitSince >= ownMs / 2;
  }

  timeLeftMs(): number {
    return Math.max(0, this.endsAt - performance.now());
  }

  run<T>(work: () => T | Promise<T>): Promise<T> {
    const { callerSignal } = this;
    return new Promise((resolve, reject) => {
      callerSignal?.throwIfAborted();
      const end = (): void => {
        this.ended = true;
        clearTimeout(timer);
        callerSignal?.removeEventListener("abort", abort);
      };
      const stop = (reason: unknown): void => {
        end();
        this.stopped = { reason };
        reject(reason);
        this.controller?.abort(reason);
      };
      const abort = (): void => stop(callerSignal?.reason);
      const expire = (): void => {
        const extraMs = this.extension();
        if (extraMs > 0) timer = startTimer(expire, extraMs);
        else stop(this.deadlineError());
      };
      let timer = startTimer(expire, this.deadline.ms);
      callerSignal?.addEventListener("abort", abort);

      const settle = async (): Promise<void> => {
        try {
          resolve(await work());
        } catch (error) {
          reject(error);
        }
        end();
      };
      void settle();
    });
  }

  /** Refuses a write that comes after the call was given up on. */
  throwIfStopped(): void {
    if (this.stopped) throw this.expiredError();
  }

  throwIfEnded(): void {
    if (this.ended) throw this.expiredError();
  }

  noteProgress(): void {
    this.progressed = true;
  }

  async awaitModel<T>(work: () => Promise<T>): Promise<T> {
    this.modelWaits++;
    try {
      return await work();
    } catch (error) {
      this.hostFailed = true;
      throw error;
    } finally {
      this.modelWaits--;
      // A request that the deadline aborted does not count, or `blamesHost` would see no time left to the plugin.
      if (!this.stopped) this.modelDoneAt = performance.now();
      this.noteProgress();
    }
  }

  async awaitStore<T>(work: () => Promise<T>): Promise<T> {
    if (this.storeWaits++ === 0) this.storeWaitSince = performance.now();
    try {
      return await work();
    } catch (error) {
      this.hostFailed ||= !isMisuse(error);
      throw error;
    } finally {
      this.storeWaits--;
    }
  }

  private extension(): number {
    const { ms, maxMs = ms } = this.deadline;
    const earned = this.modelWaits > 0 || this.progressed;
    this.progressed = false;
    const extraMs = earned ? Math.min(ms, maxMs - (this.endsAt - this.startedAt)) : 0;
    if (extraMs < 1) return 0;
    this.endsAt += extraMs;
    return extraMs;
  }

  private deadlineError(): ContextError {
    const ms = Math.round(this.endsAt - this.startedAt);
    return new ContextError(
      "DEADLINE_EXCEEDED",
      `${this.operation} timed out: it missed its deadline of ${ms} ms.`,
    );
  }

  private expiredError(): ContextError {
    return new ContextError(
      "SERVICE_UNAVAILABLE",
      `The ${this.operation} call is over, so nothing was written.`,
    );
  }
}

/** The rest of the time is the engine's, to fall back in. */
const MODEL_SHARE = 0.75;

/** The host's model as one call gets it: aborted with that call, and given up on well before its deadline. */
export function boundLlm(llm: Llm, call: EngineCall, compactMs: number): Llm {
  return {
    complete(params) {
      const spentMs = call.ended ? 0 : performance.now() - call.startedAt;
      const ms = compactMs * MODEL_SHARE - spentMs;
      const signal = params.signal ? AbortSignal.any([params.signal, call.signal]) : call.signal;
      const request = new EngineCall("llm.complete", { ms }, signal);
      return call.awaitModel(async () => {
        if (ms <= 0) throw new Error("No time is left for another model call.");
        const answer = await request.run(() => llm.complete({ ...params, signal: request.signal }));
        // Passed on, it would make the engine's own result malformed.
        if (typeof answer?.text !== "string") throw new TypeError("llm.complete answered with no text.");
        return answer;
      });
    },
  };
}
