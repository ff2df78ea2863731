import type { EngineStorage } from "@ctxengine/plugin-sdk";
import { z } from "zod";

const FORMAT = "summarizing/1";

const summarySchema = z.object({
  /** The inclusive range of `seq`s in the log that it covers. */
  from: z.number(),
  to: z.number(),
  /** 0 for a summary of messages, and more for one of summaries. */
  level: z.number(),
  text: z.string(),
});

const stateSchema = z.object({ format: z.literal(FORMAT), summaries: z.array(summarySchema) });
const partsSchema = z.object({ format: z.literal(FORMAT), parts: z.array(summarySchema) });

export type Summary = z.infer<typeof summarySchema>;

export interface Merge {
  whole: Summary;
  parts: Summary[];
}

export function idOf({ from, to }: Pick<Summary, "from" | "to">): string {
  return `${from}-${to}`;
}

export function renderSummary(summary: Summary): string {
  return `[summary ${idOf(summary)}]\n${summary.text}`;
}

export function stateWith(summaries: Summary[]): z.infer<typeof stateSchema> {
  return { format: FORMAT, summaries };
}

/** Nothing if the state is another engine's. */
export function summariesIn(state: unknown): Summary[] | undefined {
  return stateSchema.safeParse(state).data?.summaries;
}

/** Each summary in view keeps the parts that it was merged from, for the agent to open. The parts of those parts are deleted. */
export async function saveParts(storage: EngineStorage, merges: Merge[]): Promise<void> {
  const rows = new Map<string, unknown>();
  for (const { whole, parts } of merges) {
    for (const part of parts) if (part.level > 0) rows.set(`parts/${idOf(part)}`, undefined);
    rows.set(`parts/${idOf(whole)}`, { format: FORMAT, parts });
  }
  if (rows.size > 0) await storage.write([...rows].map(([key, value]) => ({ key, value })));
}

export async function loadParts(storage: EngineStorage, id: string): Promise<Summary[]> {
  return partsSchema.safeParse(await storage.get(`parts/${id}`)).data?.parts ?? [];
}
