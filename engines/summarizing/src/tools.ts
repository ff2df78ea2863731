import { defineTool, type EngineTool, type HostServices, hostServices } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { expand } from "./expand.js";

const PAGE = { share: 0.2, minTokens: 100, maxTokens: 4_000 };
const ASSUMED_BUDGET = 8_000;

/** The budget of the session's last prompt, for the calls that come without one. */
export function lastBudget(host: HostServices): { tokens?: number } {
  return host.sessionCache("budget", () => ({}));
}

const expandSummary = defineTool(
  "expand_summary",
  "Read the original messages behind a summary of the earlier conversation, a page at a time.",
  z.object({
    id: z
      .string()
      .regex(/^\d{1,15}-\d{1,15}$/, 'expected the id in a summary\'s label, such as "1-40"')
      .describe('From the label of the summary: "1-40" for [summary 1-40].'),
    query: z.string().optional().describe("Show only the messages that contain this text."),
    cursor: z
      .string()
      .regex(/^\d{1,15}:\d{1,15}$/, "expected the cursor that the last page gave")
      .optional()
      .describe("From the page before."),
  }),
  async ({ id, query, cursor }, signal) => {
    const host = hostServices();
    const [from = 0, to = 0] = id.split("-").map(Number);
    if (from < 1 || from > to || to > host.transcript.head)
      throw new RangeError(`There is no summary ${id}.`);
    const [seq = from, offset = 0] = cursor?.split(":").map(Number) ?? [];
    const share = (lastBudget(host).tokens ?? ASSUMED_BUDGET) * PAGE.share;
    const maxTokens = Math.floor(Math.min(PAGE.maxTokens, Math.max(PAGE.minTokens, share)));
    return expand({ from, to, query, maxTokens, signal, ...(cursor && { cursor: { seq, offset } }) }, host);
  },
);

const compactContext = defineTool(
  "compact_context",
  "Summarize the older conversation to free room, such as after finishing a task. The originals are kept.",
  z.object({ focus: z.string().optional().describe("What the summary must keep.") }),
  async ({ focus }) => {
    hostServices().requestCompaction({
      force: true,
      compactionTarget: "threshold",
      customInstructions: focus,
    });
    return "Compaction was requested. Go on with the task.";
  },
);

export const tools: readonly EngineTool[] = [expandSummary, compactContext];
