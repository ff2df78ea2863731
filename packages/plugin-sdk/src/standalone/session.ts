import { createHash } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { Queue } from "../helpers/timing.js";
import { mergeRequests } from "../hosting/compaction-requests.js";
import { rewriteMessage } from "../hosting/rewrite.js";
import type { AssembleParams, Rewrite } from "../contract/engine.js";
import type { CompactionRequest, Logger } from "../contract/services.js";
import { linesInFile, linesInMemory } from "./line-file.js";
import { SessionLog } from "./log.js";
import type { Rewriter } from "./log-state.js";
import { ReturnedViews } from "./returned-views.js";

/** Past these the session that was used least recently is freed. One with no file starts again from its history. */
const MAX_OPEN = { onDisk: 64, inMemory: 1_000 };
const STORED_REQUEST = "host/request";

/** A session's log, and what is kept of it in memory from one engine instance to the next. */
export class Session {
  readonly returnedViews = new ReturnedViews();
  readonly deliveries = new Queue();
  /** Of the last `assemble`, for the calls that come without one. */
  tokenBudget: number | undefined;
  /** What the engine was last asked to assemble. */
  lastAssembly: AssembleParams | undefined;
  readonly #cache = new Map<string, unknown>();
  request: CompactionRequest | undefined;

  constructor(readonly log: SessionLog) {}

  cached<T>(name: string, create: () => T): T {
    if (!this.#cache.has(name)) this.#cache.set(name, create());
    return this.#cache.get(name) as T;
  }

  requestCompaction(request: CompactionRequest = {}): void {
    this.request = mergeRequests(this.request, request);
  }

  /** Stores the compaction request in the log. OpenClaw may run a tool in another copy of the plugin than the turn's. */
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
    const request = this.request;
    this.request = undefined;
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
  readonly #open = { onDisk: new Map<string, Session>(), inMemory: new Map<string, Session>() };
  readonly #rewriter: Rewriter | undefined;

  constructor(
    private readonly engineId: string,
    private readonly logger: Logger,
    rewrite: Rewrite | undefined,
  ) {
    this.#rewriter =
      rewrite && ((message, at) => rewriteMessage(message, at, rewrite, (reason) => logger.warn(reason)));
  }

  async open(agentDir: string | undefined, sessionId: string): Promise<Session> {
    const path = this.#pathOf(agentDir, sessionId);
    const kind = path ? "onDisk" : "inMemory";
    const [open, key] = [this.#open[kind], path || sessionId];
    const session =
      open.get(key) ??
      new Session(new SessionLog(path ? linesInFile(path) : linesInMemory(), this.logger, this.#rewriter));
    // A map keeps the order of insertion, so its first key is the one used least recently.
    open.delete(key);
    open.set(key, session);
    if (open.size > MAX_OPEN[kind]) open.delete(open.keys().next().value!);
    await session.log.refresh();
    return session;
  }

  async delete(agentDir: string | undefined, sessionId: string): Promise<void> {
    const path = this.#pathOf(agentDir, sessionId);
    this.#open.inMemory.delete(sessionId);
    if (!path) return;
    this.#open.onDisk.delete(path);
    await rm(path, { force: true });
  }

  #pathOf(agentDir: string | undefined, sessionId: string): string | undefined {
    const { engineId } = this;
    if (typeof sessionId !== "string") throw new TypeError(`Engine "${engineId}" needs a sessionId.`);
    return (
      agentDir && join(agentDir, "ctxengine", encodeURIComponent(engineId), `${fileNameOf(sessionId)}.jsonl`)
    );
  }
}
