import type { Llm, LlmCompleteParams, Logger } from "@ctxengine/plugin-sdk";
import type { Folders } from "../instance/folders.js";
import { unsupportedMember, withUnsupported } from "./unsupported.js";
import { HOST_MODEL, requireLlm } from "./model.js";
import type { Subagents } from "./subagents.js";

/** The newer of the two releases whose contract this package follows. */
const OPENCLAW_VERSION = "2026.9.6";

const UNSUPPORTED =
  `channel decisions gateway hooks imageGeneration media mediaUnderstanding modelAuth modelConfig
  musicGeneration nodes sandbox system tasks tts videoGeneration webSearch worktrees`.split(/\s+/);

export interface RuntimeOptions {
  config: object;
  folders: Folders;
  logger: Logger;
  llm: Llm | undefined;
  subagents: Subagents;
  /** Accepts a listener that nothing will call. */
  accept(part: string): (...args: unknown[]) => () => void;
}

/** A logger with all four levels, which OpenClaw's plugins take for granted. */
export function prefixedLogger(logger: () => Logger, name: string): Required<Logger> & { child(): Logger } {
  const at = (level: keyof Logger) => (message: string) => logger()[level]?.(`[${name}] ${message}`);
  return {
    debug: at("debug"),
    info: at("info"),
    warn: at("warn"),
    error: at("error"),
    child: () => prefixedLogger(logger, name),
  };
}

/** The parts of `api.runtime` that context engines use. */
export function createRuntime(options: RuntimeOptions): object {
  const { config, folders, logger } = options;

  const present: Record<string, object> = {
    agent: {
      defaults: HOST_MODEL,
      resolveAgentDir: () => folders.agentDir,
      resolveAgentWorkspaceDir: () => folders.workspaceDir,
    },
    config: { current: () => config, loadConfig: () => config },
    events: {
      onAgentEvent: options.accept("runtime.events.onAgentEvent"),
      onSessionTranscriptUpdate: options.accept("runtime.events.onSessionTranscriptUpdate"),
    },
    llm: {
      complete: async (params: LlmCompleteParams) =>
        requireLlm(options.llm, "api.runtime.llm.complete").complete(params),
    },
    logging: { shouldLogVerbose: () => false, getChildLogger: () => logger },
    state: { resolveStateDir: () => folders.stateDir },
    // `getSession` is the name in releases before 2026.6.
    subagent: { ...options.subagents.api, getSession: options.subagents.api.getSessionMessages },
  };

  return Object.fromEntries([
    ["version", OPENCLAW_VERSION],
    ...UNSUPPORTED.map((name) => [name, unsupportedMember(`api.runtime.${name}`)]),
    ...Object.entries(present).map(([name, members]) => [
      name,
      withUnsupported(members, `api.runtime.${name}.`),
    ]),
  ]) as object;
}
