import { buffer } from "node:stream/consumers";
import {
  accountOf,
  type Api,
  exchange,
  isStoreFault,
  type Json,
  type ModelCall,
  type Received,
  runEngineTool,
} from "@ctxengine/adapters/wire";
import { ContextError, type ContextHost, createO200kCounter, type Session } from "@ctxengine/core";
import type { Logger, ToolCallBlock } from "@ctxengine/plugin-sdk";
import { clientFactsOf } from "./clients.js";
import { callerOf, Conversations, privateIdOf, splitBilling } from "./conversation.js";
import { Rejection } from "./http/access.js";
import { decoded } from "./http/body.js";
import type { JsonBody } from "./http/json-body.js";
import { type Answer, type Forwarded, Refusal, unbroken, type Upstream, without } from "./http/upstream.js";
import { splitModel } from "./routes.js";
import { labelOf } from "./label.js";
import { postWithTools, withLateRefusal } from "./tools/loop.js";
import { tokensForAnswers } from "./tools/steps.js";
import { Tally } from "./totals.js";
import { withMore } from "./usage.js";

const OUTAGE_MS = 60_000;

/**
 * The engine's tools are offered only beside the client's, which show that the model supports tools.
 * Codex lists its own in its input.
 */
function mayOfferTools({ tools, input, tool_choice: choice = "auto", n = 1 }: Json): boolean {
  const hasTools =
    tools?.length > 0 || (Array.isArray(input) && input.some((item) => item.type === "additional_tools"));
  return hasTools && (choice?.type ?? choice) === "auto" && n === 1;
}

type OpenSession = (call: ModelCall) => Promise<Session>;

class FitTimeout extends Error {}

