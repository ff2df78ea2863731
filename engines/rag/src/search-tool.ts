import { defineTool, type EngineTool, hostServices } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { readPassages } from "./corpus/transcript-index.js";
import type { Models } from "./models/resolve.js";
import { searchSession } from "./search/search.js";
import { SEARCH_TOOL } from "./text/passages.js";
import { fitSpans, renderPassages } from "./view/quote.js";

const MAX_RESULT_TOKENS = 2_000;

const argumentsSchema = z.object({
  query: z.string().min(1).describe("Words, names, identifiers, paths or dates that the passage would hold."),
  limit: z.int().min(1).max(30).default(8).describe("The most passages to return."),
});

export function searchTool(models: Models): EngineTool {
  const description =
    "Searches the earlier messages and tool results of this conversation, those no longer in view too. " +
    "Use it before you say that you do not know something that may have come up before.";
  return defineTool(SEARCH_TOOL, description, argumentsSchema, async ({ query, limit }) => {
    const services = hostServices();
    const found = await searchSession(services, models, {
      text: query,
      time: Date.now(),
      openUntil: Infinity,
    });
    const passages = await readPassages(services, fitSpans(found, MAX_RESULT_TOKENS, limit));
    return passages.length > 0 ? renderPassages(passages) : "Nothing in this conversation matches.";
  });
}
