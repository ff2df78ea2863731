import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import {
  type AfterTurnParams,
  type AgentMessage,
  type BootstrapResult,
  hostServices,
  isUserRequest,
  type LoggedMessage,
  type TranscriptReader,
} from "@ctxengine/plugin-sdk";
import { declaresDurableTurns, Queue, sum, turnParams } from "@ctxengine/plugin-sdk/internal";
import { branchesOf } from "./branches.js";
import { invoke, type PluginEngine, type RunParams } from "./invoke.js";
import { plainCopy, readPages } from "./messages.js";
import { filledFields } from "./results.js";
import { SessionFile } from "./session-file.js";

/** How much the plugin knows of one branch of a session. */
export interface PluginSession {
  file: SessionFile;
  branch: number;
  /** The file's `settledSeq` at the last `bootstrap`. */
  bootstrappedSeq: number;
  /** The last message that the plugin was given ahead of the host's own delivery. */
  deliveredSeq: number;
  /** The last view that the plugin made, with the current turn. */
  view?: AgentMessage[];
}

export function isDurable({ engine }: PluginEngine): boolean {
  return engine.commitTurn !== undefined && declaresDurableTurns(engine.info);
}

/** Adds the session's file, and the prompt's size. Without that an engine would take the whole history's for it. */
export function withSession<Params extends RunParams>(
  params: Params,
  { file, view }: PluginSession,
): Params & { sessionFile: string } {
  const size = view && { currentTokenCount: sum(view, hostServices().countMessage) };
  return {
    ...params,
    sessionFile: file.path,
    ...(size && { runtimeContext: { ...size, ...params.runtimeContext } }),
  };
}

export async function bootstrap(
  plugin: PluginEngine,
  params: RunParams,
  session: PluginSession,
): Promise<BootstrapResult> {
  const { settledSeq, path: sessionFile } = session.file;
  session.bootstrappedSeq = settledSeq;
  const result = await invoke(plugin, "bootstrap", { ...params, sessionFile }, { isBeforeTurn: true });
  return { bootstrapped: false, ...filledFields(result) };
}

/** A plugin with no `commitTurn` gets a turn by `afterTurn`, or else by `ingestBatch`, or else by `ingest`. */
export async function deliverTurn(
  plugin: PluginEngine,
  params: Omit<AfterTurnParams, "sessionFile">,
  session: PluginSession,
): Promise<void> {
  if (plugin.engine.afterTurn)
    return invoke(plugin, "afterTurn", {
      ...withSession(params, session),
      messages: params.messages.map(plainCopy),
    });
  const { sessionId, sessionKey, isHeartbeat, prePromptMessageCount } = params;
  const common = { sessionId, sessionKey, isHeartbeat };
  const messages = params.messages.slice(prePromptMessageCount).map(plainCopy);
  if (plugin.engine.ingestBatch) await invoke(plugin, "ingestBatch", { ...common, messages });
  else for (const message of messages) await invoke(plugin, "ingest", { ...common, message });
}

/** The current branch before the open turn, one turn at a time. */
async function* earlierTurns(transcript: TranscriptReader): AsyncGenerator<LoggedMessage[]> {
  const turn: LoggedMessage[] = [];
  for await (const entries of readPages(transcript, 0, false)) {
    for (const entry of entries) {
      if (turn.length > 0 && isUserRequest(entry.message)) yield turn.splice(0);
      turn.push(entry);
    }
  }
  if (turn.length > 0) yield turn;
}

/** Gives the plugin the history before the open turn: by `bootstrap` if it imports it, or else turn by turn. */
async function replayHistory(
  plugin: PluginEngine,
  { sessionId, runtimeContext, runtimeSettings }: RunParams,
  session: PluginSession,
): Promise<void> {
  const { transcript, sessionKey } = hostServices();
  const sessionTarget = { agentId: "main", sessionId, sessionKey, storePath: session.file.path };
  const common = { sessionId, sessionKey, sessionTarget, runtimeContext, runtimeSettings };
  const { importedMessages } = await bootstrap(plugin, common, session);
  const generation = String(session.branch);
  let position = 0;
  for await (const turn of importedMessages ? [] : earlierTurns(transcript)) {
    const messages = turn.map(({ message }) => message);
    if (isDurable(plugin)) {
      const key = `${sessionKey}/${generation}/${turn[0]!.seq}`;
      const commit = turnParams(turn, position, key, { ...sessionTarget, generation });
      await invoke(plugin, "commitTurn", { ...common, ...commit, messages: messages.map(plainCopy) });
    } else {
      await deliverTurn(plugin, { ...common, messages, prePromptMessageCount: 0 }, session);
    }
    position += turn.length;
  }
  session.deliveredSeq = session.file.settledSeq;
}

/** Brings the session file up to date, and makes sure that the plugin has the current branch and no other. */
export function syncSession(
  plugin: PluginEngine,
  params: RunParams,
  options: Parameters<SessionFile["update"]>[2] = {},
): Promise<PluginSession> {
  const services = hostServices();
  const cached = services.sessionCache<{ queue: Queue; session?: PluginSession }>("openclaw", () => ({
    queue: new Queue(),
  }));
  // Background maintenance may call this while a turn does.
  return cached.queue.run(async () => {
    const file = new SessionFile(plugin.folders, services.sessionKey);
    const branches = branchesOf(services);
    // The file is deleted along with the plugin's own, as when another session of the scope is deleted.
    const lostFiles = !existsSync(file.path);
    const lacksHistory = await branches.follow(services, lostFiles);
    if (lostFiles || cached.session?.branch !== branches.current)
      cached.session = { file, branch: branches.current, bootstrappedSeq: 0, deliveredSeq: 0 };
    const { session } = cached;
    try {
      await session.file.update(services, params.sessionId, options);
      if (lacksHistory && session.file.settledSeq > 0) await replayHistory(plugin, params, session);
    } catch (error) {
      // Without the file, the next call starts again.
      if (lacksHistory) await rm(file.path, { force: true });
      throw error;
    }
    return session;
  });
}
