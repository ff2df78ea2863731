import { z } from "zod";
import type { AgentMessage } from "../contract/messages.js";
import { carriedSchema, renderCarried } from "../summarize/carried.js";

const FORMAT = "window/1";

const digestSchema = z.object({
  /** Empty for a summary that no stage wrote. */
  stage: z.string(),
  text: z.string(),
  state: z.unknown().optional(),
  summarizes: z.boolean().optional(),
});

const noteSchema = z.object({
  text: z.string(),
  synthetic: z.object({ kind: z.enum(["recall", "note"]), sources: z.array(z.string()).optional() }),
});

const checkpointSchema = z.object({
  digests: z.array(digestSchema),
  /** Absent after another engine's cut, which says nothing of what the user had asked. */
  carried: z.array(carriedSchema).optional(),
  /** By message id, the tokens of text that a tool result keeps. */
  limits: z.array(z.tuple([z.string(), z.number()])).optional(),
  /** By message id, a tool result's new text, or a reply's new arguments by call id. */
  replacements: z
    .array(
      z.tuple([z.string(), z.union([z.string(), z.record(z.string(), z.record(z.string(), z.unknown()))])]),
    )
    .optional(),
  /** Rounds that ended before this place have lost their notes. */
  notesFrom: z.number().optional(),
  /** Of a cut inside a turn, so that any process shows that turn the same notes. */
  turn: z.object({ requestSeq: z.number(), notes: z.array(noteSchema) }).optional(),
});
const detailsSchema = checkpointSchema.extend({ format: z.literal(FORMAT) });

/** All that a cut leaves. It is the compaction entry's `details`, so it follows branches, undo and restarts. */
export type Checkpoint = z.infer<typeof checkpointSchema>;
export type StoredDigest = z.infer<typeof digestSchema>;
export type Replacement = NonNullable<Checkpoint["replacements"]>[number];
export type StoredNote = z.infer<typeof noteSchema>;

/** Reads the first message of an active history. Another engine's summary is a digest of no stage. */
export function readCheckpoint(first: AgentMessage | undefined): Checkpoint {
  if (first?.role !== "compactionSummary") return { digests: [] };
  const { summary, details } = first;
  const foreign = { stage: "", text: summary.trim(), state: details, summarizes: true };
  return detailsSchema.safeParse(details).data ?? { digests: foreign.text ? [foreign] : [] };
}

/** The summary is the head of the prompt. A host marks all of it as data. */
export function writeCheckpoint(checkpoint: Checkpoint): { summary: string; details: unknown } {
  const texts = [...checkpoint.digests.map(({ text }) => text), renderCarried(checkpoint.carried ?? [])];
  const details: unknown = JSON.parse(JSON.stringify({ format: FORMAT, ...checkpoint }));
  return { summary: texts.filter(Boolean).join("\n\n"), details };
}
