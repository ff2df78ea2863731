import { hash } from "node:crypto";
import type { TokenCounter } from "@ctxengine/plugin-sdk";
import { type Counter, createTokenCounter } from "@ctxengine/plugin-sdk/internal";
import { LRUCache } from "lru-cache";
import { ContextError } from "../errors.js";
import { countedInSteps } from "./long-texts.js";
import { measuredTokens } from "./media.js";
import { countO200k } from "./o200k/count.js";

export type { Counter };

const REMEMBERED_CHARACTERS = 4_000_000;
const ENTRY_OVERHEAD = 64;
/** A shorter text is counted again in about the time that remembering it takes. */
const WORTH_REMEMBERING = 512;
/** A longer text is known by its hash, or the drafts of summaries would fill the cache and stay in memory. */
const LONGEST_KEY = 16_000;

/** System prompts, tools and an engine's copies of messages come again on every call. */
function remembering(count: (text: string) => number): (text: string) => number {
  const counts = new LRUCache<string, number>({
    maxSize: REMEMBERED_CHARACTERS,
    sizeCalculation: (_tokens, key) => key.length + ENTRY_OVERHEAD,
  });
  return (text) => {
    const key = text.length > LONGEST_KEY ? `${text.length} ${hash("sha1", text)}` : text;
    let tokens = counts.get(key);
    if (tokens === undefined) counts.set(key, (tokens = count(text)));
    return tokens;
  };
}

const countLongText = remembering((text) => countedInSteps.get(text) ?? countO200k(text));

export function countByDefault(text: string): number {
  return text.length < WORTH_REMEMBERING ? countO200k(text) : countLongText(text);
}

function checked(count: (text: string) => number): (text: string) => number {
  return (text) => {
    const tokens = count(text);
    if (Number.isFinite(tokens) && tokens >= 0) return Math.ceil(tokens);
    throw new ContextError("CONFIG_INVALID", `countTokens returned ${tokens}, which is not a count.`);
  };
}

export function createCounter(countText?: (text: string) => number, imageTokens?: number): Counter {
  const count = countText ? remembering(checked(countText)) : countByDefault;
  return createTokenCounter(count, imageTokens, (block) =>
    block.type === "image" && imageTokens !== undefined ? imageTokens : measuredTokens(block),
  );
}

/** The host's default count: exact o200k, with special tokens as plain text. */
export function createO200kCounter(): TokenCounter {
  return createCounter();
}
