import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { chat } from "./chat.js";
import { messages } from "./messages.js";
import { decide, Refusal, tokensIn } from "./model.js";
import { responses } from "./responses.js";

const APIS = { "/v1/chat/completions": chat, "/v1/responses": responses, "/v1/messages": messages };
let made = 0;

function sendEvents(response, events, ends = true) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const [index, event] of [...events].entries()) {
    const isResponses = event.type?.startsWith("response.") || (event.type === "error" && index > 0);
    const data = JSON.stringify(isResponses ? { ...event, sequence_number: index } : event);
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
  }
  if (ends) response.end();
}

function sendJson(response, status, body) {
  response.writeHead(status, {
    "content-type": "application/json",
    "x-request-id": "req_1",
    "request-id": "req_1",
  });
  response.end(JSON.stringify(body));
}

/**
 * A loopback provider that enforces a window and the sequence rules of three APIs. Its settings can be
 * changed while it runs:
 * - `window` and `maxOutput`, in tokens, which it counts `density` times as high as o200k does;
 * - `errorsInStream` refuses a streamed request with status 200 and an error event;
 * - `stallsAt` leaves a stream open after the first event that holds this text;
 * - `onRequest(body, response)` runs first, and may throw a `Refusal` or never resolve.
 */
export async function startProvider(settings = {}) {
  const provider = {
    window: 1_000_000,
    maxOutput: Infinity,
    density: 1,
    requests: [],
    refusals: [],
    ...settings,
  };

  async function answer(api, body, response) {
    await provider.onRequest?.(body, response);
    const { said, cap, signature } = api.read(body);
    const texts = [JSON.stringify(body.tools ?? []), ...said.map(({ text }) => text)];
    const tokens = Math.round((tokensIn(texts) + 3 * said.length) * provider.density);
    if (cap > provider.maxOutput) throw api.capTooHigh(cap, provider.maxOutput);
    if (tokens > provider.window) throw api.overflow(tokens, provider.window);
    const decision = { ...decide(said, body.tools?.length > 0), signature };
    const reply = api.reply(body, decision, tokens, (prefix) => `${prefix}${++made}`);
    if (body.stream && provider.stallsAt) {
      const events = [...api.events(reply, body)];
      const last = events.findIndex((event) => JSON.stringify(event).includes(provider.stallsAt));
      sendEvents(response, events.slice(0, last + 1), false);
    } else if (body.stream) sendEvents(response, api.events(reply, body));
    else sendJson(response, 200, reply);
  }

  const server = createServer(async (request, response) => {
    const api = APIS[request.url.split("?")[0]];
    if (!api) return sendJson(response, 404, { error: { message: "Not found" } });
    const body = await json(request);
    provider.requests.push(body);
    try {
      await answer(api, body, response);
    } catch (error) {
      provider.refusals.push(error.message);
      if (!(error instanceof Refusal)) sendJson(response, 422, { error: { message: error.stack } });
      else if (body.stream && provider.errorsInStream) sendEvents(response, api.errorEvents(error.body));
      else sendJson(response, error.status, error.body);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(provider, {
    origin,
    url: `${origin}/v1`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}
