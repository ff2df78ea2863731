import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { ContextError, createContextHost, type HostOptions, memoryStore } from "@ctxengine/core";
import workingSet from "@ctxengine/engine-working-set";
import { isStageFailure } from "@ctxengine/plugin-sdk/internal";
import { expire } from "./expiry.js";
import { Fitter } from "./fit.js";
import { admit, isLoopback, Rejection } from "./http/access.js";
import { decodedBody, readBody } from "./http/body.js";
import { type Answer, type Forwarded, relay, Upstream } from "./http/upstream.js";
import { INSPECTOR_PATH, inspectorPage, type RenderSession } from "./inspector.js";
import { apiOf, unreadApiOf } from "./routes.js";
import type { Totals } from "./totals.js";

const MAX_LOGGED_FAILURES = 100;
const DAY_MS = 86_400_000;
const DEFAULTS = {
  maxBodyBytes: 64 * 2 ** 20,
  keepDays: 14,
  maxOpenSessions: 256,
  maxOpenBytes: 16 * 2 ** 20,
  leaseMs: 10_000,
};

export interface ProxyOptions extends Pick<
  HostOptions,
  "engine" | "config" | "plugins" | "store" | "llm" | "logger" | "onEvent"
> {
  /** `auto`, the default, cuts when that pays, and `window` when the model needs it. A number is the most tokens in a prompt. */
  budget?: HostOptions["tokenBudget"];
  /** Conversations that were not used for this long are deleted. Default 14. */
  keepDays?: number;
  /** Before and after decompression. Default: 64 MiB. */
  maxBodyBytes?: number;
  /** A request that is not fitted within this time goes as it came. Default: 20 s, or 200 s with `llm`. */
  patienceMs?: number;
  /** Gives the inspector's page for a stored session, or for the id "" the list of them. Without it there is no inspector. */
  inspect?: RenderSession;
  /** Where the client works, if there is only one. It names conversations in the inspector. */
  folder?: string;
}

export interface ListenOptions {
  /** The provider's address. A request's path is added to it. Without one, only the inspector is served. */
  upstream?: string;
  /** Default: any free one. */
  port?: number;
  /** Default 127.0.0.1. Any but a loopback address needs `token`. */
  address?: string;
  /** Asked of every client, as `/t/TOKEN` before its path or in the header `x-ctxengine-token`. */
  token?: string;
  /** Opens the inspector, and with it everyone's conversations. Default: a random one. */
  inspectorToken?: string;
  /** Asked before each request goes on. It may give a reason to refuse it. */
  refusal?: () => string | undefined;
}

export interface Listening {
  /** With no token in it. */
  url: string;
  /** With the inspector's token in it. */
  inspectorUrl: string;
}

export interface Proxy {
  /** It may be called once for each upstream. */
  listen(options: ListenOptions): Promise<Listening>;
  readonly totals: Readonly<Totals>;
  /** Resolves when all that has passed through is stored and counted. */
  idle(): Promise<void>;
  close(): Promise<void>;
}

/** In the shape that Anthropic's and OpenAI's clients both read. */
function rejectionAnswer({ status, message }: Rejection): Answer {
  const body = JSON.stringify({
    type: "error",
    error: { type: "proxy_error", message: `ctxengine: ${message}` },
  });
  return {
    status,
    headers: { "content-type": "application/json", connection: "close" },
    body: [Buffer.from(body)],
  };
}

