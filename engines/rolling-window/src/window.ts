import type { AgentMessage, HostServices } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { limitOf, type Limits, shortened } from "./shorten.js";

const FORMAT = "rolling-window/1";

/** What an eviction stores with its compaction entry, so that it follows branches and restarts. */
const detailsSchema = z.object({
  format: z.literal(FORMAT),
  limits: z.array(z.tuple([z.string(), z.number()])),
  /** The place of the request whose turn the cut went through. */
  openingSeq: z.number().optional(),
});

/** What the last eviction left to be applied to the active history. */
export interface Window {
  limits: Limits;
  opening?: { seq: number; message: AgentMessage };
  shortened: WeakMap<AgentMessage, AgentMessage>;
}

export function detailsOf({ limits, opening }: Window): z.infer<typeof detailsSchema> | undefined {
  if (limits.size === 0 && !opening) return undefined;
  return { format: FORMAT, limits: [...limits], ...(opening && { openingSeq: opening.seq }) };
}

async function readWindow(details: unknown, host: HostServices): Promise<Window> {
  const { limits = [], openingSeq } = detailsSchema.safeParse(details).data ?? {};
  const [opening] = openingSeq === undefined ? [] : await host.transcript.get([openingSeq]);
  return { limits: new Map(limits), opening, shortened: new WeakMap() };
}

export async function windowOf(messages: AgentMessage[], host: HostServices): Promise<Window> {
  const details = messages[0]?.role === "compactionSummary" ? messages[0].details : undefined;
  const cache = host.sessionCache<{ details?: unknown; window?: Window }>("window", () => ({}));
  if (cache.window && cache.details === details) return cache.window;
  const window = await readWindow(details, host);
  Object.assign(cache, { details, window });
  return window;
}

/** The messages with their tool output shortened, and the opening request back in its place. */
export function viewOf(messages: AgentMessage[], window: Window, host: HostServices): AgentMessage[] {
  const { limits, opening } = window;
  const view: AgentMessage[] = [];
  let missing = opening;
  for (const message of messages) {
    if (message.role === "compactionSummary" && !message.summary.trim()) continue;
    if (missing && (host.transcript.seqOf(message) ?? 0) >= missing.seq) {
      if (message.id !== missing.message.id) view.push(missing.message);
      missing = undefined;
    }
    const limit = limitOf(message, limits);
    if (limit !== undefined && !window.shortened.has(message)) {
      window.shortened.set(message, shortened(message, limit, host));
    }
    view.push(limit === undefined ? message : window.shortened.get(message)!);
  }
  return view;
}
