import { isDeepStrictEqual } from "node:util";
import type { Rewrite } from "../contract/engine.js";
import type { AgentMessage, ContentBlock, Message } from "../contract/messages.js";
import { describeIssues, messageSchema } from "../contract/schemas.js";
import { blocksOf, textOf, toolCallsOf } from "../helpers/content.js";
import { toAgentMessage } from "../helpers/normalize.js";
import { rulesOf, withRules } from "../helpers/rules.js";
import { deepFreeze, reasonOf } from "../helpers/values.js";

const WITHHELD = "[This message was withheld, because a filter failed on it.]";
/** What a withheld message keeps, so that it still has its place in the conversation. */
const ENVELOPE_FIELDS = ["role", "id", "timestamp", "pinned", "toolCallId", "toolName", "isError"].concat([
  "customType",
  "stopReason",
  "runtimeContextCarrier",
  "excludeFromContext",
]);

function roleAndCallIds(message: Message): unknown[] {
  const answered = message.role === "toolResult" && message.toolCallId;
  return [message.role, answered, ...toolCallsOf(message).map(({ id }) => id)];
}

/** Runs one hook, and throws unless its answer can stand in the message's place. */
export function checkedRewrite(message: AgentMessage, rewrite: Rewrite): AgentMessage {
  const given: unknown = rewrite(message) ?? message;
  if (given === message) return message;
  if (given instanceof Promise) {
    given.catch(() => {});
    throw new TypeError("it has to answer at once");
  }
  const { error } = messageSchema.safeParse(given);
  if (error) throw new TypeError(describeIssues(error));
  const { id, pinned } = message;
  const copy = JSON.parse(JSON.stringify({ ...(given as object), id, pinned })) as AgentMessage;
  if (!isDeepStrictEqual(roleAndCallIds(copy), roleAndCallIds(message)))
    throw new TypeError("it may not change a message's role, or the ids of its calls");
  return deepFreeze(toAgentMessage(copy, Number(message.timestamp)));
}

/** A provider refuses signed reasoning that was edited, and the signature may hold the original. */
function withoutEditedReasoning(content: readonly ContentBlock[], original: Message): ContentBlock[] {
  const intact = blocksOf(original).map((block) => block.type === "thinking" && block.thinking);
  return content.filter(
    (block) => block.type !== "thinking" || !block.thinkingSignature || intact.includes(block.thinking),
  );
}

/** The hook's changes on the caller's own form of the message, without the fields that were filled in for it. */
function withChanges(original: Message, before: AgentMessage, after: AgentMessage): Message {
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const changed = [...new Set([...was.keys(), ...is.keys()])].filter(
    (field) => !isDeepStrictEqual(was.get(field), is.get(field)),
  );
  if (changed.length === 0) return original;
  const message: Record<string, unknown> = { ...original };
  for (const field of changed) {
    if (is.has(field)) message[field] = is.get(field);
    else delete message[field];
  }
  if (Array.isArray(message.content)) {
    const blocks = withoutEditedReasoning(message.content, original);
    const wasPlain = "content" in original && typeof original.content === "string";
    message.content = wasPlain && blocks.every(({ type }) => type === "text") ? textOf(after) : blocks;
  }
  return message as Message;
}

/** Moves the marks of who speaks where to the new text. Marks that are left stale give nobody the user's authority. */
function withSpeakersMoved(changed: Message, before: AgentMessage, rewrite: Rewrite): Message {
  const { speakers } = rulesOf(before);
  const [text, changedText] = [textOf(before), textOf(changed)];
  if (speakers?.at(-1)?.[1] !== text.length || text === changedText) return changed;
  const starts = speakers.slice(0, -1).map(([, end]) => {
    const start = deepFreeze({ ...before, content: [{ type: "text", text: text.slice(0, end) }] });
    return textOf(checkedRewrite(start as AgentMessage, rewrite));
  });
  if (!starts.every((start) => changedText.startsWith(start))) return changed;
  return withRules(changed, {
    speakers: speakers.map(([speaker], index) => [speaker, (starts[index] ?? changedText).length]),
  });
}

/** A converter's record without the parts that copy the original. */
function nativeWithoutContent(item: Message | ContentBlock): { native?: object } {
  if (!("native" in item)) return {};
  const { format, form, joins, reasoning } = Object(item.native) as Record<string, unknown>;
  return { native: { format, form, joins, reasoning, rules: { ...rulesOf(item), spelled: undefined } } };
}

function withheld(message: Message): Message {
  const envelope = Object.fromEntries(
    Object.entries(message).filter(([field]) => ENVELOPE_FIELDS.includes(field)),
  );
  if ("summary" in message) return { ...envelope, summary: WITHHELD } as Message;
  if (message.role === "bashExecution") return { ...envelope, command: "", output: WITHHELD } as Message;
  const calls = toolCallsOf(message).map((call) => {
    const { type, id, name, thoughtSignature } = call;
    return { type, id, name, thoughtSignature, arguments: {}, ...nativeWithoutContent(call) };
  });
  const content = [{ type: "text", text: WITHHELD }, ...calls];
  return { ...envelope, ...nativeWithoutContent(message), content } as Message;
}

/**
 * A frozen message as all but the log may see it: the same object if `rewrite` leaves it alone, and a
 * placeholder if `rewrite` fails. `timestamp` is for a message that has none.
 */
export function rewriteMessage(
  message: Message,
  timestamp: number,
  rewrite: Rewrite,
  onFailure: (reason: string) => void,
): Message {
  try {
    const before = Object.freeze(toAgentMessage(message, timestamp));
    const after = checkedRewrite(before, rewrite);
    const changed = after === before ? message : withChanges(message, before, after);
    return changed === message ? message : deepFreeze(withSpeakersMoved(changed, before, rewrite));
  } catch (error) {
    onFailure(`A message was withheld, because its rewrite failed: ${reasonOf(error)}`);
    return deepFreeze(withheld(message));
  }
}

/** For a user's message of which a host gives only the text. */
export function rewriteRequest(text: string, rewrite: Rewrite, onFailure: (reason: string) => void): string {
  return textOf(rewriteMessage({ role: "user", content: text }, 0, rewrite, onFailure));
}
