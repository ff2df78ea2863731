import { z } from "zod";
import { LINE_BREAK } from "../text.js";
import { escapeLabels, nameSuffix } from "../transcript.js";

/**
 * The kinds of entry, whose names are stored. When the journal is over its budget, a sentence at the start of an
 * entry scores its kind's `weight`, and one that lies `halfScoreAt` tokens further in scores half of that.
 */
export const KINDS = {
  user: { label: "user", weight: 10, halfScoreAt: 150 },
  plan: { label: "plan that the user approved", weight: 10, halfScoreAt: 400 },
  summary: { label: "summary", weight: 5, halfScoreAt: 600 },
  /** A reply that ends a turn, or a question to the user. */
  answer: { label: "assistant", weight: 4, halfScoreAt: 400 },
  /** What the assistant says between its calls. */
  remark: { label: "assistant", weight: 3, halfScoreAt: 400 },
  report: { label: "report of an agent or task", weight: 2.5, halfScoreAt: 250 },
  instructions: { label: "loaded instructions", weight: 3, halfScoreAt: 30 },
  note: { label: "note", weight: 5, halfScoreAt: 100 },
  refused: { label: "refused call", weight: 10, halfScoreAt: 30 },
  /** A call with lasting effects, such as a commit or a booking. */
  action: { label: "call", weight: 3, halfScoreAt: 25 },
  edit: { label: "call", weight: 1.5, halfScoreAt: 40 },
  /** An item for a to-do list. */
  step: { label: "call", weight: 2.5, halfScoreAt: 60 },
  /** A task for another agent, whose report says more. */
  errand: { label: "call", weight: 1.5, halfScoreAt: 15 },
  failed: { label: "failed call", weight: 1.3, halfScoreAt: 20 },
  call: { label: "call", weight: 1, halfScoreAt: 20 },
  read: { label: "call", weight: 0.5, halfScoreAt: 30 },
  /** The result of an action or of a failed call. */
  outcome: { label: "result", weight: 2.2, halfScoreAt: 15 },
  output: { label: "result", weight: 0.8, halfScoreAt: 20 },
  /** The identifiers that were seen in replies and tool output. */
  names: { label: "note", weight: 1, halfScoreAt: 200 },
  /** Stands for messages of the user's that were left out. */
  gap: { label: "", weight: 0, halfScoreAt: 1 },
};
export type Kind = keyof typeof KINDS;

export const entrySchema = z.object({
  kind: z.enum(Object.keys(KINDS) as Kind[]),
  text: z.string(),
  /** Its message's `seq` in the log, by which an engine's tool can open it. */
  seq: z.number().optional(),
  /** The speaker, where the message named one. */
  name: z.string().optional(),
  /** The reply acknowledged it as a standing instruction. */
  noted: z.boolean().optional(),
  /** The latest request, which the prompt also holds as a message. */
  shown: z.boolean().optional(),
});
export type Entry = z.infer<typeof entrySchema>;

/** A longer text keeps only its start and end, so that the time of a cut does not grow with the size of a message. */
export const MAX_CHARACTERS = { prose: 100_000, calls: 3_000 };
export const GAP = "[…]";
const IDENTIFIERS_PREFIX = "Identifiers seen in tool output and replies: ";
const MAX_REPEATED_CHARACTERS = 400;
const ENTRY_START = /^\[(user|assistant|[a-z ]+?)(?:(?<=user|assistant) ([^\]\s#]+))?(?: #(\d+))?\] /;

export function isResult(kind: Kind): boolean {
  return KINDS[kind].label === "result";
}

export function isCall(kind: Kind): boolean {
  return KINDS[kind].label.endsWith("call");
}

/** Keeps only the start of a long request that the prompt also holds as a message. */
export function abbreviateIfShown(entry: Entry): Entry {
  if (!entry.shown || entry.text.length <= MAX_REPEATED_CHARACTERS) return entry;
  const start = entry.text.slice(0, MAX_REPEATED_CHARACTERS / 2).replace(/\s\S*$/, "");
  return { ...entry, text: `${start} ${GAP} (in full below)` };
}

/** Later lines are indented, unless they are the user's, and labels are escaped: so only a real label starts a line. */
function renderEntry(entry: Entry): string {
  const { kind, seq, name, text } = abbreviateIfShown(entry);
  if (kind === "gap") return GAP;
  const { label } = KINDS[kind];
  const canBeOpened = kind === "user" || isCall(kind) || text.includes(GAP);
  const id = seq !== undefined && canBeOpened ? ` #${seq}` : "";
  const body = kind === "user" ? text : text.replace(LINE_BREAK, "\n").replace(/\n+/g, "\n ");
  return `[${label}${nameSuffix(name)}${id}] ${kind === "names" ? IDENTIFIERS_PREFIX : ""}${escapeLabels(body)}`.toWellFormed();
}

export function renderEntries(entries: readonly Entry[]): string {
  return entries.map(renderEntry).join("\n");
}

/** Parses a rendered journal. Any other text is one entry, a summary. */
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
