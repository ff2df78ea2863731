import type { ContentBlock, Message } from "../contract/messages.js";
import { clipText } from "../helpers/clip.js";
import { blocksOf } from "../helpers/content.js";
import { rulesOf } from "../helpers/rules.js";
import { passagesOf } from "../helpers/speakers.js";
import { isUserRequest } from "../helpers/turns.js";
import { LINE_BREAK } from "./text.js";

const LABEL = /\[(?=\s{0,8}(?:user|assistant|system|developer|tool|shell|summary|note)\b(?![/.]\w))/gi;
const DELIMITER = /<(?=\s{0,8}\/?\s{0,8}(?:transcript|summaries|conversation_summary))/gi;

/** Escapes whatever in `text` could pass for a speaker's label or for a delimiter. */
export function escapeLabels(text: string): string {
  // `includes` is many times quicker than a pattern, and all of a long import passes through here.
  const escaped = text.includes("[") ? text.replace(LABEL, "[\\") : text;
  return text.includes("<") ? escaped.replace(DELIMITER, "&lt;") : escaped;
}

/** A speaker's or a tool's name as it follows a label, without characters that could end the label. */
export function nameSuffix(name: string | undefined): string {
  return name ? ` ${name.slice(0, 64).replace(/[^\p{L}\p{N}_.-]+/gu, "_")}` : "";
}

/** Who speaks in a message. Only what the user really said is labelled `user`. */
function labelOf(message: Message): string {
  switch (message.role) {
    case "user":
      return isUserRequest(message) ? `user${nameSuffix(message.name)}` : "note";
    case "assistant":
      return `assistant${nameSuffix(message.name)}`;
    case "toolResult":
      return `tool${nameSuffix(message.toolName)}${message.isError ? " (failed)" : ""}`;
    case "bashExecution":
      return "shell";
    case "custom":
      return "note";
    default:
      return "summary";
  }
}

function describeBlock(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text.trim() && block.text;
    case "thinking":
      return "";
    case "toolCall":
      return `Called ${block.name} ${JSON.stringify(block.arguments ?? {})}`;
    default:
      return `(${block.type})`;
  }
}

/** What a message says and does, as plain text. Empty for one that no model may see. */
export function bodyOf(message: Message): string {
  if ("excludeFromContext" in message && message.excludeFromContext) return "";
  let body = "";
  for (const block of blocksOf(message)) {
    const text = describeBlock(block);
    if (text) body = body ? `${body}\n${text}` : text;
  }
  return body;
}

const quoted = (text: string): string => escapeLabels(text).replace(LINE_BREAK, "\n> ");

/**
 * One message as plain text for a summarizer, such as `[tool read] first line`, within `maxTokens`.
 * Later lines are quoted, so only a real label starts a line. Empty where there is nothing to show.
 */
export function renderTranscript(
  message: Message,
  maxTokens: number = Infinity,
  countText: (text: string) => number = () => 0,
): string {
  const render = (body: string): string => `[${labelOf(message)}] ${quoted(body)}`;
  if (rulesOf(message).speakers) {
    const passages = passagesOf(message).map(({ speaker, text }) => {
      const label =
        speaker === "user"
          ? "user"
          : speaker === "tool" && message.role !== "user"
            ? labelOf(message)
            : "note";
      return { label: `[${label}] `, text };
    });
    const tokensEach = maxTokens / passages.length;
    return passages
      .map(
        ({ label, text }) =>
          label + quoted(clipText(text, tokensEach, (part) => countText(`${label}${quoted(part)}\n`))),
      )
      .join("\n")
      .toWellFormed();
  }
  const body = clipText(bodyOf(message), maxTokens, (text) => countText(render(text)));
  return body && render(body).toWellFormed();
}
