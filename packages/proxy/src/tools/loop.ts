import {
  type Chunks,
  ifReadable,
  type Json,
  jsonOf,
  keepAlivesBefore,
  type Progress,
  type Received,
} from "@ctxengine/adapters/wire";
import type { Logger } from "@ctxengine/plugin-sdk";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { Refusal } from "../http/upstream.js";
import { Steps, type ToolLoop } from "./steps.js";

const KEEP_ALIVE = ": keep-alive\n\n";

function frame({ event, data }: EventSourceMessage): string {
  return `${event ? `event: ${event}\n` : ""}data: ${data.replaceAll("\n", "\ndata: ")}\n\n`;
}

async function* spliced(first: Received, steps: Steps): AsyncGenerator<Uint8Array> {
  const { api } = steps.loop;
  const splice = api.splice(steps.hidden);
  let closing: (() => string)[] = [];
  /** The body so far, while nothing shows that it is an event stream. */
  let unread: string | undefined = "";
  for (let response: Received | undefined = first; response;) {
    const progress: Progress = {};
    const note = api.readStream(progress);
    const ready: string[] = [];
    closing = [];
    const parser = createParser({
      onComment: (comment) => ready.push(`: ${comment}\n\n`),
      onEvent(message) {
        unread = undefined;
        const event = jsonOf(message.data);
        if (!event) return void closing.push(() => frame(message));
        ifReadable(() => note(event));
        const { now, atEnd } = ifReadable(() => splice.take(event, steps.count)) ?? { now: event };
        if (now) ready.push(frame(now === event ? message : { ...message, data: JSON.stringify(now) }));
        if (atEnd) closing.push(() => frame({ ...message, data: JSON.stringify(steps.withUsage(atEnd)) }));
        // The client would take a long run of hidden events for a dead connection.
        if (!now && !atEnd && ready.length === 0) ready.push(KEEP_ALIVE);
      },
    });
    const decoder = new TextDecoder();
    for await (const chunk of response.chunks) {
      const text = decoder.decode(chunk, { stream: true });
      if (unread !== undefined) unread += text;
      parser.feed(text);
      if (ready.length > 0) yield Buffer.from(ready.splice(0).join(""));
    }
    response = progress.failure ? undefined : await steps.after(progress);
  }
  if (unread) yield Buffer.from(unread);
  yield Buffer.from(closing.map((close) => close()).join(""));
}

async function* merged(first: Received, steps: Steps): AsyncGenerator<Uint8Array> {
  const { api } = steps.loop;
  const replies: Json[] = [];
  for (let response: Received | undefined = first; response;) {
    const bytes: Buffer = yield* keepAlivesBefore(response.chunks);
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
export async function postWithTools(loop: ToolLoop, isStreamed: boolean): Promise<Received> {
  const steps = new Steps(loop);
  return { chunks: (isStreamed ? spliced : merged)(await steps.first(), steps) };
}

/** A later step's refusal comes after the status has been sent, so it goes as what clients take for an error there. */
export async function* withLateRefusal(
  body: Chunks,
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
    yield Buffer.from(isStreamed ? frame({ event: "error", data }) : data);
  }
}
