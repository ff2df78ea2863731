import { type Message, toolCallsOf } from "@ctxengine/plugin-sdk";
import { isRecord, stringOf, type Wire } from "./json.js";
import { withSpeakers } from "./speakers.js";

/** What every `from…` function gives and every `to…` function takes. A host's prompt is one. */
export interface Conversation {
  systemPrompt?: string;
  messages: Message[];
  /** The system text in the provider's own shape. Pass it on, and it goes back with its cache marks. */
  nativeSystem?: NativeSystem;
}

export interface NativeSystem {
  format: string;
  text: string;
  value: unknown;
}

/** The text of a string, of a part or message, or of a list of them. */
export function systemText(value: unknown): string {
  if (Array.isArray(value)) return value.map(systemText).filter(Boolean).join("\n\n");
  return isRecord(value) ? systemText(value.text ?? value.content ?? value.parts) : stringOf(value);
}

/** Adds what depends on earlier messages: the name of each result's tool, and who spoke. */
export function annotateMessages(messages: readonly Message[]): Message[] {
  const names = new Map<string, string>();
  return messages.map((message, index) => {
    for (const call of toolCallsOf(message)) names.set(call.id, call.name);
    const toolName = message.role === "toolResult" && !message.toolName && names.get(message.toolCallId);
    return withSpeakers(toolName ? { ...message, toolName } : message, messages[index - 1]);
  });
}

export function conversationOf(format: string, system: unknown, read: Message[]): Conversation {
  const messages = annotateMessages(read);
  if (system === undefined) return { messages };
  const text = systemText(system);
  return { systemPrompt: text, messages, nativeSystem: { format, text, value: system } };
}

function wellFormed(json: unknown): unknown {
  return JSON.parse(JSON.stringify(json), (_field, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
}

/**
 * Splits a system prompt into the provider's original value, if the prompt still starts with its text, and what was
 * added after it.
 */
export function systemOf(format: string, conversation: Conversation): { original?: unknown; added: string } {
  const { systemPrompt = "", nativeSystem } = conversation;
  if (nativeSystem?.format !== format) return { added: systemPrompt };
  const { text, value } = nativeSystem;
  const added = systemPrompt.slice(text.length);
  if (systemPrompt.startsWith(text)) return { original: value, added };
  // A host replaces lone surrogates. The blocks must still go back, with their cache marks and lists of tools.
  return systemPrompt.startsWith(text.toWellFormed())
    ? { original: wellFormed(value), added }
    : { added: systemPrompt };
}

/** Adds text after content that is a string or a list of parts, so that a cached prefix stays whole. */
export function extendContent(content: unknown, added: string, textType = "text"): unknown {
  if (!added) return content;
  if (!Array.isArray(content)) return stringOf(content) + added;
  return [...content, { type: textType, text: added.trimStart() }];
}

export function isSystemRole(role: unknown): boolean {
  return role === "system" || role === "developer";
}

/** For formats whose system prompt is their leading messages. `read` has our messages for each of `wires`. */
export function withLeadingSystem(
  format: string,
  wires: readonly unknown[],
  read: Message[][],
): Conversation {
  const first = (wires as Wire[]).findIndex((wire) => !isSystemRole(wire.role ?? wire.type));
  const count = first < 0 ? wires.length : first;
  return conversationOf(format, count > 0 ? wires.slice(0, count) : undefined, read.slice(count).flat());
}

/** Writes the leading system messages. Added text is appended to the last, since many chat templates allow only one. */
export function leadingSystem(format: string, conversation: Conversation, textType?: string): Wire[] {
  const { original, added } = systemOf(format, conversation);
  if (!original) return added ? [{ role: "system", content: added }] : [];
  const wires = original as Wire[];
  const last = wires.at(-1)!;
  // A list of tools has a role too, but no content.
  if (added && !("content" in last)) return [...wires, { role: last.role, content: added.trimStart() }];
  return wires.with(-1, { ...last, content: extendContent(last.content, added, textType) });
}
