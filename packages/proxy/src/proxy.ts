import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { ContextError, createContextHost, type HostOptions } from "@ctxengine/core";
import { SESSION_PREFIX } from "./conversation.js";
import { dialectOf, Fitter } from "./fit.js";
import { admit, isLoopback, Rejection } from "./http/access.js";
import { readBody, textOfBody } from "./http/body.js";
import { type Answer, type Forwarded, relay, Upstream } from "./http/upstream.js";
import { INSPECTOR_PATH, inspectorPage, type RenderSession } from "./inspector.js";
import type { Totals } from "./usage.js";
import workingSet from "@ctxengine/engine-working-set";
const DAY_MS = 86_400_000;
const DEFAULTS = { maxBodyBytes: 64 * 2 ** 20, keepDays: 14, maxOpenSessions: 256, leaseMs: 10_000 };

export interface ProxyOptions extends Pick<
  HostOptions,
  "engine" | "config" | "plugins" | "store" | "llm" | "logger" | "onEvent"
> {
  /** The most tokens in a prompt. Default: by each request's model. */
  budget?: number;
  /** Conversations that were not used for this long are deleted. Default 14. */
  keepDays?: number;
  /** Before and after decompression. Default: 64 MiB. */
  maxBodyBytes?: number;
  /** A request that is not fitted within this time goes as it came. Default: 20 s, or 200 s with `llm`. */
  patienceMs?: number;
  /** Gives the inspector's page for a stored session. Without it there is no inspector. */
  inspect?: RenderSession;
}

export interface ListenOptions {
  /** The provider's address. A request's path is added to it. */
  upstream: string;
  /** Default: any free one. */
  port?: number;
  /** Default 127.0.0.1. Any but a loopback address needs `token`. */
  address?: string;
  /** Asked of every request, as `/t/TOKEN` before its path or in the header `x-ctxengine-token`. */
  token?: string;
}

export interface Listening {
  /** With no token in it. */
  url: string;
  /** The inspector always needs a token. Where none was given, this holds one that was made up. */
  inspectorUrl: string;
}

export interface Proxy {
  /** It may be called once for each upstream. */
  listen(options: ListenOptions): Promise<Listening>;
  readonly totals: Readonly<Totals>;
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
    budget,
    keepDays = DEFAULTS.keepDays,
    maxBodyBytes = DEFAULTS.maxBodyBytes,
    inspect,
    patienceMs = options.llm ? 200_000 : 20_000,
    ...hostOptions
  } = options;
  const { logger = console, engine = options.config?.plugins?.slots?.contextEngine ?? workingSet } = options;
  const host = createContextHost({
    ...hostOptions,
    engine,
    tokenBudget: budget,
    maxOpenSessions: DEFAULTS.maxOpenSessions,
    timeouts: { leaseMs: DEFAULTS.leaseMs },
  });
  const fitter = new Fitter(host, logger, patienceMs);
  const closers: (() => Promise<unknown>)[] = [];

  async function expire(): Promise<void> {
    for (const { sessionKey, updatedAt } of await host.listSessions())
      if (sessionKey.startsWith(SESSION_PREFIX) && updatedAt < Date.now() - keepDays * DAY_MS)
        await host.deleteSession(sessionKey);
  }
  const sweep = (): Promise<void> =>
    expire().catch((error: unknown) => logger.warn(`Old conversations were not deleted: ${String(error)}`));
  let sweeping = sweep();
  const timer = setInterval(() => (sweeping = sweep()), DAY_MS / 4).unref();

  async function forward(request: Forwarded & { body: Buffer }, upstream: Upstream): Promise<Answer> {
    const dialect = dialectOf(request);
    // Other routes carry messages too, such as the one that counts tokens.
    if (!dialect && host.rewritesMessages && request.body.length > 0)
      throw new Rejection(400, "The engine rewrites messages, and cannot read this route. Nothing was sent.");
    if (!dialect) return upstream.send(request);
    try {
      const text = await textOfBody(request.body, request.headers["content-encoding"], maxBodyBytes);
      return await fitter.fit(request, text, dialect, upstream);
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
    token: given,
    ...rest
  }: ListenOptions): Promise<Listening> {
    if (!given && !isLoopback(address)) throw new Error(`To listen on ${address}, the proxy needs a token.`);
    const token = given || randomBytes(16).toString("base64url");
    const upstream = new Upstream(rest.upstream);

    async function answer(request: IncomingMessage, signal: AbortSignal): Promise<Answer> {
      const { path, hasToken } = admit(request, token, Boolean(given));
      const { method = "GET", headers } = request;
      if (inspect && path.startsWith(INSPECTOR_PATH)) {
        if (!hasToken) throw new Rejection(401, "Open the inspector by the address that the proxy printed.");
        return inspectorPage(path, host, inspect);
      }
      if (headers.upgrade?.toLowerCase() === "websocket")
        throw new Rejection(426, "WebSockets are not served.");
      return forward(
        { method, path, headers, body: await readBody(request, maxBodyBytes), signal },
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
      await upstream.close();
    });
    const url = `http://${address.includes(":") ? `[${address}]` : address}:${(server.address() as AddressInfo).port}`;
    return { url, inspectorUrl: `${url}/t/${encodeURIComponent(token)}${INSPECTOR_PATH}` };
  }

  return {
    listen,
    totals: fitter.totals,
    async close() {
      clearInterval(timer);
      await Promise.all([sweeping, ...closers.map((close) => close())]);
      await host.dispose();
    },
  };
}
