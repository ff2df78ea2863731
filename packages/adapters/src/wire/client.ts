import type { Session } from "@ctxengine/core";
import { accountOf } from "../bridge/account.js";
import { originalOf, rememberOriginal } from "../bridge/llm.js";
import type { Api } from "./api.js";
import { type Chunks, exchange, type Received } from "./exchange.js";

/** Routes that take messages, and are no call of a model. */
const CARRIES_MESSAGES = /\/(?:count_tokens|input_tokens|compact|batches|threads|conversations)\b/;

interface RequestOptions {
  method?: string;
  path?: string;
  body?: unknown;
  signal?: AbortSignal | null;
}

/** What the official clients have in common. Every helper of theirs ends in `makeRequest`. */
interface Internals {
  makeRequest(
    options: RequestOptions | Promise<RequestOptions>,
    ...rest: unknown[]
  ): Promise<{ response: Response }>;
  withOptions(options: object): Internals;
  apiVersion?: string;
  deploymentName?: string;
}

/** The Azure client of openai 6 forgets these two when it is copied. */
function copyOf(client: Internals, options: object): Internals {
  const { apiVersion, deploymentName: deployment } = client;
  return client.withOptions({ ...(apiVersion && { apiVersion, deployment }), ...options });
}

/** Ends a chunk with each event, so that a reader who stops early has not been through the reply's end. */
async function* byEvent(body: Response["body"]): AsyncGenerator<Uint8Array> {
  for await (const chunk of body ?? []) {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    for (let start = 0, end; start < bytes.length; start = end) {
      const blank = bytes.indexOf("\n\n", start);
      yield bytes.subarray(start, (end = blank < 0 ? bytes.length : blank + 2));
    }
  }
}

function withBody(response: Response, chunks: Chunks): Response {
  // Some statuses may have no body.
  if (!response.body) return response;
  const body = Array.isArray(chunks) ? Buffer.concat(chunks) : ReadableStream.from(chunks);
  return Object.defineProperty(new Response(body, response), "url", { value: response.url });
}

/**
 * A copy of the client whose requests to these APIs go through the session. The hook lies just above the
 * client's `fetch`, so that its signing, its retries and its timeout apply to what is really sent.
 */
export function routedClient<Client extends object>(
  given: Client,
  session: Session,
  apis: readonly Api[],
  options = {},
): Client {
  const client = copyOf(originalOf(given) as Internals, options);
  const copy = copyOf(client, {});
  const makeRequest = copy.makeRequest.bind(copy);
  // Anthropic's tool runner would otherwise leave its history on the server unasked, out of the engine's reach.
  if ("_supportsMessageThreads" in copy)
    Object.defineProperty(copy, "_supportsMessageThreads", { value: false });
  /** Bodies that are fitted already, since the client's own retries call `makeRequest` again. */
  const fitted = new WeakSet<object>();

  copy.makeRequest = async (pending, ...rest) => {
    const request = await pending;
    const { method, path = "", body } = request;
    const api = method === "post" && apis.find((each) => each.path.test(path.split("?")[0]!));
    if (!api && body && session.rewritesMessages && CARRIES_MESSAGES.test(path))
      session.reportBypass(`${path} does not pass through the session.`);
    if (!api || typeof body !== "object" || body === null || fitted.has(body))
      return makeRequest(request, ...rest);
    let sent!: { response: Response };
    let received!: Received;
    async function send(next: unknown): Promise<Received> {
      const own = { ...(next as object) };
      fitted.add(own);
      const { response } = (sent = await makeRequest({ ...request, body: own }, ...rest));
      return (received = {
        chunks: byEvent(response.body),
        contentType: response.headers.get("content-type"),
      });
    }
    try {
      const chunks = await exchange(api, body, {
        session,
        send,
        signal: request.signal ?? undefined,
        describe: () => ({ ...api.callOf(body), account: accountOf(client) }),
      });
      return chunks === received.chunks ? sent : { ...sent, response: withBody(sent.response, chunks) };
    } catch (error) {
      // Given an aborted signal, the client sends nothing and throws the error that its callers test for.
      if (request.signal?.aborted) await send(body);
      throw error;
    }
  };
  copy.withOptions = (more) => routedClient(client, session, apis, more);
  return rememberOriginal(copy, client) as Client;
}
