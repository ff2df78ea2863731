import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { within } from "@ctxengine/plugin-sdk/internal";
import { sessionFileOf } from "../engine/session-file.js";
import { foldersOf } from "./folders.js";
import { PluginInstance, type PluginSetup } from "./instance.js";

/** Each holds modules and perhaps a database. One that was stopped starts again from its files. */
const MAX_INSTANCES = 32;

/** A call that hangs must not hold up a deletion. */
const MAX_WAIT_MS = 10_000;

type Scope = string | undefined;

interface Running {
  instance: PluginInstance;
  calls: Set<Promise<unknown>>;
}

/** An instance of the plugin for each scope, so that users share no files and one's can be deleted whole. */
export class InstancePool {
  /** The least recently used first. */
  private readonly running = new Map<Scope, Running>();
  private readonly closing = new Map<Scope, Promise<void>>();

  constructor(
    private readonly root: string,
    private readonly setup: PluginSetup,
  ) {}

  start(scope: Scope): Running {
    const running = this.running.get(scope) ?? {
      instance: new PluginInstance(this.setup, foldersOf(this.root, this.setup.found.manifest.id, scope)),
      calls: new Set(),
    };
    this.running.delete(scope);
    this.running.set(scope, running);
    return running;
  }

  async use<Result>(scope: Scope, work: (instance: PluginInstance) => Promise<Result>): Promise<Result> {
    while (this.closing.has(scope)) await this.closing.get(scope);
    const { instance, calls } = this.start(scope);
    const call = instance.run(() => work(instance));
    calls.add(call);
    if (this.running.size > MAX_INSTANCES) {
      const idle = [...this.running].find(([, other]) => other.calls.size === 0);
      if (idle) void this.close(idle[0]);
    }
    return call.finally(() => calls.delete(call));
  }

  /** A plugin cannot be asked to forget one session, so all its files of the scope go. */
  async delete({ scope, sessionKey }: { scope?: string; sessionKey?: string }): Promise<void> {
    const folders = foldersOf(this.root, this.setup.found.manifest.id, scope);
    const isKnown =
      sessionKey === undefined ? scope !== undefined : existsSync(sessionFileOf(folders, sessionKey));
    if (isKnown) await this.close(scope, () => rm(folders.stateDir, { recursive: true, force: true }));
  }

  async stopAll(): Promise<void> {
    await Promise.all([
      ...this.closing.values(),
      ...[...this.running.keys()].map((scope) => this.close(scope)),
    ]);
  }

  /** Stops an instance once its calls are over. New calls wait until `cleanUp` is done too. */
  private close(scope: Scope, cleanUp?: () => Promise<void>): Promise<void> {
    const running = this.running.get(scope);
    this.running.delete(scope);
    const earlier = this.closing.get(scope);
    const closed = (async () => {
      await earlier;
      const calls = Promise.allSettled(running?.calls ?? new Set<Promise<unknown>>());
      await within(MAX_WAIT_MS, undefined, () => calls).catch(() => {});
      await running?.instance.stop();
      await cleanUp?.();
    })();
    const over = closed
      .catch(() => {})
      .then(() => {
        if (this.closing.get(scope) === over) this.closing.delete(scope);
      });
    this.closing.set(scope, over);
    return closed;
  }
}
