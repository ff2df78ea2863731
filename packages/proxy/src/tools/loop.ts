import { ifReadable, type Json, jsonOf, keepAlivesBefore, type Progress } from "@ctxengine/adapters/wire";
import type { Logger } from "@ctxengine/plugin-sdk";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { type Answer, Refusal } from "../http/upstream.js";
import { Steps, type ToolLoop } from "./steps.js";

const KEEP_ALIVE = Buffer.from(": keep-alive\n\n");

function frame({ event, data }: EventSourceMessage): Buffer {
  return Buffer.from(`${event ? `event: ${event}\n` : ""}data: ${data.replaceAll("\n", "\ndata: ")}\n\n`);
}

async function* spliced(first: Response, steps: Steps): AsyncGenerator<Uint8Array> {
  const { api } = steps.loop;
  const splice = api.splice(steps.hidden);
  let closing: (() => Buffer)[] = [];
  /** The body so far, while nothing shows that it is an event stream. */
  let unread: string | undefined = "";
  for (let response: Response | undefined = first; response;) {
    const progress: Progress = {};
    const note = api.readStream(progress);
    const ready: Buffer[] = [];
    closing = [];
    const parser = createParser({
      onComment: (comment) => ready.push(Buffer.from(`: ${comment}\n\n`)),
      onEvent(message) {
        unread = undefined;
        const event = jsonOf(message.data);
        if (!event) return void closing.push(() => frame(message));
        ifReadable(() => note(event));
        const { now, atEnd } = ifReadable(() => splice.take(event, steps.count)) ?? { now: event };
        if (now) ready.push(frame({ ...message, data: JSON.stringify(now) }));
        if (atEnd) closing.push(() => frame({ ...message, data: JSON.stringify(steps.withUsage(atEnd)) }));
        // The client would take a long run of hidden events for a dead connection.
        if (!now && !atEnd && ready.length === 0) ready.push(KEEP_ALIVE);
      },
    });
    for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
      if (unread !== undefined) unread += text;
      parser.feed(text);
      yield* ready.splice(0);
    }
    response = progress.failure ? undefined : await steps.after(progress);
  }
  if (unread) yield Buffer.from(unread);
  for (const close of closing) yield close();
}

async function* merged(first: Response, steps: Steps): AsyncGenerator<Uint8Array> {
  const { api } = steps.loop;
  const replies: Json[] = [];
  for (let response: Response | undefined = first; response;) {
    const bytes: Buffer = yield* keepAlivesBefore(response.body);
    const reply: Json = jsonOf(bytes.toString()) ?? {};
    const outcome = ifReadable(() => api.outcomeOf(reply));
    if (reply.error || !outcome?.reply) return yield bytes;
    replies.push(reply);
    response = await steps.after(outcome);
    if (response) continue;
    const whole = ifReadable(() => steps.withUsage(api.merge(replies, steps.hidden)));
    yield whole ? Buffer.from(JSON.stringify(whole)) : bytes;
  }
}

/** Posts the prompt with the engine's tools added, runs those that the model calls, and answers with one response. */
export async function postWithTools(loop: ToolLoop, isStreamed: boolean): Promise<Response> {
  const steps = new Steps(loop);
  return new Response(ReadableStream.from((isStreamed ? spliced : merged)(await steps.first(), steps)));
}

/** A later step's refusal comes after the status has been sent, so it goes as what clients take for an error there. */
export async function* withLateRefusal(
  body: Answer["body"],
  isStreamed: boolean,
  logger: Logger,
): AsyncGenerator<Uint8Array> {
  try {
    yield* body;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    logger.warn(`A reply ended after a call of the engine's tools. ${error.message}`);
    const cause: unknown = Object(jsonOf(error.body)).error ?? { message: error.message };
    const data = JSON.stringify({ type: "error", error: cause });
    yield isStreamed ? frame({ event: "error", data }) : Buffer.from(data);
  }
}
