import { joinOpenAIChatDeltas } from "@ctxengine/formats";
import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import type { StreamReader } from "../bridge/stream.js";
import { type Hidden, Indexes, type Json, type Splice } from "./splice.js";

/** A stream opens with a delta that names the role and says nothing. */
export function hasOutput(delta: object | undefined): boolean {
  return Object.entries(delta ?? {}).some(
    ([field, value]) => field !== "role" && value && value.length !== 0,
  );
}

export const readChatStream: StreamReader<ChatCompletionChunk> = (progress) => {
  const deltas: object[] = [];
  return (chunk) => {
    if ("error" in chunk && chunk.error) progress.failure = chunk;
    progress.usage = chunk.usage ?? progress.usage;
    const choice = chunk.choices?.find(({ index }) => !index);
    if (choice?.delta) deltas.push(choice.delta);
    progress.started ||= chunk.choices?.some(({ delta }) => hasOutput(delta));
    progress.stopReason = choice?.finish_reason ?? progress.stopReason;
    if (choice?.finish_reason) progress.reply = [joinOpenAIChatDeltas(deltas)];
  };
};

function finishOf({ finish_reason: reason }: Json, hasCalls: boolean): unknown {
  return reason === "tool_calls" && !hasCalls ? "stop" : reason;
}

export function mergeChat(replies: Json[], hidden: Hidden): Json {
  const last = replies.at(-1)!;
  const [choice] = last.choices;
  const content = replies.map(({ choices }) => choices[0].message.content ?? "").join("") || null;
  const calls = choice.message.tool_calls?.filter((call: Json) => !hidden.tool(call.function?.name));
  const message = { ...choice.message, content, tool_calls: calls?.length ? calls : undefined };
  return { ...last, choices: [{ ...choice, message, finish_reason: finishOf(choice, calls?.length > 0) }] };
}

export function spliceChat(hidden: Hidden): Splice {
  const indexes = new Indexes();
  let id: unknown;
  function shown(step: number, call: Json): Json[] {
    // Some servers give every call one index, and tell them apart by id alone.
    if (!indexes.has(step, call.index) || (call.id && call.function?.name))
      indexes.open(step, call.index, !hidden.tool(call.function?.name));
    return [indexes.move(step, call, "index") ?? []].flat();
  }
  return {
    take(given, step) {
      const event: Json = { ...given, id: (id ??= given.id) };
      const [choice] = event.choices ?? [];
      if (!choice) return event.usage ? { atEnd: event } : { now: event };
      const calls = choice.delta?.tool_calls?.flatMap((call: Json) => shown(step, call));
      const delta = { ...choice.delta, tool_calls: calls?.length ? calls : undefined };
      if (!choice.finish_reason) return { now: { ...event, choices: [{ ...choice, delta }] } };
      const saysMore = Object.values(delta).some(Boolean);
      return {
        now: saysMore
          ? { ...event, usage: undefined, choices: [{ ...choice, delta, finish_reason: null }] }
          : undefined,
        atEnd: {
          ...event,
          choices: [{ ...choice, delta: {}, finish_reason: finishOf(choice, !indexes.isEmpty) }],
        },
      };
    },
  };
}
