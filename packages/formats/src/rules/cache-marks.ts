import { blocksOf, type PromptMessage } from "@ctxengine/plugin-sdk";
import { rulesOf } from "@ctxengine/plugin-sdk/internal";
import type { Conversation } from "../codec/conversation.js";
import { isRecord, recordOf, type Wire } from "../codec/json.js";
import type { WriteOptions } from "./sequence.js";

/** Anthropic refuses a request with more. */
const MAX_CACHE_MARKS = 4;
const MARK_FIELDS = ["cache_control", "cacheControl", "cachePoint"];
/** Marks stand on messages, blocks and their options, and never inside what a tool was given. */
const NESTING_FIELDS = [
  "content",
  "providerOptions",
  "anthropic",
  "bedrock",
  "openrouter",
  "output",
  "value",
];

export function countCacheMarks(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((total: number, item) => total + countCacheMarks(item), 0);
  if (!isRecord(value)) return 0;
  let [own, nested] = [0, 0];
  for (const field of Object.keys(value)) {
    if (typeof value[field] === "object" && NESTING_FIELDS.includes(field))
      nested += countCacheMarks(value[field]);
    else if (value[field] && MARK_FIELDS.includes(field)) own = 1;
  }
  return own + nested;
}

/**
 * Counts a request's breakpoints outside its messages. A list that is no host's prompt keeps all of its own, so it
 * gets -Infinity.
 */
export function countOtherCacheMarks(
  conversation: Conversation,
  { cacheMarks }: WriteOptions,
  system: unknown,
): number {
  return (cacheMarks ?? ("report" in conversation ? 0 : -Infinity)) + countCacheMarks(system);
}

/**
 * Removes the oldest cache breakpoints until the request is within the limit. `taken` are used outside these messages.
 */
export function limitCacheMarks(wires: Wire[], taken: number): Wire[] {
  let surplus = countCacheMarks(wires) + taken - MAX_CACHE_MARKS;
  function strip(value: unknown): unknown {
    if (surplus <= 0) return value;
    if (Array.isArray(value)) return value.map(strip);
    if (!isRecord(value)) return value;
    const copy = { ...value };
    if (MARK_FIELDS.some((field) => copy[field])) surplus--;
    for (const field of MARK_FIELDS) delete copy[field];
    for (const field of NESTING_FIELDS) if (field in copy) copy[field] = strip(copy[field]);
    return copy;
  }
  return strip(wires) as Wire[];
}

/**
 * Like `limitCacheMarks`, and adds a breakpoint after the part of the summary that the next cut will keep, so that it
 * stays cached. `wires` has one item for each message. The breakpoint copies the caller's next one: a caller with none
 * gets none, and no short TTL precedes a long one.
 */
export function withStableMark(
  wires: Wire[],
  messages: readonly PromptMessage[],
  taken: number,
  topLevelMark?: unknown,
): Wire[] {
  const stableIn = (message: PromptMessage): number =>
    blocksOf(message).findIndex((block) => rulesOf(block).stable);
  const index = messages.findIndex((message) => message.synthetic && stableIn(message) >= 0);
  if (index < 0 || taken >= MAX_CACHE_MARKS) return limitCacheMarks(wires, taken);
  const freed = limitCacheMarks(wires, taken + 1);
  const next =
    freed
      .slice(index + 1)
      .flatMap((wire) => [wire.content, wire].flat())
      .map((holder) => recordOf(holder).cache_control)
      .find(Boolean) ?? topLevelMark;
  const { content } = freed[index]!;
  if (!next || !Array.isArray(content)) return limitCacheMarks(wires, taken);
  const blockIndex = stableIn(messages[index]!);
  const marked = { ...content[blockIndex], cache_control: next };
  return freed.with(index, { ...freed[index], content: content.with(blockIndex, marked) });
}
