import { createHash } from "node:crypto";
import { blocksOf, type ContentBlock, type Message, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import { dequal } from "dequal";

/** What makes a message the one it is. Cache marks, reasoning and the way it is spelled are no part of it. */
export interface Identity {
  key: string;
  /** Of each call. They are kept apart from the key, since a framework may fill in their defaults. */
  arguments: unknown[];
}

const identities = new WeakMap<Message, Identity>();

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** A store may return an object's fields in another order. */
function canonical(field: string, value: unknown): unknown {
  if (field === "native" || field === "cache_control" || field === "providerOptions") return undefined;
  if (!isObject(value) || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function isAttachment(block: ContentBlock): boolean {
  return block.type !== "text" && block.type !== "thinking" && block.type !== "toolCall";
}

function substanceOf(message: Message): unknown {
  if (message.role === "assistant") {
    // A caller that echoes a reply may have joined its blocks, or trimmed it.
    return [
      "reply",
      textOf(message).replace(/\s+/g, ""),
      toolCallsOf(message).map(({ id, name }) => [id, name]),
    ];
  }
  const source = message.role === "toolResult" ? ["result", message.toolCallId] : ["request"];
  return [source, textOf(message), blocksOf(message).filter(isAttachment)];
}

/** `message` must not change afterwards. */
export function identityOf(message: Message): Identity {
  let identity = identities.get(message);
  if (!identity) {
    const key = createHash("sha256")
      .update(JSON.stringify(substanceOf(message), canonical))
      .digest("base64");
    identity = { key, arguments: toolCallsOf(message).map((call) => call.arguments) };
    identities.set(message, identity);
  }
  return identity;
}

/** Whether two values are equal in every field that both have. */
function agree(a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b)) return a === b;
  if (Array.isArray(a) && a.length !== b.length) return false;
  return Object.keys(a).every((field) => !Object.hasOwn(b, field) || agree(a[field], b[field]));
}

/** Whether `listed` is how a framework sends back `stored`. */
export function isEcho(stored: Identity, listed: Identity): boolean {
  return stored.key === listed.key && agree(stored.arguments, listed.arguments);
}

export function isUnchanged(stored: Identity, prompted: Identity): boolean {
  return stored.key === prompted.key && dequal(stored.arguments, prompted.arguments);
}
