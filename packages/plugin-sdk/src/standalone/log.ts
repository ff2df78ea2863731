import { randomUUID } from "node:crypto";
import { Queue } from "../helpers/timing.js";
import type { Logger } from "../contract/services.js";
import type { Lines } from "./line-file.js";
import { type LogChange, LogState, type MessagesChange, type Rewriter } from "./log-state.js";

const FORMAT_VERSION = 1;

type LogRecord = LogChange & { version: number; id: string };

/**
 * A session's log. A change is appended with its condition and decided when it is read back, so of
 * two writers that race, both learn that the first one won.
 */
export class SessionLog {
  state: LogState;
  /** Grows with each change by another process, and with each new branch. */
  revision = 0;
  readonly #queue = new Queue();
  #unreadable: Error | undefined;

  constructor(
    private readonly file: Lines,
    readonly logger: Logger,
    private readonly rewriter?: Rewriter,
  ) {
    this.state = new LogState(rewriter);
  }

  /** Reads what other processes wrote. */
  async refresh(): Promise<void> {
    await this.#queue.run(() => this.#readNew());
  }

  /** False if the change's condition did not hold. */
  write(change: LogChange): Promise<boolean> {
    const record: LogRecord = { version: FORMAT_VERSION, id: randomUUID(), ...change };
    const line = JSON.stringify(record);
    const flush = change.type === "messages" && change.advancementKey !== undefined;
    return this.#queue.run(async () => {
      await this.file.append(line, { flush });
      return this.#readNew(record.id);
    });
  }

  /** Writes what `plan` returns, and plans again if another writer got there first. False if `plan` returns nothing. */
  async extend(plan: () => Omit<MessagesChange, "type" | "head" | "at"> | undefined): Promise<boolean> {
    for (let change; (change = plan());) {
      const head = this.state.entries.length;
      if (await this.write({ type: "messages", head, at: Date.now(), ...change })) return true;
    }
    return false;
  }

  async #readNew(ownId?: string): Promise<boolean> {
    const { lines, restarted } = await this.file.read();
    if (restarted) {
      this.state = new LogState(this.rewriter);
      this.#unreadable = undefined;
      this.revision++;
    }
    if (this.#unreadable) throw this.#unreadable;

    let ownApplied: boolean | undefined;
    for (const line of lines) {
      const record = this.#parse(line);
      if (!record) continue;
      const applied = this.state.apply(record);
      if (record.id === ownId) ownApplied = applied;
      if (record.id !== ownId || "abandonFrom" in record) this.revision++;
    }
    if (ownId && ownApplied === undefined) throw new Error(`${this.file.name} was replaced during a write.`);
    return ownApplied ?? false;
  }

  #parse(line: string): LogRecord | undefined {
    let record: LogRecord | null;
    try {
      record = JSON.parse(line) as LogRecord | null;
    } catch {
      record = null;
    }
    if (typeof record?.version !== "number") {
      this.logger.warn(`Skipped a damaged record of ${line.length} characters in ${this.file.name}.`);
      return undefined;
    }
    if (record.version === FORMAT_VERSION) return record;
    throw (this.#unreadable = new Error(
      `${this.file.name} has format version ${record.version}, and this engine reads version ` +
        `${FORMAT_VERSION}. Update the engine.`,
    ));
  }
}
