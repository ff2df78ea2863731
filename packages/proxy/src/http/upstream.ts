import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { BlockList, isIPv4 } from "node:net";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Chunks } from "@ctxengine/adapters/wire";
import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { isLoopback, Rejection } from "./access.js";

const HOP_BY_HOP = `connection keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer
  transfer-encoding upgrade expect host`.split(/\s+/);
/** A model may think for longer than any default. The client's own timeout holds. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

export interface Forwarded {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer | string;
  signal: AbortSignal;
  /** Where the client works, if that is known. */
  folder?: string;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Chunks;
}

export function without(headers: IncomingHttpHeaders, ...names: string[]): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const named = String(headers.connection ?? "")
    .toLowerCase()
    .split(/\s*,\s*/);
  return without(headers, ...HOP_BY_HOP, ...named);
}

/** The upstream's answer with a status of failure. The host reads `status` and `body`. */
export class Refusal extends Error {
  readonly status: number;

  constructor(
    readonly answer: Answer,
    readonly body: string,
  ) {
    super(`The upstream answered ${answer.status}.`);
    this.status = answer.status;
  }
}

/** An answer that breaks off is the upstream's failure, and no reason to send the request again. */
export async function* withBreakAs502(body: Readable, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    yield* body;
  } catch (error) {
    signal.throwIfAborted();
    throw new Rejection(502, `The upstream's answer broke off: ${(error as Error).message}`);
  }
}

/** undici reads names and single addresses in `NO_PROXY`, but no ranges such as `10.0.0.0/8`. */
function isInExemptRange(hostname: string, noProxy = ""): boolean {
  const ranges = new BlockList();
  for (const [, network = "", bits] of noProxy.matchAll(/([\d.]+)\/(\d+)/g))
    if (isIPv4(network) && Number(bits) <= 32) ranges.addSubnet(network, Number(bits));
  return isIPv4(hostname) && ranges.check(hostname);
}

/** Leaves the machine as the client would have: through the HTTP proxy that the environment names, if any. */
function agentFor({ hostname }: URL): Dispatcher {
  const variable = (name: string): string | undefined => process.env[name] || process.env[name.toUpperCase()];
  if (isLoopback(hostname) || isInExemptRange(hostname, variable("no_proxy"))) return new Agent(NO_TIMEOUTS);
  return new EnvHttpProxyAgent({
    ...NO_TIMEOUTS,
    httpProxy: variable("http_proxy") || variable("all_proxy")?.replace(/^socks5h:/, "socks5:"),
    // Most proxies open a tunnel to port 443 only.
    proxyTunnel: false,
  });
}

/** The one server that requests go to. A redirect is the client's to follow. */
export class Upstream {
  readonly url: URL;
  private readonly agent: Dispatcher;

  constructor(address: string) {
    const url = URL.parse(address);
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.search)
      throw new Error("upstream: expected an http:// or https:// address with no password or query.");
    this.url = url;
    this.agent = agentFor(url);
  }

  async send({ method, path, headers, body, signal }: Forwarded): Promise<Answer & { body: Readable }> {
    const { origin, pathname } = this.url;
    const base = pathname.replace(/\/$/, "");
    try {
      const answer = await this.agent.request({
        origin,
        // People often give the address that their client had, with its `/v1`.
        path: (path.startsWith("/v1/") ? base.replace(/\/v1$/, "") : base) + path,
        method,
        headers: without(endToEnd(headers), "content-length"),
        body: body.length > 0 ? body : undefined,
        signal,
      });
      return { status: answer.statusCode, headers: endToEnd(answer.headers), body: answer.body };
    } catch (error) {
      signal.throwIfAborted();
      throw new Rejection(502, `${origin} did not answer: ${(error as Error).message}`);
    }
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }
}

export async function relay({ status, headers, body }: Answer, response: ServerResponse): Promise<void> {
  response.writeHead(status, headers).flushHeaders();
  await pipeline(body, response);
}
