import { argumentsOf } from "../../codec/blocks.js";
import { isRecord, recordOf, stringOf, type Wire } from "../../codec/json.js";
import { fromLangChain } from "../../shapes/langchain.js";
import { convertEach, type Located } from "../located.js";
import type { LeftOut, RecordedConversation } from "../transcript.js";
import type { MessageList } from "./message-list.js";

const TYPES = new Set(["human", "ai", "system", "tool", "function", "chat", "generic", "remove"]);
const TYPE_OF_ROLE = new Map([
  ["user", "human"],
  ["assistant", "ai"],
]);

/** The fields of a message as `toJSON` or `dumpd`, a chat history, or `model_dump` saved it. */
function unwrap({ fields }: Located): Wire | undefined {
  const isConstructor = fields.lc !== undefined && Array.isArray(fields.id);
  const name = stringOf(isConstructor ? (fields.id as unknown[]).at(-1) : fields.type);
  const type = name.replace(/Message(Chunk)?$/, "").toLowerCase();
  const inner = isConstructor ? fields.kwargs : (fields.data ?? fields);
  if (!TYPES.has(type) || !isRecord(inner)) return undefined;
  const role = type === "chat" || type === "generic" ? stringOf(inner.role) : type;
  return { ...inner, type: TYPE_OF_ROLE.get(role) ?? role };
}

export function isLangChainMessage(message: Located): boolean {
  const { type, content } = unwrap(message) ?? {};
  return (type === "human" || type === "ai") && content !== undefined;
}

/** Older versions keep calls only in OpenAI's shape. */
function callsOf({ tool_calls: calls, additional_kwargs: extra }: Wire): unknown {
  if (Array.isArray(calls) && calls.length > 0) return calls;
  return [recordOf(extra).tool_calls ?? []].flat().map((call) => {
    const { name, arguments: given } = recordOf(recordOf(call).function);
    return { id: recordOf(call).id, name, args: argumentsOf(given) };
  });
}

export function readLangChainMessages({ messages }: MessageList, leftOut: LeftOut): RecordedConversation {
  const wires = messages.flatMap((message) => {
    const wire = unwrap(message) ?? message.fail("expected a LangChain message");
    if (wire.type === "remove") return [];
    const content = Array.isArray(wire.content)
      ? wire.content.map((part: unknown) => (typeof part === "string" ? { type: "text", text: part } : part))
      : wire.content;
    return [message.with({ ...wire, content, ...(wire.type === "ai" && { tool_calls: callsOf(wire) }) })];
  });
  leftOut.add("marks of removed messages", messages.length - wires.length);
  const converted = convertEach(wires, fromLangChain);
  const { systemPrompt } = fromLangChain(
    wires.slice(0, wires.length - converted.length).map(({ value }) => value),
  );
  return { ...(systemPrompt && { systemPrompt }), messages: converted };
}
