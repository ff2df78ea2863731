import { defineEnginePlugin } from "@ctxengine/plugin-sdk";
import { z } from "zod";

/** Sends the whole history, adds to the system prompt, and offers one tool. */
export const engineWithTool = defineEnginePlugin({
  id: "notes",
  name: "Notes",
  configSchema: z.object({}),
  createEngine: () => ({
    info: { id: "notes", name: "Notes" },
    ingest: async () => ({ ingested: false }),
    assemble: async ({ messages }) => ({
      messages,
      estimatedTokens: 0,
      systemPromptAddition: "You have notes.",
    }),
    compact: async () => ({ ok: true, compacted: false }),
    tools: [
      {
        name: "notes",
        description: "Reads a note.",
        parameters: { type: "object", properties: { topic: { type: "string" } }, required: ["topic"] },
        execute: async ({ topic }) => `Note on ${String(topic)}`,
      },
    ],
  }),
});
