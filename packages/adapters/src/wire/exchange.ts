import { buffer } from "node:stream/consumers";
import type { Session } from "@ctxengine/core";
import { bindsThinking, parseJson } from "@ctxengine/formats";
import type { Message } from "@ctxengine/plugin-sdk";
import { isObject } from "@ctxengine/plugin-sdk/internal";
import { createParser } from "eventsource-parser";
import { Bridge, type ModelCall, type Outgoing, outputCap } from "../bridge/bridge.js";
import { ifReadable, type StreamReader } from "../bridge/stream.js";
import type { Json } from "../streams/splice.js";
import type { Api } from "./api.js";

const SPACE = 0x20;

/** A request as it was fitted to the budget. */
export interface Fitting<Body = Json> {
  outgoing: Outgoing;
  bindsThinking: boolean;
  /** The fitted body with these messages in the place of the prompt's. */
  bodyWith(messages: Message[]): Body;
  /** Runs `work` with the request's conversation as the session's current one. */
  withRequestSynced<Result>(work: (locked: { session: Session }) => Promise<Result>): Promise<Result>;
}

export type Chunks = AsyncIterable<Uint8Array> | Uint8Array[];

/** A provider's response that is no refusal. */
export interface Received {
  chunks: Chunks;
  contentType?: string | null;
}

export interface Exchange<Body> {
  session: Session;
  /** Posts a body, and throws for a refusal. A request that needs no change is handed back as the same object. */
  send(body: Body, fitting?: Fitting<Body>): Promise<Received>;
  signal?: AbortSignal;
  /** What the API's record reads in the body, with what only the caller knows. */
  describe(): ModelCall;
}

export function jsonOf(text: string): object | undefined {
  const value = parseJson(text);
  return isObject(value) ? value : undefined;
}

/** Reads the events in a stream's bytes, which go on untouched. */
function eventsReader(api: Api<unknown>): StreamReader<Uint8Array> {
  return (progress) => {
    const note = api.readStream(progress);
    const decoder = new TextDecoder();
    const parser = createParser({
      onEvent({ data }) {
        const event = jsonOf(data);
        if (event) ifReadable(() => note(event));
      },
    });
    return (chunk) => parser.feed(decoder.decode(chunk, { stream: true }));
  };
}

/** An empty first chunk starts `BufferedStream`'s timer as soon as the headers arrive. */
async function* afterEmptyChunk(chunks: Chunks): AsyncGenerator<Uint8Array> {
  yield Buffer.alloc(0);
  yield* chunks;
}

/** Yields the white space with which some servers keep a JSON reply alive, and returns the JSON. */
export async function* keepAlivesBefore(chunks: Chunks): AsyncGenerator<Uint8Array, Buffer> {
  const json: Uint8Array[] = [];
  for await (const chunk of chunks) {
    if (json.length === 0 && chunk.every((byte) => byte <= SPACE)) yield chunk;
    else json.push(chunk);
  }
  return Buffer.concat(json);
}

/** A JSON reply as a stream: its keep-alives, and then all of it in one chunk. */
async function* asStream(chunks: Chunks): AsyncGenerator<Uint8Array> {
  yield yield* keepAlivesBefore(chunks);
}

/**
 * Takes the body of a request to a provider, sends the fitted one, and learns from the response.
 * The caller gets the provider's own bytes.
 */
export async function exchange<Body>(api: Api<Body>, body: Body, options: Exchange<Body>): Promise<Chunks> {
  const { session, signal } = options;
  const field = api.serverHistory?.(body);
  if (field) {
    session.reportBypass(
      `With ${field} the provider holds the history, so such requests go through unchanged.`,
    );
    return (await options.send(body)).chunks;
  }
  const call = { ...options.describe(), signal };
  let contentType: Received["contentType"];
  async function send(outgoing: Outgoing): Promise<Chunks> {
    const cap = outputCap(call.maxOutputTokens, outgoing);
    const capped = cap && cap !== call.maxOutputTokens ? api.withOutputCap(body, cap) : body;
    function bodyWith(messages: Message[]): Body {
      const fitted = api.withPrompt(capped, { ...outgoing, messages }) as Json;
      const list = "messages" in fitted ? "messages" : "input";
      return { ...fitted, [list]: outgoing.ownItems(fitted[list]) } as Body;
    }
    const fitted = outgoing.isUnchanged ? capped : bodyWith(outgoing.messages);
    const received = await options.send(fitted, {
      outgoing,
      bindsThinking: bindsThinking(call.model),
      bodyWith: (messages) =>
        messages === outgoing.messages && !outgoing.isUnchanged ? fitted : bodyWith(messages),
      withRequestSynced: (work) => bridge.withRequestSynced(work, signal),
    });
    contentType = received.contentType;
    return received.chunks;
  }

  const bridge = new Bridge(session, call);
  if ((body as Json).stream) {
    return bridge.stream(
      async (outgoing) => afterEmptyChunk(await send(outgoing)),
      (progress) => {
        // Bedrock frames its events in binary. Its reply is stored with the next request.
        progress.started = contentType?.includes("amazon");
        return eventsReader(api)(progress);
      },
    );
  }
  let isWhole = false;
  const chunks = await bridge.stream(
    async (outgoing) => asStream(await send(outgoing)),
    (progress) => (chunk) => {
      const reply: Json | undefined = jsonOf(new TextDecoder().decode(chunk));
      isWhole = reply !== undefined;
      // Some gateways refuse with status 200.
      if (reply?.error) progress.failure = reply;
      else if (reply) Object.assign(progress, api.outcomeOf(reply));
    },
  );
  // Reading the chunks stores the reply, which must not depend on the caller's reading the body.
  return isWhole ? [await buffer(chunks)] : chunks;
}
