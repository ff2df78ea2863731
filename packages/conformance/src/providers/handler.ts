import type { ServerResponse } from "node:http";
import type { Api, ApiName, Issued, Json, Refusal, Request } from "./api.js";
import { chat } from "./chat.js";
import { gemini } from "./gemini.js";
import { messages } from "./messages.js";
import { responses } from "./responses.js";
import { checkSchema } from "./schema.js";
import { sealedValuesIn } from "./sealed.js";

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

/** A JSON response, or the events of a stream. */
export type Reply = { status: number; body: Json } | { events: (Json | string)[] };

export function errorReply(status: number, message: string): Reply {
  return { status, body: { type: "error", error: { type: "invalid_request_error", message } } };
}

function refusalsOf(api: Api, request: Request): Refusal[] {
  return Object.entries(api.rules).flatMap(([name, rule]) =>
    Array.from(rule.violations(request), (message) => ({ rule: name, source: rule.source, message })),
  );
}

/** The strict provider without its socket: a function from a request's URL and body to the reply. */
export function strictHandler(
  { answer = () => "Done.", usage, extensions }: StrictProviderOptions,
  onReceived: (request: ReceivedRequest) => void,
): (url: string, text: string) => Reply {
  const allowed = new RegExp([COMMON_EXTENSION, extensions?.source ?? []].flat().join("|"));
  const issued: Issued = { sealed: new Set(), items: new Map(), reasoningFor: new Map() };

  return (url, text) => {
    const { pathname } = new URL(url, "http://provider");
    const api = APIS.find(({ path }) => path.test(pathname));
    if (!api) return errorReply(404, `No API is served at ${pathname}.`);
    const inPath = api.path.exec(pathname)!.groups;
    const body: Json = JSON.parse(text);
    const request = { model: inPath?.model ?? body.model, body, issued };
    const malformed = checkSchema(api, body, allowed);
    const refusals = malformed ? [malformed] : refusalsOf(api, request);
    const received = { api: api.name, text, body, refusals };
    onReceived(received);
    if (refusals[0]) return errorReply(400, `${refusals[0].rule}: ${refusals[0].message}`);

    const answered = answer(received);
    const output = typeof answered === "string" ? api.textOutput(answered) : structuredClone(answered);
    for (const [, value] of sealedValuesIn(output)) issued.sealed.add(value);
    const response = { ...api.respond(output, request), ...(usage && { usage: usage(received) }) };
    const isStream = body.stream || inPath?.stream;
    return isStream ? { events: [...api.events(response, body)] } : { status: 200, body: response };
  };
}

/** Writes a reply, and leaves it to the caller to end the response. */
export function writeReply(response: ServerResponse, reply: Reply): void {
  if ("body" in reply) {
    response.writeHead(reply.status, { "content-type": "application/json" });
    response.write(JSON.stringify(reply.body));
    return;
  }
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of reply.events) {
    if (typeof event === "string") response.write(`data: ${event}\n\n`);
    else response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  }
}
