import { systemText } from "../../codec/conversation.js";
import { isRecord, recordOf, type Wire } from "../../codec/json.js";
import { fromGemini } from "../../shapes/gemini.js";
import { convertEach, type Located } from "../located.js";
import type { RecordedConversation } from "../transcript.js";
import { settingsOf, type MessageList } from "./message-list.js";

const PART_FIELDS = ["text", "functionCall", "functionResponse", "inlineData", "fileData"];

/** Python's client saves fields in snake case, and those that are not set as null. */
function inCamelCase(value: unknown): Wire {
  const fields = Object.entries(recordOf(value)).filter(([, field]) => field !== null);
  return Object.fromEntries(
    fields.map(([key, field]) => [key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()), field]),
  );
}

/** A text, a part or a list of them, in the REST API's camel case. */
export function geminiParts(given: unknown): Wire[] {
  return [given ?? []].flat().flatMap((each) => {
    if (typeof each === "string") return each ? [{ text: each }] : [];
    const fields = Object.entries(inCamelCase(each));
    return [
      Object.fromEntries(fields.map(([key, field]) => [key, isRecord(field) ? inCamelCase(field) : field])),
    ];
  });
}

export function isGeminiContent({ fields }: Located): boolean {
  return (
    (fields.role === undefined || fields.role === "user" || fields.role === "model") &&
    geminiParts(fields.parts).some((part) => !("type" in part) && PART_FIELDS.some((field) => field in part))
  );
}

export function readGeminiContents({ messages, holder }: MessageList): RecordedConversation {
  const contents = messages.map((content) => {
    const { role, parts } = content.fields;
    if (parts === undefined) content.fail('expected a content with "parts"');
    return content.with({ role: role ?? "user", parts: geminiParts(parts) });
  });
  const { systemInstruction, tools } = {
    ...inCamelCase(holder?.value),
    ...inCamelCase(holder?.fields.config),
  };
  const declared = geminiParts(tools).flatMap((tool) => tool.functionDeclarations ?? []);
  const systemPrompt = systemText(systemInstruction);
  return {
    ...(systemPrompt && { systemPrompt }),
    ...settingsOf(holder?.with({ ...holder.fields, tools: declared })),
    messages: convertEach(contents, fromGemini),
  };
}
