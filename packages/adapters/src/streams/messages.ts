import type { RawMessageStreamEvent } from "@anthropic-ai/sdk/resources/messages";
import type { StreamReader } from "../bridge/stream.js";
import { type Hidden, Indexes, type Json, type Splice } from "./splice.js";

interface Draft {
  block: Record<string, unknown>;
  json: string;
}

function finish({ block, json }: Draft): unknown {
  if (!json) return block;
  try {
    return { ...block, input: JSON.parse(json) };
  } catch {
    // The output cap cut the call short.
    return block;
  }
}

export const readMessageStream: StreamReader<RawMessageStreamEvent> = (progress) => {
  const drafts = new Map<number, Draft>();
  let usage = {};
  return (event) => {
    if ((event.type as string) === "error") progress.failure = event;
    // Anthropic refuses a prompt by its status, so nothing is gained by holding a ping back.
    if ((event.type as string) === "ping") progress.started = true;
    switch (event.type) {
      case "message_start":
        usage = { ...event.message.usage };
        break;
      case "content_block_start":
        drafts.set(event.index, { block: { ...event.content_block }, json: "" });
        progress.started ||= event.content_block.type !== "text" || event.content_block.text !== "";
        break;
      case "content_block_delta": {
        const [draft, { delta }] = [drafts.get(event.index), event];
        if (!draft) break;
        const { block } = draft;
        progress.started = true;
        if (delta.type === "text_delta") block.text += delta.text;
        else if (delta.type === "thinking_delta") block.thinking += delta.thinking;
        else if (delta.type === "signature_delta") block.signature = delta.signature;
        else if (delta.type === "input_json_delta") draft.json += delta.partial_json;
        else if (delta.type === "citations_delta")
          block.citations = [block.citations ?? [], delta.citation].flat();
        else Object.assign(block, { ...(delta as object), type: block.type });
        break;
      }
      case "message_delta":
        progress.usage = {
          ...usage,
          ...Object.fromEntries(Object.entries(event.usage ?? {}).filter(([, count]) => count !== null)),
        };
        progress.stopReason = event.delta.stop_reason;
        progress.reply = [{ role: "assistant", content: [...drafts.values()].map(finish) }];
        break;
    }
  };
};

function isShown({ type, name }: Json, step: number, hidden: Hidden): boolean {
  return type === "tool_use"
    ? !hidden.tool(name)
    : !(String(type).endsWith("thinking") && hidden.thinking(step));
}

function stopped(fields: Json, hasCalls: boolean): Json {
  return fields.stop_reason === "tool_use" && !hasCalls ? { ...fields, stop_reason: "end_turn" } : fields;
}

export function mergeMessages(replies: Json[], hidden: Hidden): Json {
  const content = replies.flatMap((reply, step) =>
    reply.content.filter((block: Json) => isShown(block, step, hidden)),
  );
  return stopped(
    { ...replies.at(-1), content },
    content.some(({ type }) => type === "tool_use"),
  );
}

export function spliceMessages(hidden: Hidden): Splice {
  const indexes = new Indexes();
  let hasCalls = false;
  return {
    take(event, step) {
      if (event.type === "message_start") return step === 0 ? { now: event } : {};
      if (event.type === "message_delta")
        return { atEnd: { ...event, delta: stopped(event.delta, hasCalls) } };
      if (event.type === "message_stop") return { atEnd: event };
      if (event.type === "content_block_start") {
        const shown = isShown(event.content_block, step, hidden);
        hasCalls ||= shown && event.content_block.type === "tool_use";
        indexes.open(step, event.index, shown);
      }
      return { now: "index" in event ? indexes.move(step, event, "index") : event };
    },
  };
}
