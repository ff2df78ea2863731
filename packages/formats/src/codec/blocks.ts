import type { ContentBlock, ToolCallBlock } from "@ctxengine/plugin-sdk";
import { type Rules, rulesOf } from "@ctxengine/plugin-sdk/internal";
import { isRecord, parseJson, type Wire } from "./json.js";
import { shallowEnough } from "./nesting.js";

/** No block for an empty string, or for anything that is no string. */
export function textBlocks(text: unknown): ContentBlock[] {
  return typeof text === "string" && text ? [{ type: "text", text }] : [];
}

/** Takes the arguments as an object or as JSON text. */
export function callBlock(id: string, name: string, args: unknown): ToolCallBlock {
  return { type: "toolCall", id, name, arguments: argumentsOf(args) };
}

/** A call's arguments. Those that are no JSON object, as when a reply was cut off, stay as `input`. */
export function argumentsOf(given: unknown): Wire {
  const value = typeof given === "string" ? shallowEnough(parseJson(given)) : given;
  if (isRecord(value)) return value;
  return given == null || given === "" ? {} : { input: given };
}

const PADDING_LIMIT = { ratio: 1.25, characters: 64 };

/** Padded or escaped arguments cost more tokens than their compact JSON, so their original text is kept and counted. */
export function paddedArgumentsRule(given: unknown): Rules | undefined {
  if (typeof given !== "string" || given.length <= PADDING_LIMIT.characters) return undefined;
  const compact = JSON.stringify(argumentsOf(given)).length;
  return given.length > compact * PADDING_LIMIT.ratio + PADDING_LIMIT.characters
    ? { spelled: given }
    : undefined;
}

/** The original text of padded arguments, unless they have been edited since. */
export function writeArguments(call: ToolCallBlock): string {
  const [json, { spelled }] = [JSON.stringify(call.arguments ?? {}), rulesOf(call)];
  return spelled && JSON.stringify(argumentsOf(spelled)) === json ? spelled : json;
}
