import { stringsIn } from "@ctxengine/plugin-sdk/internal";
import { recordOf, type Wire } from "../../codec/json.js";
import { textOfParts } from "../blocks.js";

/** By an attachment's type, the fields that hold what the model is sent. A type with none is only for the screen. */
const SENT_FIELDS = new Map<unknown, string[]>(
  Object.entries({
    agent_listing_delta: ["addedLines"],
    date_change: ["newDate"],
    deferred_tools_delta: ["addedLines"],
    diagnostics: ["files"],
    edited_text_file: ["filename", "snippet"],
    file: ["filename", "content"],
    hook_additional_context: ["content"],
    hook_success: ["content"],
    invoked_skills: ["skills"],
    mcp_instructions_delta: ["addedBlocks"],
    nested_memory: ["content"],
    queued_command: ["prompt"],
    selected_lines_in_ide: ["filename", "content"],
    skill_listing: ["content"],
    task_reminder: ["content"],
    todo_reminder: ["content"],
    command_permissions: [],
    goal_status: [],
    hook_system_message: [],
    prompt_snapshot: [],
    session_context: [],
  }),
);

/**
 * The text that Claude Code sent for an attachment; undefined for a type that we do not know. Newer versions log
 * it as `rendered`. Of older ones only the content is known, without the sentences around it.
 */
export function sentTextOf({ attachment, rendered }: Readonly<Wire>): string | undefined {
  if (Array.isArray(rendered)) return rendered.map((part) => textOfParts(recordOf(part).content)).join("\n");
  const fields = recordOf(attachment);
  const text = SENT_FIELDS.get(fields.type)
    ?.flatMap((name) => stringsIn(fields[name]).filter(Boolean))
    .join("\n");
  return text && `<system-reminder>\n${text}\n</system-reminder>`;
}

/** What the user typed while the agent was working. */
export function queuedPromptOf({ attachment }: Readonly<Wire>): unknown {
  const { type, commandMode = "prompt", prompt } = recordOf(attachment);
  return type === "queued_command" && commandMode === "prompt" ? prompt : undefined;
}
