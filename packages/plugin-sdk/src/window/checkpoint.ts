import { z } from "zod";
import type { AgentMessage } from "../contract/messages.js";
import { type Journal, journalSchema, renderJournal } from "../summarize/journal/journal.js";

const FORMAT = "window/2";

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
  /** Absent after another engine's cut, and in `window/1`. The next cut then reads it from the log. */
  journal: journalSchema.optional(),
  /** By message id, the tokens of text that a tool result keeps. */
  limits: z.array(z.tuple([z.string(), z.number()])).optional(),
  /** By message id, a tool result's new text, or a reply's new arguments by call id. */
  replacements: z
    .array(
      z.tuple([z.string(), z.union([z.string(), z.record(z.string(), z.record(z.string(), z.unknown()))])]),
    )
    .optional(),
  /** Rounds that ended before this `seq` have lost their notes. */
  notesFrom: z.number().optional(),
  /** Of a cut inside a turn, so that any process shows that turn the same notes. */
  turn: z.object({ requestSeq: z.number(), notes: z.array(noteSchema) }).optional(),
});
const detailsSchema = checkpointSchema.extend({ format: z.enum(["window/1", FORMAT]) });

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

/**
 * The summary is the head of the prompt. A host marks all of it as data. A full journal comes first, and with
 * `inBlocks` each of its parts is a block of its own, which a provider's cache can keep through the next cut.
 */
export function writeCheckpoint(
  checkpoint: Checkpoint,
  { shown = checkpoint.journal, inBlocks = false }: { shown?: Journal; inBlocks?: boolean } = {},
): { summary: string; details: unknown } {
  const journal = shown ?? { scope: "user", parts: [] };
  const { parts, closing } = renderJournal(journal);
  const digests = checkpoint.digests.map(({ text }) => text);
  const texts = journal.scope === "all" ? [parts.join("\n"), ...digests, closing] : [...digests, ...parts];
  const stableLines = inBlocks ? parts.map((part) => part.split("\n").length) : undefined;
  // This drops undefined fields. The digests, which can be far larger than the rest, have been through JSON already.
  const plain: object = JSON.parse(
    JSON.stringify({ format: FORMAT, ...checkpoint, digests: [], stableLines }),
  );
  const details = { ...plain, digests: checkpoint.digests };
  return { summary: texts.filter(Boolean).join("\n\n"), details };
}
