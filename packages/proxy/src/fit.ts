import { type Api, isStoreFault, type ModelCall } from "@ctxengine/adapters/wire";
import { ContextError, type ContextHost, type Session } from "@ctxengine/core";
import type { Logger } from "@ctxengine/plugin-sdk";
import { callerOf, Conversations, privateIdOf } from "./conversation.js";
import { Rejection } from "./http/access.js";
import type { Answer, Forwarded, Upstream } from "./http/upstream.js";
import { type ConversationRequest, ProxiedCall } from "./proxied-call.js";
import { Tally } from "./totals.js";

const OUTAGE_MS = 60_000;

type OpenSession = (call: ModelCall) => Promise<Session>;

class FitTimeout extends Error {}

/** Fits each request in its stored session, or in one in memory if the store fails or hangs. */
export class Fitter {
  private readonly tally = new Tally();
  readonly totals = this.tally.totals;
  private readonly conversations: Conversations;
  /** A store that has hung is not waited for again until then. */
  private outage: { cause: unknown; until: number } | undefined;

  constructor(
    private readonly host: ContextHost,
    private readonly logger: Logger,
    private readonly timeoutMs: number,
  ) {
    this.conversations = new Conversations(host);
    host.on("compaction", ({ status }) => void (this.totals.cuts += Number(status === "applied")));
  }

  /** Throws a `Rejection` or an abort for the client. After any other error nothing has been sent, and the request can go as it came. */
  async fit(request: Forwarded, bytes: Buffer, api: Api, upstream: Upstream): Promise<Answer> {
    const caller = callerOf(request.headers, api.path.source);
    const parsed = this.conversations.parse(caller, bytes);
    const input = { request, parsed, api, caller, upstream };
    const inMemory = (cause: unknown): Promise<Answer> =>
      this.fitInTime(input, async (call) => this.host.standby(privateIdOf(caller, call), cause));
    if (this.outage && Date.now() < this.outage.until) return inMemory(this.outage.cause);
    try {
      return await this.fitInTime(input, (call) => this.conversations.open(caller, call, parsed));
    } catch (error) {
      // The rest of a run whose conversation was deleted is fitted too, and not stored.
      const canFitInMemory = isStoreFault(error) || ContextError.is(error, "SESSION_DELETED");
      if (error instanceof Rejection || request.signal.aborted || !canFitInMemory) throw error;
      if (error instanceof FitTimeout) this.outage = { cause: error, until: Date.now() + OUTAGE_MS };
      return inMemory(error);
    }
  }

  /** The time limit holds until the request goes to the provider. */
  private fitInTime({ request, upstream, ...rest }: ConversationRequest, open: OpenSession): Promise<Answer> {
    // `AbortSignal.any` refers to its signals weakly, which would keep each request's bodies until a major GC.
    const stop = new AbortController();
    request.signal.throwIfAborted();
    request.signal.addEventListener("abort", () => stop.abort(request.signal.reason));
    return new Promise((resolve, reject) => {
      function send(forwarded: Forwarded): ReturnType<Upstream["send"]> {
        clearTimeout(timer);
        return upstream.send(forwarded);
      }
      const input = {
        ...rest,
        request: { ...request, signal: stop.signal },
        upstream: { send, url: upstream.url },
      };
      const call = new ProxiedCall(input, this.tally, this.logger);
      const timer = setTimeout(() => {
        stop.abort(new FitTimeout(`It was not fitted within ${this.timeoutMs} ms.`));
        reject(stop.signal.reason);
      }, this.timeoutMs);
      open(call.modelCall)
        .then((session) => call.answer(session))
        .finally(() => clearTimeout(timer))
        .then(resolve, reject);
    });
  }
}
