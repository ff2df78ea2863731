import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { unescape } from "node:querystring";

const TOKEN_HEADER = "x-ctxengine-token";
const TOKEN_PREFIX = /^\/t\/([^/?]+)/;
const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|\[?::1\]?)$/i;

/** An answer of the proxy's own. */
export class Rejection extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function isLoopback(address: string): boolean {
  return LOOPBACK.test(address);
}

function matches(given: unknown, token: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return typeof given === "string" && timingSafeEqual(digest(given), digest(token));
}

/** Every client holds its token, so that one must not open the inspector, which shows everyone's conversations. */
export interface Tokens {
  /** Without one, any program on this machine is a client. */
  client: string | undefined;
  inspector: string;
}

export interface Admitted {
  /** The path and the headers, with no token in them. */
  path: string;
  headers: IncomingHttpHeaders;
  role: keyof Tokens;
}

/** Whether a text has an address with one of the tokens, as it is or percent-encoded. */
function holdsToken(text: string, tokens: Tokens): boolean {
  const plain = (encoded: string): string => unescape(unescape(encoded));
  const decoded = plain(text).replace(/[?#&]|$/g, "/");
  return [tokens.client, tokens.inspector].some(
    (token) => token && decoded.includes(`/t/${plain(token).replace(/[?#&]/g, "/")}/`),
  );
}

/** Checks who asks. A token may stand in the path, so that a client needs no more than another URL. */
export function admit({ url = "", headers }: IncomingMessage, tokens: Tokens): Admitted {
  if (!url.startsWith("/"))
    throw new Rejection(400, "Send a path: this proxy forwards only to its upstream.");
  const [prefix = "", inPath] = TOKEN_PREFIX.exec(url) ?? [];
  const holds = (token: string | undefined): boolean =>
    token !== undefined &&
    (matches(inPath, encodeURIComponent(token)) || matches(headers[TOKEN_HEADER], token));
  const role = holds(tokens.inspector) ? "inspector" : "client";
  const { host = "", origin } = headers;
  // A web page can reach a loopback port, under its own origin or under a name that it has pointed here.
  if (origin !== undefined && URL.parse(origin)?.host !== host)
    throw new Rejection(403, "A foreign Origin is refused.");
  if (role === "client" && !holds(tokens.client) && (tokens.client || inPath))
    throw new Rejection(401, "This proxy needs its token.");
  if (!tokens.client && !isLoopback(host.replace(/:\d+$/, "")))
    throw new Rejection(403, "A foreign Host is refused.");
  const path = url.slice(prefix.length).replace(/^(?!\/)/, "/");
  if (holdsToken(path, tokens)) throw new Rejection(400, "A token belongs once, at the start of the path.");
  // A browser repeats its address in `Referer`, and a reverse proxy in headers such as `X-Original-URI`.
  const kept = Object.entries(headers).filter(
    ([name, value]) => name !== TOKEN_HEADER && !holdsToken(String(value), tokens),
  );
  return { path, headers: Object.fromEntries(kept), role };
}
