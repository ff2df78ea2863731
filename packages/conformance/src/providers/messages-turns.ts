import { createHash } from "node:crypto";
import type { Json, Request } from "./api.js";

export interface Turn {
  role: string;
  blocks: Json[];
}

export function blocksIn(content: string | Json[] | undefined): Json[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

/** The API merges neighbouring messages of one role. */
export function turnsOf({ messages }: Json): Turn[] {
  const turns: Turn[] = [];
  for (const { role, content } of messages) {
    const last = turns.at(-1);
    if (last && last.role === role) last.blocks.push(...blocksIn(content));
    else turns.push({ role, blocks: [...blocksIn(content)] });
  }
  return turns;
}

export function bindsThinking(model: string): boolean {
  return /claude-((fable|mythos)-(?!5$)|(opus|sonnet|haiku)-5-\d\b)/.test(model);
}

/** A signature does not depend on the order of fields or on cache breakpoints. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (field, child: unknown) => {
    if (field === "cache_control") return undefined;
    if (typeof child !== "object" || child === null || Array.isArray(child)) return child;
    return Object.fromEntries(Object.entries(child).toSorted(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** Each thinking block with the signature that it must have: of its text and, where the model binds it, of all before it. */
export function* signaturesOf({ model, body }: Request, turns: Turn[]): Iterable<[Json, string]> {
  const isBound = bindsThinking(model);
  const prefix = createHash("sha256");
  // Claude Code's billing line and deferred tools are no part of the prefix.
  const system = blocksIn(body.system).filter(({ text }) => !text.startsWith("x-anthropic-billing-header"));
  if (isBound) prefix.update(canonical([system, body.tools?.filter((tool: Json) => !tool.defer_loading)]));
  for (const { role, blocks } of turns) {
    for (const block of blocks) {
      if (block.type === "thinking") yield [block, prefix.copy().update(block.thinking).digest("base64")];
      if (isBound) prefix.update(canonical([role, block]));
    }
  }
}
