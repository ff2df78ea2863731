import { LRUCache } from "lru-cache";
import type { ResponseStreamEvent } from "openai/resources/responses/responses";
import type { StreamReader } from "../bridge/stream.js";
import { type Hidden, Indexes, type Json, type Splice } from "./splice.js";

export const readResponsesStream: StreamReader<ResponseStreamEvent> = (progress) => {
  const items: unknown[] = [];
  return (event) => {
    if (event.type === "error") progress.failure = event;
    else if (event.type === "response.failed") progress.failure ??= event.response.error;
    else if (event.type === "response.output_item.added") progress.started = true;
    else if (event.type === "response.output_item.done") items.push(event.item);
    else if (event.type === "response.completed" || event.type === "response.incomplete") {
      // ChatGPT's backend gives the items only as they finish, and ends with an empty `output` or none.
      progress.reply = event.response.output?.length ? event.response.output : items;
      progress.usage = event.response.usage;
    }
  };
};

/** A stream must keep its first step's id, but only the last step's names a response to go on from. */
const lastIds = new LRUCache<string, string>({ max: 10_000 });

export function resumeResponse(body: Json): Json {
  const id = lastIds.get(body.previous_response_id);
  return id === undefined ? body : { ...body, previous_response_id: id };
}

function isShown(item: Json, hidden: Hidden): boolean {
  return item.type !== "function_call" || !hidden.tool(item.name);
}

function withoutHiddenTools(response: Json, hidden: Hidden): Json {
  return { ...response, tools: response.tools?.filter(({ name }: Json) => !hidden.tool(name)) };
}

export function mergeResponses(replies: Json[], hidden: Hidden): Json {
  return {
    ...withoutHiddenTools(replies.at(-1)!, hidden),
    output: replies.flatMap(({ output }) => output ?? []).filter((item: Json) => isShown(item, hidden)),
  };
}

export function spliceResponses(hidden: Hidden): Splice {
  const indexes = new Indexes();
  const steps: Json[] = [];
  return {
    take(event, step) {
      if (event.type === "response.completed" || event.type === "response.incomplete") {
        steps.push(event.response);
        const { id } = steps[0]!;
        if (step > 0) lastIds.set(id, event.response.id);
        return { atEnd: { ...event, response: { ...mergeResponses(steps, hidden), id } } };
      }
      if (event.type === "response.created" || event.type === "response.in_progress")
        return step === 0 ? { now: { ...event, response: withoutHiddenTools(event.response, hidden) } } : {};
      if (!("output_index" in event))
        return { now: event.item && !isShown(event.item, hidden) ? undefined : event };
      if (!indexes.has(step, event.output_index))
        indexes.open(step, event.output_index, isShown(event.item ?? {}, hidden));
      return { now: indexes.move(step, event, "output_index") };
    },
  };
}
