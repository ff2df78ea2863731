// Compares a stored message with its echo: the form in which a caller sends it back in a later request.
import type { Message } from "../contract/messages.js";
import { blocksOf, textOf, toolCallsOf } from "./content.js";
import { isMedia } from "./pricing.js";
import { rulesOf } from "./rules.js";
import { unsigned, unsignedAddress } from "./signed-urls.js";
import { isObject, isRecord } from "./values.js";

/** The AI SDK sends a denial first with no text, and in later requests with this one. */
const DENIAL = /^Tool (call )?execution (was )?denied\.$/;
const MAX_PLACEHOLDER_LENGTH = 300;
/** What clients write in the place of what they take out: a note that says so, one in brackets, or dots. */
const PLACEHOLDER =
  /omit|clear|truncat|trim|remov|elid|prun|mask|compact|hidden|snip|^[\s.…]*(?:[[(<]\p{L}[^"{]*[\])>][\s.…]*)?$/iu;
/** Text that was taken out for privacy must leave the summary too, so that is an edit. */
const REDACTION = /redact/i;

/** A store may return an object's fields in another order. */
function canonicalField(field: string, value: unknown): unknown {
  if (field === "native" || field === "cache_control" || field === "providerOptions") return undefined;
  if (typeof value === "string") return unsignedAddress(value);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function attachmentsOf(message: Message): string[] {
  return blocksOf(message)
    .filter(isMedia)
    .map((block) => JSON.stringify(block, canonicalField));
}

/** Who said it, with the calls that it makes or answers. */
function roleAndCallsOf(message: Message): string {
  if (message.role === "assistant")
    return `reply${JSON.stringify(toolCallsOf(message).map(({ id, name }) => [id, name]))}`;
  return message.role === "toolResult" ? `result ${JSON.stringify(message.toolCallId)}` : "request";
}

/** The text less what changes from one request to the next. A caller may join a reply's blocks, or trim it. */
function stableTextOf(message: Message): string {
  const text = textOf(message);
  if (message.role === "assistant") return unsigned(text).replace(/\s+/g, "");
  return message.role === "toolResult" && DENIAL.test(text) ? "" : unsigned(text);
}

const argumentsOf = (message: Message): unknown[] => toolCallsOf(message).map((call) => call.arguments);

/** What makes a message the one it is. Cache marks, reasoning and the wire format are no part of it. */
export function canonicalForm(message: Message): unknown[] {
  const attachments = message.role === "assistant" ? [] : attachmentsOf(message);
  const roleAndCalls = roleAndCallsOf(message) + (attachments.length > 0 ? `[${attachments.join()}]` : "");
  return [roleAndCalls, stableTextOf(message), argumentsOf(message)];
}

/** Whether two values are equal in every field that both have. A framework may fill in defaults. */
function agree(a: unknown, b: unknown, mayLack = true): boolean {
  if (!isObject(a) || !isObject(b)) return a === b;
  if (Array.isArray(a) && a.length !== b.length) return false;
  return Object.keys(a).every((field) =>
    Object.hasOwn(b, field) ? agree(a[field], b[field], mayLack) : mayLack,
  );
}

/** Whether `listed` is how a caller sends back `stored`. */
export function isEcho(stored: Message, listed: Message | undefined): boolean {
  if (!listed || roleAndCallsOf(stored) !== roleAndCallsOf(listed)) return false;
  if (textOf(stored) !== textOf(listed) && stableTextOf(stored) !== stableTextOf(listed)) return false;
  const [had, has] = [attachmentsOf(stored), attachmentsOf(listed)];
  // A caller may leave out those blocks of a reply that we do not read.
  if (stored.role === "assistant")
    return had.length >= has.length && agree(argumentsOf(stored), argumentsOf(listed));
  return had.length === has.length && had.every((attachment, index) => attachment === has[index]);
}

/** An echo that has left out none of the arguments of its calls. */
export function isWholeEcho(stored: Message, listed: Message | undefined): boolean {
  return isEcho(stored, listed) && agree(argumentsOf(stored), argumentsOf(listed!), false);
}

function isPlaceholder(text: string): boolean {
  return text.length <= MAX_PLACEHOLDER_LENGTH && PLACEHOLDER.test(text) && !REDACTION.test(text);
}

/** What `listed` says between the start and the end that it shares with `stored`. */
function insertedText(stored: string, listed: string): string {
  const most = Math.min(stored.length, listed.length);
  let [start, end] = [0, 0];
  while (start < most && stored[start] === listed[start]) start++;
  while (start + end < most && stored.at(-1 - end) === listed.at(-1 - end)) end++;
  return listed.slice(start, listed.length - end);
}

/** Whether `listed` is `stored` after the caller has blanked or trimmed a result, or taken out attachments. */
export function isShortened(stored: Message, listed: Message | undefined): boolean {
  if (!listed || stored.role === "assistant" || roleAndCallsOf(stored) !== roleAndCallsOf(listed))
    return false;
  const [had, has] = [attachmentsOf(stored), attachmentsOf(listed)];
  if (!has.every((attachment) => had.includes(attachment))) return false;
  const [before, now] = [textOf(stored), textOf(listed)];
  if (stored.role === "toolResult") return isPlaceholder(now) || isPlaceholder(insertedText(before, now));
  // Any change to the user's own words is an edit.
  return has.length < had.length && now.includes(before) && isPlaceholder(now.replace(before, ""));
}

/** A message that was pinned beside the framework, whose list need not hold it. */
export function isNote(message: Message | undefined): boolean {
  return message?.pinned === true && !rulesOf(message).standing;
}
