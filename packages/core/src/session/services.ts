import type {
  CompactionRequest,
  EngineStorage,
  HostServices,
  Llm,
  LoggedMessage,
  Logger,
  MemoryHit,
  MemoryNote,
  MemoryProvider,
  Message,
  StorageChange,
  TranscriptReader,
} from "@ctxengine/plugin-sdk";
import { callContext, mergeRequests, prefixed, reasonOf } from "@ctxengine/plugin-sdk/internal";
import { z } from "zod";
import { EngineCall } from "../engines/call.js";
import { ContextError } from "../errors.js";
import type { LogWriter } from "../history/log-writer.js";
import { liveHits } from "../history/memory-notes.js";
import { loggedMessage, readTranscript } from "../history/read.js";
import type { StateReader, StateWriteOptions } from "../store/store.js";
import type { SessionState } from "./state.js";

type Write = (changes: StorageChange[], options: StateWriteOptions) => Promise<boolean>;

/** A plugin's part of the keys. No id's prefix begins with another's. */
function keyPrefix(kind: "engine" | "memory", id: string): string {
  return `${kind}/${id.replaceAll("%", "%25").replaceAll("/", "%2F")}/`;
}

function storageUnder(
  prefix: string,
  state: SessionState,
  call: EngineCall,
  reader: StateReader,
  write: Write,
): EngineStorage {
  return prefixed(
    {
      get: (key) => call.awaitStore(() => reader.get(key)),
      list: (query) => call.awaitStore(() => reader.list(query)),
      write: (changes, options = {}) =>
        state.writeFor(call, () => call.awaitStore(() => write(changes, options))),
    },
    prefix,
  );
}

function sessionStorage(prefix: string, state: SessionState, call: EngineCall): EngineStorage {
  const { writer } = state;
  return storageUnder(prefix, state, call, writer.log.state, (changes, options) =>
    writer.writeState(changes, options, () => call.throwIfStopped()),
  );
}

function scopeStorage(prefix: string, state: SessionState, call: EngineCall): EngineStorage {
  if (state.scope === undefined) return sessionStorage(`unscoped/${prefix}`, state, call);
  const shared = state.environment.store.scopeState(state.scope, state.damageOptions);
  return storageUnder(prefix, state, call, shared, async (changes, options) => {
    // These rows need no lease, so nothing else would notice that another host has deleted the session.
    await state.ownership.storeScope();
    await state.ownership.refreshAndCheck();
    return state.ownership.storedScope !== undefined && shared.write(state.key, changes, options);
  });
}

const DEFAULT_PAGE = 200;
const MAX_PAGE = 10_000;

async function getMessages(writer: LogWriter, seqs: readonly number[]): Promise<LoggedMessage[]> {
  const entries = await writer.log.get(seqs.filter((seq) => Number.isSafeInteger(seq) && seq > 0));
  return entries.flatMap((entry) => (entry.type === "message" ? [loggedMessage(writer, entry)] : []));
}

/**
 * The log as one call may read it. `turnFirstSeq` is the start of the turn that the call is about.
 * V8 would keep an object literal with getters, and with it the whole call, until a major GC.
 */
class CallTranscript implements TranscriptReader {
  readonly #writer: LogWriter;
  readonly read: TranscriptReader["read"];
  readonly get: TranscriptReader["get"];
  readonly seqOf: TranscriptReader["seqOf"];

  constructor(writer: LogWriter, call: EngineCall, turnFirstSeq?: number) {
    let furthest = 0;
    this.#writer = writer;
    this.read = async ({ after = 0, limit = DEFAULT_PAGE, includeCurrentTurn = false } = {}) => {
      if (!(Number.isSafeInteger(after) && after >= 0 && limit >= 1)) {
        throw new RangeError("transcript.read: `after` is a cursor, and `limit` is at least 1.");
      }
      const beforeSeq = includeCurrentTurn
        ? Infinity
        : (turnFirstSeq ?? writer.active.turnFirstSeq ?? Infinity);
      const page = await call.awaitStore(() =>
        readTranscript(writer, after, Math.min(limit, MAX_PAGE), beforeSeq),
      );
      if (page.hasMore && page.cursor > furthest) call.noteProgress();
      furthest = Math.max(furthest, page.cursor);
      return page;
    };
    this.get = (seqs) => call.awaitStore(() => getMessages(writer, seqs));
    this.seqOf = (message) => writer.active.seqOf(message);
  }

  get head(): number {
    return this.#writer.active.head.seq;
  }

  get abandoned(): TranscriptReader["abandoned"] {
    return this.#writer.active.abandoned;
  }
}

const DEFAULT_MEMORY_HITS = 5;
const hitsSchema = z.array(z.looseObject({ text: z.string() }));

