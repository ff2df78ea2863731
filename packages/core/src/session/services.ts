import type {
  CompactionRequest,
  EngineStorage,
  HostServices,
  Llm,
  Logger,
  MemoryHit,
  MemoryNote,
  MemoryProvider,
  Message,
  TranscriptReader,
} from "@ctxengine/plugin-sdk";
import { callContext, mergeRequests, reasonOf } from "@ctxengine/plugin-sdk/internal";
import { z } from "zod";
import { EngineCall } from "../engines/call.js";
import { boundLlm } from "../engines/llm.js";
import { ContextError } from "../errors.js";
import { liveHits } from "./memory.js";
import type { Needs } from "./state.js";
import { keyPrefix, scopeStorage, sessionStorage, type StorageNeeds } from "./storage.js";
import { transcriptReader } from "./transcript.js";

export type ServicesNeeds = Needs<
  "key" | "journal" | "caches" | "scope" | "llm" | "fail" | "noteDegraded",
  "timeouts" | "memory" | "parts" | "emitter"
> &
  StorageNeeds;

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
  readonly #state: ServicesNeeds;
  readonly #call: EngineCall;
  readonly #owner: { kind: "engine" | "memory"; id: string };
  readonly #turnFirstSeq: number | undefined;
  #transcript: TranscriptReader | undefined;

  constructor(
    state: ServicesNeeds,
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
    return (this.#transcript ??= transcriptReader(this.#state.journal, this.#call, this.#turnFirstSeq));
  }

  get llm(): Llm | undefined {
    const { llm, environment } = this.#state;
    return llm && boundLlm(llm, this.#call, environment.timeouts.compactMs);
  }

  get revision(): number {
    return this.#state.journal.revision;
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
      // Hits that are left out must not take the places of others.
      for (let asked = limit; ; asked *= 4) {
        const found = hitsSchema.parse(await provider.search({ ...params, query, limit: asked }));
        const live = await liveHits(store, found);
        if (live.length >= limit || found.length < asked || asked > limit * 4) return live;
      }
    });
    return hits?.slice(0, limit) ?? [];
  };

  readonly writeMemory = async (notes: MemoryNote[]): Promise<void> => {
    if (this.#state.environment.memory) await this.#call.awaitStore(() => this.#state.ownership.recheck());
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
