import { createHash } from "node:crypto";
import { join } from "node:path";
import type { CompactionRequest, Logger } from "../contract/services.js";
import { fileJournal, type Journal, memoryJournal } from "./journal.js";
import { SessionLog } from "./log.js";
import { OwnOutput } from "./own-output.js";
import { createQueue } from "./queue.js";

const MOST_OPEN_FILES = 64;
const STORED_REQUEST = "host/request";

/** A session's log, and what is kept of it in memory from one engine instance to the next. */
export class Session {
  readonly log: SessionLog;
  readonly logger: Logger;
  readonly ownOutput = new OwnOutput();
  readonly deliveries = createQueue();
  /** Of the last `assemble`, for the calls that come without one. */
  tokenBudget: number | undefined;
  readonly #cache = new Map<string, unknown>();
  #request: CompactionRequest | undefined;

  constructor(journal: Journal, logger: Logger) {
    this.log = new SessionLog(journal, logger);
    this.logger = logger;
  }

  cached<T>(name: string, create: () => T): T {
    if (!this.#cache.has(name)) this.#cache.set(name, create());
    return this.#cache.get(name) as T;
  }

  get hasUrgentRequest(): boolean {
    return this.#request?.urgent === true;
  }

  requestCompaction(request: CompactionRequest = {}): void {
    const waiting = this.#request;
    this.#request = {
      ...waiting,
      ...request,
      urgent: waiting?.urgent || request.urgent,
      force: waiting?.force || request.force,
    };
  }

  /** Leaves the request in the log. OpenClaw may run a tool in another copy of the plugin than the turn's. */
  async storeRequest(): Promise<void> {
    const value = await this.takeRequest();
    if (value) await this.log.write({ type: "storage", changes: [{ key: STORED_REQUEST, value }] });
  }

  async takeRequest(): Promise<CompactionRequest | undefined> {
    const stored = this.log.state.storage.get(STORED_REQUEST) as CompactionRequest | undefined;
    if (stored) {
      this.requestCompaction(stored);
      await this.log.write({ type: "storage", changes: [{ key: STORED_REQUEST, value: undefined }] });
    }
    const request = this.#request;
    this.#request = undefined;
    return request;
  }
}

/** Any id gives a name of its own that is safe on every file system. */
function fileNameOf(id: string): string {
  const hash = createHash("sha256").update(id, "utf16le").digest("hex").slice(0, 16);
  return `${id.replace(/[^\w-]/g, "_").slice(0, 64)}-${hash}`;
}

/** The sessions of one registered plugin. They outlive its engines, of which OpenClaw makes one a turn. */
export class Sessions {
  readonly #inMemory = new Map<string, Session>();
  readonly #onDisk = new Map<string, Session>();
  readonly #engineId: string;
  readonly #logger: Logger;

  constructor(engineId: string, logger: Logger) {
    this.#engineId = engineId;
    this.#logger = logger;
  }

  async open(agentDir: string | undefined, sessionId: string): Promise<Session> {
    if (typeof sessionId !== "string") throw new TypeError(`Engine "${this.#engineId}" needs a sessionId.`);
    const session = agentDir ? this.#openFile(agentDir, sessionId) : this.#openInMemory(sessionId);
    await session.log.refresh();
    return session;
  }

  #openInMemory(sessionId: string): Session {
    const session = this.#inMemory.get(sessionId) ?? new Session(memoryJournal(), this.#logger);
    this.#inMemory.set(sessionId, session);
    return session;
  }

  #openFile(agentDir: string, sessionId: string): Session {
    const path = join(
      agentDir,
      "ctxengine",
      encodeURIComponent(this.#engineId),
      `${fileNameOf(sessionId)}.jsonl`,
    );
    const session = this.#onDisk.get(path) ?? new Session(fileJournal(path), this.#logger);
    // A map keeps the order of insertion, so its first key is the one used least recently.
    this.#onDisk.delete(path);
    this.#onDisk.set(path, session);
    if (this.#onDisk.size > MOST_OPEN_FILES) this.#onDisk.delete(this.#onDisk.keys().next().value!);
    return session;
  }
}
