import type { Llm, LlmCompleteParams, LlmCompleteResult, Logger } from "@ctxengine/plugin-sdk";
import { ContextError } from "@ctxengine/core";
import { currentCall } from "../engine/call.js";
import { HOST_MODEL, withoutHostModel } from "./config.js";
import { lacking, withLacking } from "./lacking.js";

/** The newer of the two releases whose contract this package follows. */
const OPENCLAW_VERSION = "2026.9.6";

const LACKING = `channel gateway hooks imageGeneration media mediaUnderstanding modelAuth modelConfig
  musicGeneration nodes sandbox subagent system tasks tts videoGeneration webSearch`.split(/\s+/);

export interface Folders {
  stateDir: string;
  agentDir: string;
  workspaceDir: string;
}

export interface RuntimeOptions {
  config: object;
  folders: Folders;
  logger: Logger;
  llm: Llm | undefined;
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

  async function complete(params: LlmCompleteParams): Promise<LlmCompleteResult> {
    const llm = currentCall.getStore()?.llm ?? options.llm;
    if (llm) return llm.complete(withoutHostModel(params));
    throw new ContextError(
      "SERVICE_UNAVAILABLE",
      "api.runtime.llm.complete has no model here. Give the host an llm; to use it outside bootstrap, " +
        "afterTurn, maintain and compact, give loadOpenClawPlugin one too.",
    );
  }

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
    llm: { complete },
    logging: { shouldLogVerbose: () => false, getChildLogger: () => logger },
    state: { resolveStateDir: () => folders.stateDir },
  };

  return Object.fromEntries([
    ["version", OPENCLAW_VERSION],
    ...LACKING.map((name) => [name, lacking(`api.runtime.${name}`)]),
    ...Object.entries(present).map(([name, members]) => [name, withLacking(members, `api.runtime.${name}.`)]),
  ]) as object;
}
