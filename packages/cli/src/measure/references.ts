import { textOf, toolCallsOf, type Message } from "@ctxengine/plugin-sdk";
import { stringsIn } from "@ctxengine/plugin-sdk/internal";

/** A name or a line that a reply's tool calls repeat from an earlier message. */
export interface Reference {
  kind: "name" | "line";
  text: string;
  /** The index of the latest earlier message that contains it. */
  source: number;
}

const PATH = /(?:[\w.@-]{1,64}\/){1,16}[\w.-]{1,64}\.[a-z]{1,5}/;
const CAMEL_CASE = /[A-Za-z][a-z]+(?:[A-Z][a-z\d]+)+/;
const SNAKE_CASE = /[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+/;
const NAME = new RegExp(`\\b(?:${PATH.source}|${CAMEL_CASE.source}|${SNAKE_CASE.source})\\b`, "g");

/** The prefix that file-reading tools put before each line. */
const LINE_NUMBER = /^\s*\d+(?:[→\t]|[:|] ?)/;
/** A shorter line, such as `return err`, can be written from memory. */
const SHORTEST_LINE = 24;

/** File paths, and identifiers in camel case or snake case. */
export function namesIn(text: string): string[] {
  return text.match(NAME) ?? [];
}

export function linesIn(text: string): string[] {
  const lines = text.split("\n").map((line) => line.replace(LINE_NUMBER, "").trim());
  return lines.filter(({ length }) => length >= SHORTEST_LINE);
}

function argumentsIn(message: Message): string[] {
  return toolCallsOf(message).flatMap((call) => stringsIn(call.arguments));
}

/** A message's text and the strings in its tool calls' arguments. */
export function searchableText(message: Message): string {
  const text = textOf(message);
  return [...(text ? [text] : []), ...argumentsIn(message)].join("\n");
}

/** An index of the messages in which each name and line occurs. It is built lazily. */
class MentionIndex {
  private readonly indexes = new Map<string, number[]>();
  private indexed = 0;

  constructor(private readonly messages: readonly Message[]) {}

  indexUpTo(end: number): void {
    for (; this.indexed < end; this.indexed++) {
      const words = searchableText(this.messages[this.indexed]!);
      for (const text of [...namesIn(words), ...linesIn(words)]) {
        const indexes = this.indexes.get(text);
        if (!indexes) this.indexes.set(text, [this.indexed]);
        else if (indexes.at(-1) !== this.indexed) indexes.push(this.indexed);
      }
    }
  }

  latest(text: string, before: number, skipped?: ReadonlySet<number>): number | undefined {
    this.indexUpTo(before);
    return this.indexes.get(text)?.findLast((index) => index < before && !skipped?.has(index));
  }
}

const mentionIndexes = new WeakMap<readonly Message[], MentionIndex>();

/** All engines that replay a conversation share its index, so `messages` must not change afterwards. */
export function mentionIndexOf(messages: readonly Message[]): MentionIndex {
  if (!mentionIndexes.has(messages)) mentionIndexes.set(messages, new MentionIndex(messages));
  return mentionIndexes.get(messages)!;
}

/**
 * The references of one message. Only the names in a one-line argument count, since a command can be written from
 * scratch.
 */
export function referencesAt(
  messages: readonly Message[],
  index: number,
  systemPrompt = "",
  abandoned?: ReadonlySet<number>,
): Reference[] {
  const references = new Map<string, Reference>();
  const note = (kind: Reference["kind"], text: string): void => {
    const source = mentionIndexOf(messages).latest(text, index, abandoned);
    if (source !== undefined && !systemPrompt.includes(text)) references.set(text, { kind, text, source });
  };
  for (const value of index < messages.length ? argumentsIn(messages[index]!) : []) {
    if (value.includes("\n")) for (const line of linesIn(value)) note("line", line);
    for (const name of namesIn(value)) note("name", name);
  }
  return [...references.values()];
}
