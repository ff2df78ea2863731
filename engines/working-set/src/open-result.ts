import {
  defineTool,
  type EngineTool,
  hostServices,
  type LoggedMessage,
  markAsData,
  passagesOf,
  stringsIn,
  textOf,
  type ToolCallBlock,
  toolCallsOf,
} from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { oneLine } from "./text.js";

export const OPEN_RESULT = "open_result";
const PAGE_CHARACTERS = 12_000;
/** The log is searched from its end, this many entries at a time. */
const STRIDE = 200;
/** Longer arguments, such as a written file, are given in full before their result. */
const BRIEF_CHARACTERS = 200;
const MAX_LISTED = 8;
/** What a client answers to a second read of a file, in the belief that the prompt still holds the first. */
const UNCHANGED = /^.{0,300}\b(?:unchanged|not (?:been )?(?:changed|modified)) since\b/i;

const schema = z.object({
  call: z
    .string()
    .min(1)
    .describe('An id such as "#12", text from a call such as a path or a command, or words from a message.'),
  older: z.int().min(0).default(0).describe("How many newer matches to pass over."),
  offset: z.int().min(0).optional().describe("The character to start at."),
  length: z.int().min(1).default(PAGE_CHARACTERS).describe("How many characters to give."),
});

/** A message, or a call with its result. */
interface Item {
  seq: number;
  source: string;
  text: string;
  call?: ToolCallBlock;
}

export function saysUnchanged(result: string): boolean {
  return result.length < 600 && UNCHANGED.test(result);
}

function callItem(call: ToolCallBlock, { seq, message }: LoggedMessage): Item {
  const args = JSON.stringify(call.arguments ?? {});
  const source = `the result of ${oneLine(`${call.name} ${args}`, BRIEF_CHARACTERS)}`;
  const fields = Object.entries(call.arguments ?? {}).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}\n`,
  );
  const given = args.length > BRIEF_CHARACTERS ? `Called with:\n${fields.join("")}\nResult:\n` : "";
  return { seq, source, text: given + textOf(message), call };
}

/** The log up to the `seq` `last`, the newest first. */
async function* itemsUpTo(last: number, signal: AbortSignal | undefined): AsyncGenerator<Item> {
  const { transcript } = hostServices();
  const results = new Map<string, LoggedMessage>();
  for (let end = Math.min(last, transcript.head); end > 0; end -= STRIDE) {
    signal?.throwIfAborted();
    const after = Math.max(0, end - STRIDE);
    const { entries } = await transcript.read({ after, limit: STRIDE, includeCurrentTurn: true });
    for (const { seq, message } of entries.filter((entry) => entry.seq <= end).reverse()) {
      if (message.role === "toolResult") {
        results.set(message.toolCallId, { seq, message });
        continue;
      }
      for (const call of toolCallsOf(message).reverse()) {
        const result = results.get(call.id);
        if (result && call.name !== OPEN_RESULT) yield callItem(call, result);
        results.delete(call.id);
      }
      const speakers = new Set(passagesOf(message).map(({ speaker }) => speaker));
      if (speakers.size > 0)
        yield { seq, source: `a message from: ${[...speakers].join(", ")}`, text: textOf(message) };
    }
  }
}

/** Calls whose id or arguments hold the text. Failing that, what was said in these words, and then results. */
async function find(sought: string, wanted: number, signal: AbortSignal | undefined): Promise<Item[]> {
  const seq = Number(/^#(\d+)$/.exec(sought)?.[1]);
  if (seq <= hostServices().transcript.head) {
    for await (const item of itemsUpTo(seq, signal)) {
      if (item.seq === seq) return [item];
      if (item.seq < seq - STRIDE) break;
    }
  }
  const words = sought.toLowerCase().split(/\s+/).filter(Boolean);
  const [calls, messages, results]: [Item[], Item[], Item[]] = [[], [], []];
  for await (const item of itemsUpTo(Infinity, signal)) {
    const { call, text } = item;
    const args = call && [call.name, JSON.stringify(call.arguments), ...stringsIn(call.arguments)].join(" ");
    if (call?.id === sought || args?.includes(sought)) {
      if (!saysUnchanged(text) && calls.push(item) >= wanted) break;
      continue;
    }
    const found = call ? results : messages;
    if (found.length >= wanted + MAX_LISTED) continue;
    const lower = text.toLowerCase();
    if (words.every((word) => lower.includes(word))) found.push(item);
  }
  return [...calls, ...messages, ...results];
}

function offsetOf(sought: string, text: string): number {
  const lower = text.toLowerCase();
  const [longest = ""] = sought
    .toLowerCase()
    .split(/\s+/)
    .sort((one, other) => other.length - one.length);
  const place = lower.indexOf(sought.toLowerCase());
  return Math.max(0, place < 0 ? lower.indexOf(longest) : place);
}

export const openResult: EngineTool = defineTool(
  OPEN_RESULT,
  "Finds an earlier message, or a tool call with its result, that was clipped or dropped from this conversation, and gives it in full. It is the text of that time: to see a file as it is now, read the file.",
  schema,
  async ({ call: sought, older, offset, length }, signal) => {
    const items = await find(sought.trim() || sought, older + 1, signal);
    const [item, ...others] = items.slice(older, older + 1 + MAX_LISTED);
    if (!item)
      return `${items.length} earlier calls or messages match ${JSON.stringify(sought)}. Try fewer words, or a shorter part of the path or command.`;
    const { seq, source, text, call } = item;
    const isByWords = !JSON.stringify(call?.arguments ?? "").includes(sought) && !sought.startsWith("#");
    const place = isByWords ? offsetOf(sought, text) : 0;
    const start = offset ?? (place < length ? 0 : place - Math.floor(length / 4));
    const end = Math.min(text.length, start + length);
    const more = end < text.length ? ` Go on with offset ${end}.` : "";
    const description = `#${seq}, ${source.replaceAll("<", "&lt;")}. From character ${start} up to character ${end} of ${text.length}.${more}`;
    const listed = others.map((other) => {
      const from = Math.max(0, offsetOf(sought, other.text) - BRIEF_CHARACTERS / 2);
      return `#${other.seq}, ${other.source}: ${oneLine(other.text.slice(from).toWellFormed(), 2 * BRIEF_CHARACTERS)}`;
    });
    return [
      markAsData("earlier_result", description, text.slice(start, end).toWellFormed()),
      ...(isByWords && listed.length > 0
        ? [markAsData("earlier_result", "Other matches.", listed.join("\n"))]
        : []),
    ].join("\n");
  },
);
