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
