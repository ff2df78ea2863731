import { abortable } from "@ctxengine/plugin-sdk/internal";
import type { Lease } from "../store/store.js";

interface LeaseKeeperOptions {
  acquire(): Promise<Lease>;
  /** Runs before each piece of work asks for the lease, and again once it has it. It refuses the work by throwing. */
  check(): void;
  /** How long to keep an unused lease. */
  lingerMs(): number;
  onError(error: unknown): void;
}

/** Shares one lease among everything in this process that works on a session. */
export class LeaseKeeper {
  private users = 0;
  private lease: Lease | undefined;
  private acquiring: Promise<Lease> | undefined;
  private releasing: Promise<void> | undefined;
  private linger: NodeJS.Timeout | undefined;
  private loss: Error | undefined;

  constructor(private readonly options: LeaseKeeperOptions) {}

  get isHeld(): boolean {
    return this.lease !== undefined;
  }

  async hold<T>(work: (lease: Lease) => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (this.loss) throw this.loss;
    this.options.check();
    this.users++;
    clearTimeout(this.linger);
    try {
      const lease = this.lease ?? (await abortable(this.acquire(), signal));
      this.options.check();
      return await work(lease);
    } finally {
      this.users--;
      this.releaseWhenUnused();
    }
  }

  /** Fails all work that began under a lease that another writer has since used. */
  failCurrentWork(loss: Error): void {
    this.loss = loss;
  }

  /** Gives the lease up, so that the next use acquires one anew. */
  async release(): Promise<void> {
    clearTimeout(this.linger);
    const { lease } = this;
    this.lease = undefined;
    if (lease) this.releasing = lease.release().catch((error: unknown) => this.options.onError(error));
    await this.releasing;
  }

  async releaseIfUnused(): Promise<void> {
    if (this.users === 0) await this.release();
  }

  private acquire(): Promise<Lease> {
    this.acquiring ??= (async () => {
      try {
        await this.releasing;
        return (this.lease = await this.options.acquire());
      } finally {
        this.acquiring = undefined;
        // Everyone who asked may have been aborted meanwhile.
        this.releaseWhenUnused();
      }
    })();
    return this.acquiring;
  }

  private releaseWhenUnused(): void {
    if (this.users > 0) return;
    const lingerMs = this.loss ? 0 : this.options.lingerMs();
    this.loss = undefined;
    if (!this.lease) return;
    if (lingerMs === 0) void this.release();
    else this.linger = setTimeout(() => void this.release(), lingerMs).unref();
  }
}
