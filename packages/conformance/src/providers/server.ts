import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import {
  errorReply,
  type ReceivedRequest,
  strictHandler,
  type StrictProviderOptions,
  writeReply,
} from "./handler.js";

export interface StrictProvider {
  /** The base URL for Anthropic's and Google's clients. */
  origin: string;
  /** The base URL for OpenAI's client. */
  url: string;
  requests: ReceivedRequest[];
  close(): void;
}

/** A loopback server that refuses what Messages, Responses, Chat Completions or Gemini would refuse. */
export async function startStrictProvider(options: StrictProviderOptions = {}): Promise<StrictProvider> {
  const requests: ReceivedRequest[] = [];
  const handle = strictHandler(options, (request) => requests.push(request));
  const server = createServer(async (request, response) => {
    const reply = await text(request)
      .then((body) => handle(request.url!, body))
      .catch((error: unknown) => errorReply(500, String(error)));
    writeReply(response, reply);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, url: `${origin}/v1`, requests, close: () => server.close().closeAllConnections() };
}
