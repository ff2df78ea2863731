import { createHash } from "node:crypto";
import type { CallLabel } from "@ctxengine/core";
import { type Message, textOf, type ToolDefinition } from "@ctxengine/plugin-sdk";
import { clientOf } from "./clients.js";
import type { Caller } from "./conversation.js";
import type { Forwarded } from "./http/upstream.js";

/** How Claude Code, opencode, pi and Codex tell the model where they work. */
const FOLDER = /(?:[Ww]orking directory: |<cwd>)([^\n<]{1,300})/;
const OPENING_MESSAGES = 4;

function folderIn({
  systemPrompt = "",
  messages,
}: {
  systemPrompt?: string;
  messages: Message[];
}): string | undefined {
  let found = FOLDER.exec(systemPrompt);
  for (const message of messages.slice(0, OPENING_MESSAGES))
    if (!message.synthetic) found ??= FOLDER.exec(textOf(message));
  return found?.[1];
}

/** What the inspector's list says of a request's conversation. */
export function labelOf(
  { headers, folder }: Pick<Forwarded, "headers" | "folder">,
  { sessionId, agentId }: Caller,
  prompt: Parameters<typeof folderIn>[0],
  tools: readonly ToolDefinition[],
): CallLabel {
  const parent = headers["x-parent-session-id"] ?? headers["x-codex-parent-thread-id"];
  const named = parent ?? sessionId;
  // A reply's schema is counted as a tool, and is none.
  const hasTools = tools.some(({ name }) => name !== "response_format");
  // An agent's calls for a title or a summary offer no tools. Nor does a plain chat, which then has no main one.
  const kind = (parent ?? agentId) ? "subagent" : hasTools || !named ? "main" : "side call";
  return {
    client: clientOf(headers) ?? /^[^/ ]{1,40}/.exec(headers["user-agent"] ?? "")?.[0],
    folder: folder ?? folderIn(prompt),
    group: named
      ? createHash("sha256").update(JSON.stringify(named)).digest("base64url").slice(0, 16)
      : undefined,
    kind,
  };
}
