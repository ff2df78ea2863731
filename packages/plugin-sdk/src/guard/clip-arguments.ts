import type { ToolCallBlock } from "../contract/messages.js";
import { clipText } from "../helpers/clip.js";
import type { Counter } from "../helpers/pricing.js";
import { rulesOf, withRules } from "../helpers/rules.js";
import { isObject } from "../helpers/values.js";

/** Shorter texts are names, ids and choices, which a clip would only break. */
const MIN_TEXT_LENGTH = 64;
const MAX_PATH_LENGTH = 512;
const CHARACTERS_PER_ITEM = 32;
const PATH_FIELD = /path|^file(?:_?name)?$/i;
const OPAQUE_FIELD = /(?:^|_)id$|encrypted|signature|fingerprint/;

/** Keeps every key, and of each text and list about `length` characters. */
function shortened(value: unknown, length: number, field = ""): unknown {
  if (typeof value === "string") {
    const most = PATH_FIELD.test(field) ? Math.max(length, MAX_PATH_LENGTH) : length;
    return OPAQUE_FIELD.test(field) ? value : clipText(value, most, (text) => text.length);
  }
  if (Array.isArray(value))
    return value.slice(0, length / CHARACTERS_PER_ITEM).map((item) => shortened(item, length, field));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, shortened(inner, length, key)]),
  );
}

export function withArguments(call: ToolCallBlock, given: unknown): ToolCallBlock {
  const next = { ...call, arguments: given as ToolCallBlock["arguments"] };
  return rulesOf(call).spelled === undefined ? next : withRules(next, { spelled: undefined });
}

/** The least that can be sent for a call. */
export function minimalCall(call: ToolCallBlock): ToolCallBlock {
  return withArguments(call, rulesOf(call).shaped ? shortened(call.arguments, MIN_TEXT_LENGTH) : {});
}

/** Shortens the longest texts first. Keys go only if that is not enough, and paths last. */
export function clipCall(call: ToolCallBlock, maxTokens: number, counter: Counter): ToolCallBlock {
  if (counter.countBlock(call) <= maxTokens) return call;
  for (let length = maxTokens * 6; ;) {
    length = Math.max(MIN_TEXT_LENGTH, Math.floor(length));
    const clipped = withArguments(call, shortened(call.arguments, length));
    const tokens = counter.countBlock(clipped);
    if (tokens <= maxTokens) return clipped;
    if (length === MIN_TEXT_LENGTH) break;
    length *= Math.min(0.9, maxTokens / tokens);
  }
  if (rulesOf(call).shaped) return minimalCall(call);
  const paths = Object.entries(call.arguments).filter(([key]) => PATH_FIELD.test(key));
  const named = withArguments(call, shortened(Object.fromEntries(paths), MIN_TEXT_LENGTH));
  return counter.countBlock(named) <= maxTokens ? named : minimalCall(call);
}
