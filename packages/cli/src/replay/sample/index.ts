import type { Transcript } from "@ctxengine/formats";
import type { ToolDefinition } from "@ctxengine/plugin-sdk";
import { toMessages } from "./script.js";
import { STEPS } from "./steps.js";

function tool(name: string, description: string, ...required: string[]): ToolDefinition {
  const properties = Object.fromEntries(required.map((parameter) => [parameter, { type: "string" }]));
  return { name, description, parameters: { type: "object", properties, required } };
}

/** An invented session in which a coding agent traces and fixes a billing fault. */
export function sampleTranscript(): Transcript {
  const systemPrompt =
    "You are a coding agent on the billing team. Read code before you change it, run the tests after, " +
    "and say what you did not check. Answer in the language of the question.";
  const tools = [
    tool("read_file", "Reads a file of the repository.", "path"),
    tool("edit_file", "Replaces text in a file. An empty `find` creates it.", "path", "find", "replace"),
    tool("search", "Lists the lines that match a pattern.", "pattern"),
    tool("run", "Runs a shell command.", "command"),
    tool("sql", "Runs a query on the read-only replica.", "query"),
  ];
  return {
    format: "ctxengine",
    conversations: [{ systemPrompt, tools, messages: toMessages(STEPS) }],
    notes: ["A coding agent traces and fixes a billing fault. The session is invented."],
  };
}
