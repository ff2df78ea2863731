import { z } from "zod";
import { defuse, LINE_BREAK, nameOf } from "../transcript.js";

/**
 * The kinds of entry. Where room is short, a sentence at an entry's start is worth its kind's `weight`, and one
 * that lies `reach` tokens further in half of that.
 */
export const KINDS = {
  user: { label: "user", weight: 10, reach: 150 },
  plan: { label: "plan that the user approved", weight: 10, reach: 400 },
  summary: { label: "summary", weight: 5, reach: 600 },
  /** A reply that ends a turn, or a question to the user. */
  answer: { label: "assistant", weight: 4, reach: 400 },
  /** What the assistant says between its calls. */
  remark: { label: "assistant", weight: 3, reach: 400 },
  report: { label: "report of an agent or task", weight: 2.5, reach: 250 },
  instructions: { label: "loaded instructions", weight: 3, reach: 30 },
  note: { label: "note", weight: 5, reach: 100 },
  refused: { label: "refused call", weight: 10, reach: 30 },
  /** A call with lasting effects, such as a commit or a booking. */
  action: { label: "call", weight: 3, reach: 25 },
  edit: { label: "call", weight: 1.5, reach: 40 },
  /** An item for a to-do list. */
  step: { label: "call", weight: 2.5, reach: 60 },
  /** A task for another agent, whose report says more. */
  errand: { label: "call", weight: 1.5, reach: 15 },
  failed: { label: "failed call", weight: 1.3, reach: 20 },
  call: { label: "call", weight: 1, reach: 20 },
  read: { label: "call", weight: 0.5, reach: 30 },
  /** The result of an action or of a failed call. */
  outcome: { label: "result", weight: 2.2, reach: 15 },
  output: { label: "result", weight: 0.8, reach: 20 },
  names: { label: "note", weight: 1, reach: 200 },
  /** Stands for messages of the user's that were left out. */
  gap: { label: "", weight: 0, reach: 1 },
};
export type Kind = keyof typeof KINDS;

export const entrySchema = z.object({
  kind: z.enum(Object.keys(KINDS) as Kind[]),
  text: z.string(),
  /** Its message's place in the log, by which an engine's tool can open it. */
  seq: z.number().optional(),
  /** The speaker, where the message named one. */
  name: z.string().optional(),
  /** The reply took it for a standing instruction. */
  noted: z.boolean().optional(),
  /** The latest request, which the prompt also holds as a message. */
  shown: z.boolean().optional(),
});
export type Entry = z.infer<typeof entrySchema>;

/** Of a longer text only the ends are read, so that a cut costs by its messages and not by their size. */
export const MOST_CHARACTERS = { words: 100_000, calls: 3_000 };
export const GAP = "[…]";
const NAMES = "Identifiers seen in tool output and replies: ";
/** A longer request is not repeated while the prompt holds it. */
const LONGEST_REPEAT = 400;
const ENTRY_START = /^\[(user|assistant|[a-z ]+?)(?:(?<=user|assistant) ([^\]\s#]+))?(?: #(\d+))?\] /;

export function isResult({ kind }: Entry): boolean {
  return KINDS[kind].label === "result";
}

export function elided(entry: Entry): Entry {
  if (!entry.shown || entry.text.length <= LONGEST_REPEAT) return entry;
  const start = entry.text.slice(0, LONGEST_REPEAT / 2).replace(/\s\S*$/, "");
  return { ...entry, text: `${start} ${GAP} (in full below)` };
}

/** Later lines are indented, unless they are the user's, and labels are defused: so only a real label starts a line. */
function renderEntry(entry: Entry): string {
  const { kind, seq, name, text } = elided(entry);
  if (kind === "gap") return GAP;
  const { label } = KINDS[kind];
  const hasMore = kind === "user" || label.endsWith("call") || text.includes(GAP);
  const id = seq !== undefined && hasMore ? ` #${seq}` : "";
  const body = kind === "user" ? text : text.replace(LINE_BREAK, "\n").replace(/\n+/g, "\n ");
  return `[${label}${nameOf(name)}${id}] ${kind === "names" ? NAMES : ""}${defuse(body)}`.toWellFormed();
}

export function renderEntries(entries: readonly Entry[]): string {
  return entries.map(renderEntry).join("\n");
}

/** Reads a rendered journal back. Any other text is one entry, a summary. */
export function parseEntries(text: string): Entry[] {
  const entries: Entry[] = [];
  for (const line of text.trim().split("\n")) {
    const [start = "", label, name, seq] = ENTRY_START.exec(line) ?? [];
    const kind = (Object.keys(KINDS) as Kind[]).find((one) => KINDS[one].label === label);
    const last = entries.at(-1);
    if (line === GAP) entries.push({ kind: "gap", text: "" });
    else if (kind)
      entries.push({ kind, text: line.slice(start.length), name, seq: seq ? Number(seq) : undefined });
    else if (last && last.kind !== "gap")
      last.text += `\n${last.kind === "user" ? line : line.replace(/^ /, "")}`;
    else if (line) entries.push({ kind: "summary", text: line });
  }
  return entries;
}
