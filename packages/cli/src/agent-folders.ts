import { homedir } from "node:os";
import { join } from "node:path";

/** Where each coding agent keeps its settings and its sessions. */
export function agentFolders(env: NodeJS.ProcessEnv): Record<"claude" | "codex" | "opencode" | "pi", string> {
  return {
    claude: env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"),
    codex: env.CODEX_HOME || join(homedir(), ".codex"),
    opencode: join(env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode"),
    pi: env.PI_CODING_AGENT_DIR || join(homedir(), ".pi", "agent"),
  };
}
