import { textOf, toolCallsOf, type Message } from "@ctxengine/plugin-sdk";

/** Something that a reply's calls repeat from an earlier message. */
export interface Need {
  kind: "name" | "line";
  text: string;
  /** The place of the latest message before the reply that has it. */
  source: number;
}

const PATH = /(?:[\w.@-]{1,64}\/){1,16}[\w.-]{1,64}\.[a-z]{1,5}/;
const CAMEL_CASE = /[A-Za-z][a-z]+(?:[A-Z][a-z\d]+)+/;
const SNAKE_CASE = /[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+/;
const NAME = new RegExp(`\\b(?:${PATH.source}|${CAMEL_CASE.source}|${SNAKE_CASE.source})\\b`, "g");

/** As tools that read files print it. */
const LINE_NUMBER = /^\s*\d+(?:[→\t]|[:|] ?)/;
/** A shorter line, such as `return err`, can be written from memory. */
const SHORTEST_LINE = 24;

function namesIn(text: string): string[] {
  return text.match(NAME) ?? [];
}

export function linesIn(text: string): string[] {
  const lines = text.split("\n").map((line) => line.replace(LINE_NUMBER, "").trim());
  return lines.filter(({ length }) => length >= SHORTEST_LINE);
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(stringsIn);
  return typeof value === "string" ? [value] : [];
}

function argumentsIn(message: Message): string[] {
  return toolCallsOf(message).flatMap((call) => stringsIn(call.arguments));
}

/** What the measure sees of a message: its text and its calls' arguments. */
export function wordsOf(message: Message): string {
  const text = textOf(message);
  return [...(text ? [text] : []), ...argumentsIn(message)].join("\n");
}

/** Where each name and line of a conversation occurs. It reads only as far as it is asked about. */
class Mentions {
  private readonly places = new Map<string, number[]>();
  private read = 0;

  constructor(private readonly messages: readonly Message[]) {}

  readTo(end: number): void {
    for (; this.read < end; this.read++) {
      const words = wordsOf(this.messages[this.read]!);
      for (const text of [...namesIn(words), ...linesIn(words)]) {
        const places = this.places.get(text);
        if (!places) this.places.set(text, [this.read]);
        else if (places.at(-1) !== this.read) places.push(this.read);
      }
    }
  }

  latest(text: string, before: number, skipped?: ReadonlySet<number>): number | undefined {
    this.readTo(before);
    return this.places.get(text)?.findLast((place) => place < before && !skipped?.has(place));
  }
}

const mentions = new WeakMap<readonly Message[], Mentions>();

/** `messages` must not change afterwards. */
export function mentionsIn(messages: readonly Message[]): Mentions {
  if (!mentions.has(messages)) mentions.set(messages, new Mentions(messages));
  return mentions.get(messages)!;
}

/** The needs of one message. A one-line argument counts by its names alone, as a command can be written anew. */
export function needsAt(
  messages: readonly Message[],
  place: number,
  systemPrompt = "",
  abandoned?: ReadonlySet<number>,
): Need[] {
  const needs = new Map<string, Need>();
  const note = (kind: Need["kind"], text: string): void => {
    const source = mentionsIn(messages).latest(text, place, abandoned);
    if (source !== undefined && !systemPrompt.includes(text)) needs.set(text, { kind, text, source });
  };
  for (const value of place < messages.length ? argumentsIn(messages[place]!) : []) {
    if (value.includes("\n")) for (const line of linesIn(value)) note("line", line);
    for (const name of namesIn(value)) note("name", name);
  }
  return [...needs.values()];
}

export function needsOf(messages: readonly Message[], systemPrompt?: string): Need[][] {
  return messages.map((_, place) => needsAt(messages, place, systemPrompt));
}
