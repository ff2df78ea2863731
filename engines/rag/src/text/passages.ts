import { type AgentMessage, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import { splitStamp } from "./dates.js";

export const SEARCH_TOOL = "search_history";

/** What people say is kept whole where it can be; tool output is cut finer. In bytes of UTF-8. */
const DIALOGUE_BYTES = 1_200;
const TOOL_BYTES = 600;
/** Where a passage may end, best first. */
const BREAKS = [/\n/g, /[.!?]\s|[。！？]/g, /\s|[,;、，]/g];
const LEADING_NAME = /^(\p{L}[\p{L}\p{N}.'-]{0,23}(?: \p{Lu}[\p{L}.'-]{0,23}){0,2})(?:: |：)/u;

/** A message as the index and the prompt see it. */
export interface Source {
  text: string;
  /** The part of `text` before this offset is a date. */
  bodyStart: number;
  time: number;
  /** A person's name, from the message or the start of its text. */
  speaker?: string;
  /** What goes before a quote from it. */
  label: string;
  kind: "dialogue" | "call" | "output";
}

/** Arguments as plain lines: in JSON, an escaped line break would run into the next word. */
function describeCalls(message: AgentMessage): string[] {
  return toolCallsOf(message)
    .filter(({ name }) => name !== SEARCH_TOOL)
    .map(({ name, arguments: values }) => {
      const lines = Object.entries(values ?? {}).map(
        ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
      );
      return `[calls ${name}] ${lines.join("\n")}`;
    });
}

function inOneLine(name: unknown): string {
  return String(name)
    .replace(/[\s<>"]+/g, " ")
    .slice(0, 64);
}

/** Nothing for a message that must not be recalled: one hidden from the model, or recalled text itself. */
export function sourceOf(message: AgentMessage): Source | undefined {
  if (message.synthetic || ("excludeFromContext" in message && message.excludeFromContext)) return undefined;
  if (message.role === "user" && message.runtimeContextCarrier) return undefined;
  if (message.role === "toolResult" && message.toolName === SEARCH_TOOL) return undefined;

  const calls = describeCalls(message);
  const text = [textOf(message), ...calls].filter(Boolean).join("\n");
  const sentAt = new Date(message.timestamp).getTime() || 0;
  if (message.role === "toolResult" || message.role === "bashExecution") {
    const label = message.role === "toolResult" ? inOneLine(message.toolName) : "shell";
    return { text, bodyStart: 0, time: sentAt, label, kind: "output" };
  }

  const { time = sentAt, rest } = splitStamp(text);
  const name = message.name ? inOneLine(message.name) : undefined;
  const leadingName = LEADING_NAME.exec(rest)?.[1];
  return {
    text,
    bodyStart: text.length - rest.length,
    time,
    speaker: name ?? leadingName,
    label: name === undefined ? `${message.role}: ` : name === leadingName ? "" : `${name}: `,
    kind: calls.length > 0 ? "call" : "dialogue",
  };
}

function endOfPassage(text: string, start: number, bytes: number): number {
  const sample = text.slice(start, start + bytes);
  const length = Math.floor(Math.min(sample.length, (sample.length * bytes) / Buffer.byteLength(sample)));
  if (start + length >= text.length) return text.length;

  const middle = start + Math.floor(length / 2);
  const secondHalf = text.slice(middle, start + length);
  for (const pattern of BREAKS) {
    const last = [...secondHalf.matchAll(pattern)].at(-1);
    if (last) return middle + last.index + last[0].length;
  }
  return start + length - (/[\ud800-\udbff]$/.test(secondHalf) ? 1 : 0);
}

/** The ranges of the passages that make up a source's text, with no gap and no overlap. */
export function* splitIntoPassages({ text, kind }: Source): Generator<{ start: number; end: number }> {
  for (let start = 0; start < text.length;) {
    const end = endOfPassage(text, start, kind === "dialogue" ? DIALOGUE_BYTES : TOOL_BYTES);
    yield { start, end };
    start = end;
  }
}