/** The host's services for one call of one plugin. Its functions are bound, so that a plugin can pass them on. */
export class Services implements HostServices {
  readonly sessionKey: string;
  readonly scope: string | undefined;
  readonly logger: Logger;
  readonly countText: (text: string) => number;
  readonly countMessage: (message: Message) => number;
  /** What the plugin asked for during the call. */
  request: CompactionRequest | undefined;
  readonly #state: SessionState;
  readonly #call: EngineCall;
  readonly #owner: { kind: "engine" | "memory"; id: string };
  readonly #turnFirstSeq: number | undefined;
  #transcript: TranscriptReader | undefined;

  constructor(
    state: SessionState,
    call: EngineCall,
    owner: { kind: "engine" | "memory"; id: string },
    turnFirstSeq?: number,
  ) {
    const { emitter, parts } = state.environment;
    this.sessionKey = state.key;
    this.scope = state.scope;
    this.logger = emitter.loggerOf(owner.id);
    this.countText = parts.counter.countText;
    this.countMessage = parts.countMessage;
    this.#state = state;
    this.#call = call;
    this.#owner = owner;
    this.#turnFirstSeq = turnFirstSeq;
  }

  get storage(): EngineStorage {
    return sessionStorage(keyPrefix(this.#owner.kind, this.#owner.id), this.#state, this.#call);
  }

  get scopeStorage(): EngineStorage {
    return scopeStorage(keyPrefix(this.#owner.kind, this.#owner.id), this.#state, this.#call);
  }

  get transcript(): TranscriptReader {
    return (this.#transcript ??= new CallTranscript(this.#state.writer, this.#call, this.#turnFirstSeq));
  }

  get llm(): Llm | undefined {
    return this.#state.llmFor(this.#call);
  }

  get revision(): number {
    return this.#state.writer.revision;
  }

  readonly timeLeftMs = (): number => this.#call.timeLeftMs();

  readonly sessionCache = <T>(name: string, create: () => T): T => {
    const { caches } = this.#state;
    const key = `${this.#owner.kind}\0${this.#owner.id}\0${name}`;
    if (!caches.has(key)) caches.set(key, create());
    return caches.get(key) as T;
  };

  readonly requestCompaction = (request: CompactionRequest = {}): void => {
    this.request = mergeRequests(this.request, request);
  };

  readonly reportDegraded = (reason: string): void =>
    this.#state.noteDegraded(this.#owner.id, reasonOf(reason));

  readonly searchMemory = async (
    query: string,
    { limit = DEFAULT_MEMORY_HITS } = {},
  ): Promise<MemoryHit[]> => {
    const hits = await this.#askMemory("searchMemory", "assemble", async (provider, params) => {
      const { store } = this.#state.environment;
      // Hits that are filtered out must not count towards the limit.
      for (let asked = limit; ; asked *= 4) {
        const found = hitsSchema.parse(await provider.search({ ...params, query, limit: asked }));
        const live = await liveHits(store, found);
        if (live.length >= limit || found.length < asked || asked > limit * 4) return live;
      }
    });
    return hits?.slice(0, limit) ?? [];
  };

  readonly writeMemory = async (notes: MemoryNote[]): Promise<void> => {
    if (this.#state.environment.memory)
      await this.#call.awaitStore(() => this.#state.ownership.refreshAndCheck());
    await this.#askMemory("writeMemory", "compact", async (provider, params) =>
      provider.write?.({ ...params, notes }),
    );
  };

  /** The memory plugin's failure is reported, and is not the engine's. */
  async #askMemory<T>(
    service: string,
    onlyDuring: string,
    ask: (
      provider: MemoryProvider,
      params: { sessionKey: string; scope?: string; abortSignal: AbortSignal },
    ) => Promise<T>,
  ): Promise<T | undefined> {
    const state = this.#state;
    if (this.#call.operation !== onlyDuring || this.#call.ended) {
      throw new ContextError("SERVICE_UNAVAILABLE", `${service} works only during ${onlyDuring}.`);
    }
    const { memory } = state.environment;
    if (!memory) return undefined;
    const call = new EngineCall(service, { ms: this.timeLeftMs() / 2 }, this.#call.signal);
    const services = new Services(state, call, { kind: "memory", id: memory.id });
    const params = { sessionKey: this.sessionKey, scope: this.scope, abortSignal: call.signal };
    try {
      return await call.run(() => callContext().run({ services }, () => ask(memory.provider, params)));
    } catch (error) {
      this.#call.signal.throwIfAborted();
      state.fail(service, error);
      state.noteDegraded(memory.id, `The memory plugin failed in ${service}: ${reasonOf(error)}`);
      return undefined;
    }
  }
}
