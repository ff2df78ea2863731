import type { AgentMessage, EngineStorage } from "@ctxengine/plugin-sdk";
import { z } from "zod";

const FORMAT = "summarizing/1";

const summarySchema = z.object({
  /** The inclusive range of places in the log that it covers. */
  from: z.number(),
  to: z.number(),
  /** 0 for a summary of messages, and more for one of summaries. */
  level: z.number(),
  text: z.string(),
});

const carriedSchema = z.object({
  kind: z.enum([
    "rule",
    "preference",
    "fact",
    "directive",
    "statement",
    "request",
    "identifier",
    "foundIdentifier",
  ]),
  text: z.string(),
  /** Where it was last said: the message's place in the log, and its own among that message's details. */
  at: z.tuple([z.number(), z.number()]),
  /** The place where it was first said, if that is another. */
  since: z.number().optional(),
  /** What parts it from the detail before it. */
  gap: z.string().optional(),
  /** The speaker, where the message named one. */
  name: z.string().optional(),
  /** One of very many in its message, as in a pasted log. */
  surplus: z.boolean().optional(),
});

const stateSchema = z.object({
  format: z.literal(FORMAT),
  summaries: z.array(summarySchema),
  carried: z.array(carriedSchema),
});

const partsSchema = z.object({ format: z.literal(FORMAT), parts: z.array(summarySchema) });

export type Summary = z.infer<typeof summarySchema>;
export type Carried = z.infer<typeof carriedSchema>;

/** Stored as a compaction's `details`, so it follows branches and undo, and reaches other processes. */
export type State = z.infer<typeof stateSchema>;

export interface Merger {
  whole: Summary;
  parts: Summary[];
}

export function idOf({ from, to }: Pick<Summary, "from" | "to">): string {
  return `${from}-${to}`;
}

export function isIdentifier({ kind }: Carried): boolean {
  return kind === "identifier" || kind === "foundIdentifier";
}

export function byTime({ at: one }: Carried, { at: other }: Carried): number {
  return one[0] - other[0] || one[1] - other[1];
}

export function stateWith(summaries: Summary[], carried: Carried[]): State {
  return { format: FORMAT, summaries, carried };
}

/** Nothing if the last compaction was another engine's. */
export function stateIn(message: AgentMessage | undefined): State | undefined {
  return message?.role === "compactionSummary" ? stateSchema.safeParse(message.details).data : undefined;
}

/** Summaries that were merged away leave the view, and stay in storage for the agent to open. */
export async function saveParts(storage: EngineStorage, mergers: Merger[]): Promise<void> {
  if (mergers.length === 0) return;
  await storage.write(
    mergers.map(({ whole, parts }) => ({ key: `parts/${idOf(whole)}`, value: { format: FORMAT, parts } })),
  );
}

export async function loadParts(storage: EngineStorage, id: string): Promise<Summary[]> {
  return partsSchema.safeParse(await storage.get(`parts/${id}`)).data?.parts ?? [];
}
