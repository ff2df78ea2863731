import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { sessionFileOf } from "../engine/session-file.js";
import { waitAtMost } from "../wait-at-most.js";
import { foldersOf } from "./folders.js";
import { Home, type Setting } from "./home.js";

/** Each holds modules and perhaps a database. One that was stopped starts again from its files. */
const MOST_RUNNING = 32;

/** A call that hangs must not hold up a deletion. */
const LONGEST_WAIT_MS = 10_000;

type Scope = string | undefined;

interface Running {
  home: Home;
  calls: Set<Promise<unknown>>;
}

/** A copy of the plugin for each scope, so that users share no files and one's can be deleted whole. */
export class Homes {
  /** The least recently used first. */
  private readonly running = new Map<Scope, Running>();
  private readonly closing = new Map<Scope, Promise<void>>();

  constructor(
    private readonly root: string,
    private readonly setting: Setting,
  ) {}

  start(scope: Scope): Running {
    const running = this.running.get(scope) ?? {
      home: new Home(this.setting, foldersOf(this.root, this.setting.found.manifest.id, scope)),
      calls: new Set(),
    };
    this.running.delete(scope);
    this.running.set(scope, running);
    return running;
  }

  async use<Result>(scope: Scope, work: (home: Home) => Promise<Result>): Promise<Result> {
    while (this.closing.has(scope)) await this.closing.get(scope);
    const { home, calls } = this.start(scope);
    const call = home.enter(() => work(home));
    calls.add(call);
    if (this.running.size > MOST_RUNNING) {
      const idle = [...this.running].find(([, other]) => other.calls.size === 0);
      if (idle) void this.close(idle[0]);
    }
    return call.finally(() => calls.delete(call));
  }

  /** A plugin cannot be asked to forget one session, so all its files of the scope go. */
  async delete({ scope, sessionKey }: { scope?: string; sessionKey?: string }): Promise<void> {
    const folders = foldersOf(this.root, this.setting.found.manifest.id, scope);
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

  /** Stops a copy once its calls are over. New calls wait until `then` is done too. */
  private close(scope: Scope, then?: () => Promise<void>): Promise<void> {
    const running = this.running.get(scope);
    this.running.delete(scope);
    const earlier = this.closing.get(scope);
    const closed = (async () => {
      await earlier;
      await waitAtMost(LONGEST_WAIT_MS, Promise.allSettled(running?.calls ?? new Set<Promise<unknown>>()));
      await running?.home.stop();
      await then?.();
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
