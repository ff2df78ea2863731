import { messageSchema } from "@ctxengine/plugin-sdk/internal";
import { z } from "zod";
import { ContextError } from "../../errors.js";
import { frozenCopy } from "../../frozen.js";
import type { LogEntry } from "../entries.js";

export const EXPORT_FORMAT = "ctxengine-session";
export const EXPORT_VERSION = 1;

const count = z.int().nonnegative();
const seq = z.int().positive();
const ranges = z.array(z.tuple([count, count]));
const pins = z.array(z.tuple([z.string(), z.array(seq)]));
const json = z.unknown().refine((value) => value !== undefined, "missing");
const entryBase = z.object({ seq, id: z.string(), parentId: z.string().nullable(), timestamp: z.number() });

const entrySchema = z.discriminatedUnion("type", [
  entryBase
    .extend({ type: z.literal("message"), message: messageSchema })
    .refine(
      ({ id, message }) => (message as { id?: string }).id === id,
      "the message's id is not the entry's",
    ),
  entryBase.extend({ type: z.literal("turn"), status: z.enum(["committed", "failed"]), firstSeq: seq }),
  entryBase.extend({
    type: z.literal("compaction"),
    engine: z.string(),
    summary: z.string().optional(),
    firstKeptEntryId: z.string(),
    firstKeptSeq: seq,
    tokensBefore: z.number(),
    tokensAfter: z.number(),
    sessionId: z.string(),
    carriedSeqs: z.array(seq),
    turnFirstSeq: seq.optional(),
    pins,
    abandoned: ranges,
  }),
  entryBase.extend({ type: z.literal("pin"), targetId: z.string(), pinned: z.boolean(), seqs: z.array(seq) }),
  entryBase.extend({
    type: z.literal("rewrite"),
    replacements: z.array(z.object({ entryId: z.string(), message: messageSchema })),
  }),
  entryBase.extend({ type: z.literal("branch"), toSeq: count, abandoned: ranges, pins }),
  entryBase.extend({ type: z.literal("undo"), targetSeq: seq }),
]);

export const headerSchema = z.object({
  format: z.literal(EXPORT_FORMAT),
  version: z.number(),
  sessionKey: z.string(),
});

/** Each line after the header. `end` counts the lines between, so that a file that was cut short is noticed. */
export const recordSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("state"), key: z.string(), value: json }),
  z.object({ kind: z.literal("entry"), entry: entrySchema }),
  z.object({ kind: z.literal("scope"), scope: z.string(), key: z.string(), value: json }),
  z.object({ kind: z.literal("end"), records: count }),
]);

export type ExportRecord = z.input<typeof recordSchema>;

/** The `seq`s of other entries that this one depends on. */
function referencesOf(entry: LogEntry): number[] {
  switch (entry.type) {
    case "turn":
      return [entry.firstSeq];
    case "pin":
      return entry.seqs;
    case "undo":
      return [entry.targetSeq];
    case "branch":
      return [entry.toSeq, ...entry.abandoned.flat(), ...entry.pins.flatMap(([, seqs]) => seqs)];
    case "compaction":
      return [
        // A compaction that keeps nothing names its own `seq`.
        entry.firstKeptSeq - 1,
        entry.turnFirstSeq ?? 0,
        ...entry.carriedSeqs,
        ...entry.abandoned.flat(),
        ...entry.pins.flatMap(([, seqs]) => seqs),
      ];
    default:
      return [];
  }
}

function messagesOf(entry: LogEntry): { id?: string }[] {
  if (entry.type === "message") return [entry.message];
  return entry.type === "rewrite" ? entry.replacements.map(({ message }) => message) : [];
}

/** Why a host would not have written this well-formed entry, if it would not. */
export function problemWith(entry: LogEntry): string | undefined {
  const ahead = referencesOf(entry).find((seq) => seq >= entry.seq);
  if (ahead !== undefined) return `the ${entry.type} entry at seq ${entry.seq} refers to a later entry`;
  try {
    // The host gives a message its id after it has measured it.
    for (const { id: _, ...message } of messagesOf(entry)) frozenCopy(message, "message");
  } catch (error) {
    if (!ContextError.is(error)) throw error;
    return error.message.replace(/\.$/, "");
  }
  return undefined;
}
