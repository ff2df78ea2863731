import { AsyncLocalStorage } from "node:async_hooks";
import type { Llm } from "@ctxengine/plugin-sdk";
import { ContextError } from "../errors.js";
import type { LogWriter } from "../history/log-writer.js";
import { SCOPE_KEY } from "../store/scopes.js";
import type { Generation } from "./generation.js";

/** A handle's options, once they are checked. */
export interface HandleOptions {
  scope?: string;
  llm?: Llm;
}

/** One operation of a handle. Handles share a session, so a handle's scope and model travel with the work that it starts. */
export interface Caller extends HandleOptions {
  generation: Generation;
  /** The operations that were in progress around it, such as a turn, innermost first. */
  enclosing: Caller[];
  isOver?: boolean;
  /** It has written or assembled, so a delete that is found now came after it began. */
  hasBegun?: boolean;
  isTurn?: boolean;
}

const callers = new AsyncLocalStorage<Caller>();

/** The operation that the running code belongs to, and those around it. */
export function currentCallers(): Caller[] {
  const caller = callers.getStore();
  return caller ? [caller, ...caller.enclosing] : [];
}

export async function runAs<T>(caller: Caller, work: () => Promise<T>): Promise<T> {
  try {
    return await callers.run(caller, work);
  } finally {
    caller.isOver = true;
  }
}

/** Checks which scope an open session belongs to, and whether it still exists. */
export class Ownership {
  /** As last read. */
  storedScope: string | undefined;

  constructor(
    private readonly generation: Generation,
    private readonly writer: LogWriter,
  ) {}

  get caller(): Caller | undefined {
    return currentCallers().find(({ generation }) => generation === this.generation);
  }

  /** A session with no scope and no history is anyone's. Any other opens with its own scope alone. */
  check(): void {
    this.generation.throwIfDeleted();
    const { caller, storedScope } = this;
    if (!caller || caller.scope === storedScope) return;
    if (storedScope === undefined && this.writer.active.head.seq === 0) return;
    const problem =
      storedScope === undefined
        ? "has a history and no scope. To give it to this one, open it once with { scope, adopt: true }"
        : caller.scope === undefined
          ? "belongs to a scope, and was opened with none"
          : `belongs to another scope than "${caller.scope}"`;
    throw new ContextError("SCOPE_MISMATCH", `Session "${this.generation.key}" ${problem}.`);
  }

  /** The running operation has written or assembled. From here on, a delete interrupts it. */
  markBegun(): void {
    const { generation } = this;
    generation.track(this.writer.active);
    for (const caller of currentCallers()) caller.hasBegun ||= caller.generation === generation;
  }

  /**
   * Reads what another host may have changed. It needs no lease. The delete of a session with no scope shows
   * only in its log, which `readsLog` looks at.
   */
  async refresh(readsLog = this.caller?.scope !== undefined): Promise<void> {
    const { generation, writer, storedScope: before } = this;
    const { hasEntries } = generation;
    this.storedScope = (await writer.log.state.get(SCOPE_KEY)) as string | undefined;
    if (!hasEntries) return;
    const isGone =
      before === undefined
        ? writer.active.head.seq === 0 || (readsLog && (await writer.log.read({ limit: 1 })).length === 0)
        : before !== this.storedScope;
    if (isGone) generation.deletedBy ??= "another host";
  }

  async refreshAndCheck(): Promise<void> {
    await this.refresh();
    this.check();
  }

  /** Stores the scope, unless the session has one. */
  async storeScope(scope = this.caller?.scope): Promise<void> {
    if (scope === undefined || this.storedScope !== undefined) return;
    const written = await this.writer.writeState([{ key: SCOPE_KEY, value: scope }], {
      unlessExists: SCOPE_KEY,
    });
    if (written) this.storedScope = scope;
    else await this.refreshAndCheck();
  }
}
