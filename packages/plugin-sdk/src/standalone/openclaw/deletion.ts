import type { PluginApi } from "../../contract/plugin.js";

interface SessionHooks extends PluginApi {
  on?(
    name: "session_end",
    handler: (event: { sessionId: string; reason?: string }, context: { agentId?: string }) => Promise<void>,
  ): void;
  runtime?: { agent: { resolveAgentDir(config: unknown, agentId: string): string } };
}

/** The engine's contract has no deletion, but OpenClaw tells plugins of one by this hook. */
export function onSessionDeleted(
  api: SessionHooks,
  remove: (agentDir: string | undefined, sessionId: string) => Promise<void>,
): void {
  api.on?.("session_end", async ({ sessionId, reason }, { agentId = "main" }) => {
    if (reason === "deleted")
      await remove(api.runtime?.agent.resolveAgentDir(api.config, agentId), sessionId);
  });
}
