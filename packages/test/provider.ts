import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { APIS, errorReply, strictHandler, writeReply } from "@ctxengine/conformance/providers/handler";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { capTooHigh, errorEvents, overflow, Refusal } from "./provider/errors.js";
import { outputOf, usageOf } from "./provider/output.js";
import { decide, textsOf } from "./provider/script.js";

export { Refusal } from "./provider/errors.js";
export { SUMMARY } from "./provider/script.js";

const counts = new Map();

function tokensIn(piece) {
  if (!counts.has(piece)) counts.set(piece, countTokens(piece, { disallowedSpecial: new Set() }));
  return counts.get(piece);
}

/**
 * The strict provider of `@ctxengine/conformance`, with a scripted model, a window and faults.
 * Its settings can be changed while it runs:
 * - `window` and `maxOutput`, in tokens, which it counts `density` times as high as o200k does;
 * - `decide(texts, body)` is the model, and gives `{ text, calls }`;
 * - `errorsInStream` refuses a streamed request with status 200 and an error event;
 * - `stallsAt` leaves a stream open after the first event that holds this text;
 * - `onRequest(body, response)` runs first, and may throw a `Refusal` or never resolve.
 *
 * It listens on `listener`, if given, and hands requests for other paths to `onOtherPath`.
 */
export async function startProvider({ listener, extensions, ...settings } = {}) {
  const provider = {
    window: 1_000_000,
    maxOutput: Infinity,
    density: 1,
    decide,
    onOtherPath: (_request, response) => response.writeHead(404).end("{}"),
    requests: [],
    refusals: [],
    ...settings,
  };
  let replies = 0;

  function answer(request) {
    const { api, body } = request;
    const texts = textsOf(api, body);
    const pieces = [JSON.stringify(body.tools ?? []), ...texts.map((each) => each.text)];
    const counted = pieces.reduce((total, piece) => total + tokensIn(piece), 3 * texts.length);
    request.tokens = Math.round(counted * provider.density);
    const cap = body.max_completion_tokens ?? body.max_output_tokens ?? body.max_tokens;
    if (api === "messages" && body.messages.at(-1).role === "assistant")
      throw new Refusal(errorReply(400, "This model does not support assistant message prefill.").body);
    if (cap > provider.maxOutput) throw capTooHigh(api, cap, provider.maxOutput);
    if (request.tokens > provider.window) throw overflow(api, request.tokens, provider.window);
    return outputOf(api, { thinks: api !== "chat", ...provider.decide(texts, body) }, ++replies);
  }

  const handle = strictHandler(
    { answer, extensions, usage: ({ api, tokens }) => usageOf(api, tokens) },
    ({ refusals }) => provider.refusals.push(...refusals.map(({ rule, message }) => `${rule}: ${message}`)),
  );

  async function replyTo(api, request, response) {
    const sent = await text(request);
    const body = JSON.parse(sent);
    provider.requests.push(body);
    try {
      await provider.onRequest?.(body, response);
      return handle(request.url, sent);
    } catch (error) {
      provider.refusals.push(error.message);
      if (!(error instanceof Refusal)) return errorReply(422, error.stack);
      if (body.stream && provider.errorsInStream) return { events: errorEvents(api, error.body) };
      return { status: error.status, body: error.body };
    }
  }

  const server = createServer(async (request, response) => {
    const api = APIS.find(({ path }) => path.test(request.url.split("?")[0]));
    if (!api) return provider.onOtherPath(request, response);
    response.setHeader("x-request-id", "req_1").setHeader("request-id", "req_1");
    const reply = await replyTo(api.name, request, response);
    const stall = (reply.events ?? []).findIndex(
      (event) => provider.stallsAt && JSON.stringify(event).includes(provider.stallsAt),
    );
    if (stall >= 0) return writeReply(response, { events: reply.events.slice(0, stall + 1) });
    writeReply(response, reply);
    response.end();
  });
  await once(server.listen(listener ?? { port: 0, host: "127.0.0.1" }), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(provider, {
    origin,
    url: `${origin}/v1`,
    close: () => server.close().closeAllConnections(),
  });
}
