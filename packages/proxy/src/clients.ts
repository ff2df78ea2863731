import type { IncomingHttpHeaders } from "node:http";
import type { Json } from "@ctxengine/adapters/wire";
import type { ClientFacts } from "@ctxengine/core";
import { isLoopback } from "./http/access.js";

const USER_AGENTS = {
  "claude-code": /^claude-cli\//,
  codex: /^codex/i,
  opencode: /\bopencode\//,
  pi: /^pi\b/,
};
/** No local server runs these, so behind a local address there is a gateway, and a bill. */
const CLOSED_MODEL = /claude|gpt-\d|gemini|grok/i;
const CLAUDE_CODE = { window: 200_000, longWindow: 400_000, heldBack: 33_000 };
const CODEX_COMPACTS_AT = 244_800;
/** Claude Code gives these 200k unless it asks for more, whatever the provider allows. */
const SHORT_WINDOW_CLAUDE = /claude-(?:\d|[a-z]+-4)|haiku/;

/**
 * The size of a prompt, in the provider's tokens, at which a client compacts by its defaults. Infinity where
 * it goes by the model's window, and nothing for a client that we do not know.
 */
export function compactionPointOf(client: string, model = "", asksForLongWindow = false): number | undefined {
  if (client === "codex") return CODEX_COMPACTS_AT;
  if (client === "opencode" || client === "pi") return Infinity;
  if (client !== "claude-code") return undefined;
  const isShort = SHORT_WINDOW_CLAUDE.test(model) && !asksForLongWindow;
  return (isShort ? CLAUDE_CODE.window : CLAUDE_CODE.longWindow) - CLAUDE_CODE.heldBack;
}

/** The mark that ends the prompt sets the price of what is written. */
function cachesAnHour({
  messages,
  cache_control: automatic,
  prompt_cache_retention: retention,
}: Json): boolean {
  const blocks: Json[] = Array.isArray(messages)
    ? messages.slice(-2).flatMap((message) => message?.content)
    : [];
  const mark = blocks.findLast((block) => block?.cache_control)?.cache_control ?? automatic;
  return mark?.ttl === "1h" || retention === "24h";
}

export function clientOf(headers: IncomingHttpHeaders): string | undefined {
  return Object.entries(USER_AGENTS).find(([, agent]) => agent.test(headers["user-agent"] ?? ""))?.[0];
}

export function clientFactsOf(
  headers: IncomingHttpHeaders,
  body: Json,
  model: string | undefined,
  upstream: URL,
): ClientFacts {
  return {
    compactsAt: compactionPointOf(
      clientOf(headers) ?? "",
      model,
      String(headers["anthropic-beta"]).includes("context-1m"),
    ),
    cachesAnHour: cachesAnHour(body),
    isLocal: isLoopback(upstream.hostname) && !CLOSED_MODEL.test(model ?? ""),
  };
}
