import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Api, ApiName, Json, Refusal, Request } from "./api.js";
import { chat } from "./chat.js";
import { gemini } from "./gemini.js";
import { Issued } from "./issued.js";
import { messages } from "./messages.js";
import { responses } from "./responses.js";
import { checkSchema } from "./schema.js";

export const APIS = [messages, responses, chat, gemini];
/** DeepSeek's and Kimi's addition to Chat Completions. */
const COMMON_EXTENSION = "^reasoning_content$";

export interface ReceivedRequest {
  api: ApiName;
  /** The body as it came. */
  text: string;
  body: Json;
  /** Empty if the request was accepted. */
  refusals: Refusal[];
}

export interface StrictProviderOptions {
  /** The model's output for an accepted request: a text, or the API's blocks, items, message or parts. */
  answer?: (request: ReceivedRequest) => string | Json[];
  /** The `usage` of the reply to an accepted request. Default: no tokens. */
  usage?: (request: ReceivedRequest) => Json;
  /** The types and fields that this provider knows beyond its SDK's. */
  extensions?: RegExp;
}

export interface StrictProvider {
  /** The base URL for Anthropic's and Google's clients. */
  origin: string;
  /** The base URL for OpenAI's client. */
  url: string;
  requests: ReceivedRequest[];
  close(): void;
}

function breachesOf(api: Api, request: Request): Refusal[] {
  return Object.entries(api.rules).flatMap(([name, rule]) =>
    Array.from(rule.breaches(request), (message) => ({ rule: name, source: rule.source, message })),
  );
}

function failure(status: number, message: string): Response {
  return Response.json({ type: "error", error: { type: "invalid_request_error", message } }, { status });
}

function eventStream(events: Iterable<Json>): Response {
  const lines = Array.from(
    events,
    (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
  );
  return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } });
}

/** A loopback server that refuses what Messages, Responses, Chat Completions or Gemini would refuse. */
export async function startStrictProvider(options: StrictProviderOptions = {}): Promise<StrictProvider> {
  const { answer = () => "Done." } = options;
  const extensions = new RegExp([COMMON_EXTENSION, options.extensions?.source ?? []].flat().join("|"));
  const issued = new Issued();
  const requests: ReceivedRequest[] = [];

  async function serve(incoming: IncomingMessage): Promise<Response> {
    const { pathname } = new URL(incoming.url!, "http://provider");
    const api = APIS.find(({ path }) => path.test(pathname));
    if (!api) return failure(404, `No API is served at ${pathname}.`);
    const inPath = api.path.exec(pathname)!.groups;
    const sent = await text(incoming);
    const body: Json = JSON.parse(sent);
    const request = { model: inPath?.model ?? body.model, body, issued };
    const malformed = checkSchema(api, body, extensions);
    const refusals = malformed ? [malformed] : breachesOf(api, request);
    const received = { api: api.name, text: sent, body, refusals };
    requests.push(received);
    if (refusals[0]) return failure(400, `${refusals[0].rule}: ${refusals[0].message}`);

    const answered = answer(received);
    const output = typeof answered === "string" ? api.say(answered) : structuredClone(answered);
    issued.seal(output);
    const response = {
      ...api.respond(output, request),
      ...(options.usage && { usage: options.usage(received) }),
    };
    return body.stream || inPath?.stream ? eventStream(api.events(response)) : Response.json(response);
  }

  const server = createServer(async (incoming, outgoing) => {
    const response = await serve(incoming).catch((error: unknown) => failure(500, String(error)));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, url: `${origin}/v1`, requests, close: () => server.close().closeAllConnections() };
}
