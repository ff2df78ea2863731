import { startTimer } from "@ctxengine/plugin-sdk/internal";
import { sessionBusy } from "./rules.js";
import type { Lease, SessionLog } from "./store.js";

type AcquireOptions = Parameters<SessionLog["acquire"]>[0];

/** The leases that one store object gives out: one for each session at a time, in order of arrival. */
export class LocalLeases {
  /** A session is here from when its lease is being granted until nobody holds it or waits for it. */
  readonly #sessions = new Map<string, { lease?: Lease; waiting: Set<() => void> }>();

  get(sessionKey: string): Lease | undefined {
    return this.#sessions.get(sessionKey)?.lease;
  }

  async acquire(sessionKey: string, options: AcquireOptions, grant: () => Promise<Lease>): Promise<Lease> {
    options.signal?.throwIfAborted();
    if (this.#sessions.has(sessionKey)) await this.#wait(sessionKey, options);
    else this.#sessions.set(sessionKey, { waiting: new Set() });
    try {
      return (this.#sessions.get(sessionKey)!.lease = await grant());
    } catch (error) {
      this.release(sessionKey);
      throw error;
    }
  }

  release(sessionKey: string): void {
    const session = this.#sessions.get(sessionKey)!;
    const [next] = session.waiting;
    session.lease = undefined;
    if (next) next();
    else this.#sessions.delete(sessionKey);
  }

  #wait(sessionKey: string, { waitMs, signal }: AcquireOptions): Promise<void> {
    const { waiting } = this.#sessions.get(sessionKey)!;
    return new Promise((resolve, reject) => {
      const settle = (outcome: () => void): void => {
        waiting.delete(admit);
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        outcome();
      };
      const admit = (): void => settle(resolve);
      const abort = (): void => settle(() => reject(signal!.reason));
      const timer = startTimer(() => settle(() => reject(sessionBusy(sessionKey, waitMs))), waitMs);
      signal?.addEventListener("abort", abort);
      waiting.add(admit);
    });
  }
}