export function createProxy(options: ProxyOptions = {}): Proxy {
  const {
    budget = "auto",
    keepDays = DEFAULTS.keepDays,
    maxBodyBytes = DEFAULTS.maxBodyBytes,
    inspect,
    folder,
    store = memoryStore(),
    patienceMs = options.llm ? 200_000 : 20_000,
    ...hostOptions
  } = options;
  const { logger = console, engine = options.config?.plugins?.slots?.contextEngine ?? workingSet } = options;
  const host = createContextHost({
    ...hostOptions,
    recordCalls: true,
    store,
    engine,
    tokenBudget: budget,
    maxOpenSessions: DEFAULTS.maxOpenSessions,
    maxOpenBytes: DEFAULTS.maxOpenBytes,
    timeouts: { leaseMs: DEFAULTS.leaseMs },
  });
  // No caller reads a prompt's report here, so a stage that fails would go unnoticed.
  const logged = new Set<string>();
  host.on("degraded", ({ engineId, reason }) => {
    if (!isStageFailure(reason) || logged.has(reason) || logged.size >= MAX_LOGGED_FAILURES) return;
    logged.add(reason);
    logger.warn(`${engineId}: ${reason}`);
  });
  const fitter = new Fitter(host, logger, patienceMs);
  const reported = new Set<string | undefined>();
  const closers: (() => Promise<unknown>)[] = [];

  const sweep = (): Promise<void> =>
    expire(host, store, Date.now() - keepDays * DAY_MS).catch((error: unknown) =>
      logger.warn(`Old conversations were not deleted: ${String(error)}`),
    );
  let sweeping = sweep();
  const timer = setInterval(() => (sweeping = sweep()), DAY_MS / 4).unref();

  async function forward(request: Forwarded & { body: Buffer }, upstream: Upstream): Promise<Answer> {
    const api = apiOf(request);
    // Other routes carry messages too, such as the one that counts tokens.
    if (!api && host.rewritesMessages && request.body.length > 0)
      throw new Rejection(400, "The engine rewrites messages, and cannot read this route. Nothing was sent.");
    if (!api) {
      const unread = unreadApiOf(request.path);
      if (unread && !reported.has(unread))
        logger.warn(`Requests to ${unread} are passed on, and not fitted.`);
      reported.add(unread);
      return upstream.send(request);
    }
    try {
      const bytes = await decodedBody(request.body, request.headers["content-encoding"], maxBodyBytes);
      return await fitter.fit(request, bytes, api, upstream);
    } catch (error) {
      if (error instanceof Rejection || request.signal.aborted) throw error;
      // A parser's message quotes the body.
      const reason = error instanceof SyntaxError ? "its body is not JSON" : String(error);
      if (host.rewritesMessages) {
        const isLasting = error instanceof SyntaxError || ContextError.is(error, "HOST_UNSUPPORTED");
        throw new Rejection(
          isLasting ? 400 : 503,
          `The request was not rewritten, and so not sent: ${reason}`,
        );
      }
      logger.warn(`A request went through as it came: ${reason}`);
      return upstream.send(request);
    }
  }

  async function listen({
    port = 0,
    address = "127.0.0.1",
    token,
    inspectorToken,
    refusal,
    ...rest
  }: ListenOptions): Promise<Listening> {
    if (!token && !isLoopback(address)) throw new Error(`To listen on ${address}, the proxy needs a token.`);
    const tokens = {
      client: token || undefined,
      inspector: inspectorToken || randomBytes(16).toString("base64url"),
    };
    if (tokens.client === tokens.inspector)
      throw new Error("The inspector's token must differ from the clients'.");
    const upstream = rest.upstream === undefined ? undefined : new Upstream(rest.upstream);

    async function answer(request: IncomingMessage, signal: AbortSignal): Promise<Answer> {
      const { path, headers, role } = admit(request, tokens);
      const { method = "GET" } = request;
      if (inspect && path.startsWith(INSPECTOR_PATH)) {
        if (role !== "inspector")
          throw new Rejection(401, "Open the inspector by the address that the proxy printed.");
        return inspectorPage(path, inspect);
      }
      if (!upstream || role === "inspector") throw new Rejection(404, "There is no such page.");
      const reason = refusal?.();
      if (reason) throw new Rejection(400, reason);
      if (headers.upgrade?.toLowerCase() === "websocket")
        throw new Rejection(426, "WebSockets are not served.");
      return forward(
        { method, path, headers, body: await readBody(request, maxBodyBytes), signal, folder },
        upstream,
      );
    }
    async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
      const hangUp = new AbortController();
      response.once("close", () => response.writableFinished || hangUp.abort());
      const answered = await answer(request, hangUp.signal).catch((error: unknown) =>
        rejectionAnswer(error instanceof Rejection ? error : new Rejection(500, String(error))),
      );
      // A stream that breaks does so for the client too, which is all that it needs to know.
      await relay(answered, response).catch(() => response.destroy());
    }

    const server = createServer((request, response) => void serve(request, response));
    await once(server.listen(port, address), "listening");
    closers.push(async () => {
      server.close().closeAllConnections();
      await upstream?.close();
    });
    const url = `http://${address.includes(":") ? `[${address}]` : address}:${(server.address() as AddressInfo).port}`;
    return { url, inspectorUrl: `${url}/t/${encodeURIComponent(tokens.inspector)}${INSPECTOR_PATH}` };
  }

  return {
    listen,
    totals: fitter.totals,
    idle: () => host.idle(),
    async close() {
      clearInterval(timer);
      await Promise.all([sweeping, ...closers.map((close) => close())]);
      await host.dispose();
    },
  };
}