/** Fits the requests that carry a conversation. */
export class Fitter {
  private readonly tally = new Tally();
  readonly totals = this.tally.totals;
  private readonly counter = createO200kCounter();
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
    const body = this.conversations.parse(caller, bytes);
    const fitIn = (open: OpenSession): Promise<Answer> => this.fitInTime(request, body, api, upstream, open);
    const inMemory = (cause: unknown): Promise<Answer> =>
      fitIn(async (call) => this.host.standby(privateIdOf(caller, call), cause));
    if (this.outage && Date.now() < this.outage.until) return inMemory(this.outage.cause);
    try {
      return await fitIn((call) => this.conversations.open(caller, call, body));
    } catch (error) {
      // The rest of a run whose conversation was deleted is fitted too, and not stored.
      const canFitInMemory = isStoreFault(error) || ContextError.is(error, "SESSION_DELETED");
      if (error instanceof Rejection || request.signal.aborted || !canFitInMemory) throw error;
      if (error instanceof FitTimeout) this.outage = { cause: error, until: Date.now() + OUTAGE_MS };
      return inMemory(error);
    }
  }

  private fitInTime(
    request: Forwarded,
    body: JsonBody,
    api: Api,
    upstream: Upstream,
    open: OpenSession,
  ): Promise<Answer> {
    // `AbortSignal.any` refers to its signals weakly, which would keep each request's bodies until a major GC.
    const stop = new AbortController();
    request.signal.throwIfAborted();
    request.signal.addEventListener("abort", () => stop.abort(request.signal.reason));
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        stop.abort(new FitTimeout(`It was not fitted within ${this.timeoutMs} ms.`));
        reject(stop.signal.reason);
      }, this.timeoutMs);
      function send(forwarded: Forwarded): ReturnType<Upstream["send"]> {
        clearTimeout(timer);
        return upstream.send(forwarded);
      }
      this.exchange({ ...request, signal: stop.signal }, body, api, { send, url: upstream.url }, open)
        .finally(() => clearTimeout(timer))
        .then(resolve, reject);
    });
  }

  private async exchange(
    request: Forwarded,
    parsed: JsonBody,
    api: Api,
    upstream: Pick<Upstream, "send" | "url">,
    open: OpenSession,
  ): Promise<Answer> {
    const body = parsed.value as Json;
    const { rest, restore } = splitModel(request.path, splitBilling(body));
    const read = api.callOf(rest);
    const session = await open(read);
    const offered = mayOfferTools(body) ? await session.tools() : [];
    const tools = offered.filter(({ name }) => !read.tools.some((own) => own.name === name));
    const { signal } = request;
    let head!: Omit<Answer, "body">;
    /** What the client gets if we fail after the provider has answered. */
    let fallback: Answer | Rejection | undefined;
    /** Of the first call, before any step of the engine's tools. */
    let sentBytes: number | undefined;
    let tokens = 0;
    // The host keeps room for the engine's tools, also while they are not yet offered.
    let unsentToolTokens = 0;
    const { countText } = this.counter;
    const bytes = parsed.bytes.length;
    const client = clientFactsOf(request.headers, body, read.model, upstream.url);
    const [, [clientSession, subagent]] = callerOf(request.headers, api.path.source);
    const counter = await this.tally.begin({
      conversation: session.id,
      clientSession: typeof clientSession === "string" ? clientSession : undefined,
      isMain: mayOfferTools(body) && !subagent && !request.headers["x-parent-session-id"],
      model: read.model,
      client,
      bytes,
    });

    const post = async (fitted: Json): Promise<Received> => {
      const isChanged = fitted !== rest;
      // We must be able to read the reply, to keep the engine's calls from the client.
      const headers = isChanged
        ? without(request.headers, "content-encoding", "accept-encoding")
        : request.headers;
      const sent = isChanged ? parsed.encode(restore(fitted)) : request.body;
      sentBytes ??= isChanged ? sent.length : bytes;
      const answer = await upstream.send({ ...request, headers, body: sent });
      fallback = answer;
      const stream = unbroken(decoded(answer.body, answer.headers["content-encoding"]), signal);
      fallback = new Rejection(502, "The upstream's answer could not be passed on.");
      head = {
        status: answer.status,
        headers: without(answer.headers, "content-encoding", "content-length"),
      };
      if (answer.status < 300) return { chunks: stream };
      const refusal = await buffer(stream);
      throw new Refusal((fallback = { ...head, body: [refusal] }), refusal.toString());
    };
    try {
      const chunks = await exchange(api, api.resume?.(rest) ?? rest, {
        session,
        signal,
        describe: () => ({
          ...read,
          client,
          keepFree: tokensForAnswers(session.id),
          isImmutable: true,
          tools: [...read.tools, ...tools],
          account: accountOf(request.headers, { baseURL: String(upstream.url) }),
          trustsList: true,
          onUsage(usage) {
            counter.answered(usage, sentBytes ?? bytes);
            return withMore(usage, "input", unsentToolTokens);
          },
        }),
        send(fitted, fitting) {
          const label = fitting && labelOf(request, [clientSession, subagent], fitting.outgoing, read.tools);
          fitting?.outgoing.note({ label, tools: read.tools });
          sentBytes = undefined;
          // New tools invalidate the provider's cache and signed thinking, so they wait until the engine changes the prompt.
          const isCut = fitting?.outgoing.isUnchanged === false;
          unsentToolTokens = fitting && !isCut && tools.length > 0 ? countText(JSON.stringify(tools)) : 0;
          tokens = Math.max(0, (fitting?.outgoing.tokens ?? 0) - unsentToolTokens);
          if (!fitting || !isCut || tools.length === 0) return post(fitted);
          const run = ({ name, arguments: input }: ToolCallBlock): Promise<string> =>
            fitting.within((locked) => runEngineTool(locked.session, name, input, signal)).catch(String);
          const betas = String(request.headers["anthropic-beta"]);
          const loop = {
            api,
            fitting,
            sessionId: session.id,
            tools,
            clientTools: read.tools,
            betas,
            countText,
            post,
            run,
            onUsage: counter.step,
          };
          return postWithTools(loop, body.stream);
        },
      });

      this.totals.requests++;
      this.totals.sent += tokens;
      return { ...head, body: withLateRefusal(chunks, body.stream, this.logger) };
    } catch (error) {
      const refusal = [error, (error as Error).cause].find((each) => each instanceof Refusal);
      if (refusal) return refusal.answer;
      if (!fallback || error instanceof Rejection || signal.aborted) throw error;
      this.logger.warn(`A request failed after the upstream had answered: ${String(error)}`);
      if (fallback instanceof Rejection) throw fallback;
      return fallback;
    }
  }
}
