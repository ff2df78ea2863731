import type { Message } from "@ctxengine/plugin-sdk";
import { abortable } from "@ctxengine/plugin-sdk/internal";
import { noteCall } from "../calls/recorder.js";
import { ContextError } from "../errors.js";
import { rewind } from "../history/branches.js";
import { parseImport, parseNewMessages, setPin, undoCompaction } from "../history/edits.js";
import { LONG_BATCH } from "../history/log-writer.js";
import { readAbandoned, readHistory } from "../history/read.js";
import { callModel } from "../session/call-model.js";
import type { Generation } from "../session/generation.js";
import type { HandleOptions } from "../session/ownership.js";
import { learnFromUsage } from "../session/prompts.js";
import type { SessionRuntime } from "../session/runtime.js";
import { HistoryTree } from "../session/tree.js";
import type { AppendOptions } from "../session/types.js";
import type { SessionPool } from "./pool.js";
import type { Session, SpawnOptions, Subagent } from "./types.js";

export type Spawn = (
  parent: SessionRuntime,
  options: HandleOptions,
  id: string,
  spawn: SpawnOptions,
) => Promise<Subagent>;

function ignoreDeleted(error: unknown): void {
  if (!ContextError.is(error, "SESSION_DELETED")) throw error;
}

export function checkSessionId(id: unknown): void {
  if (typeof id !== "string") throw new ContextError("CONFIG_INVALID", "A session's id must be a string.");
}

/** What a caller holds. It keeps nothing of the session alive, so memory follows the pool and not the handles. */
export function createHandle(id: string, options: HandleOptions, pool: SessionPool, spawn: Spawn): Session {
  let closed = false;
  /** The generation in which it last appended or assembled. A reply that it appends later belongs to that one. */
  let lastUsed: Generation | undefined;

  function checkUsable(signal?: AbortSignal): void {
    pool.throwIfDisposed();
    if (closed)
      throw new ContextError(
        "SESSION_CLOSED",
        `Session "${id}" has been closed. Open it again with host.session().`,
      );
    signal?.throwIfAborted();
  }

  async function use<T>(work: (runtime: SessionRuntime) => Promise<T>, signal?: AbortSignal): Promise<T> {
    checkUsable(signal);
    return abortable(pool.use(id, options, work), signal);
  }

  async function append(messages: Message | readonly Message[], origin?: AppendOptions): Promise<string[]> {
    const isLong = Array.isArray(messages) && messages.length > LONG_BATCH;
    const batch = isLong ? parseImport(messages) : parseNewMessages(messages);
    await Promise.all([
      batch,
      use(async (runtime) => {
        await runtime.append(batch, origin, lastUsed);
        lastUsed = runtime.state.generation;
      }),
    ]);
    return (await batch).map(({ message }) => message.id);
  }

  async function turn<Result>(
    runtime: SessionRuntime,
    input: Message | readonly Message[],
    run: (session: Session) => Result | Promise<Result>,
  ): Promise<Result> {
    await append(input);
    // The turn ends even if this handle is closed meanwhile, but not once its session is deleted.
    const end = (failed: boolean): Promise<void> =>
      pool.use(id, options, (current) => current.endTurn({ failed })).catch(ignoreDeleted);
    const caller = runtime.state.ownership.caller!;
    caller.isTurn = true;
    let result: Result;
    try {
      result = await run(session);
    } catch (error) {
      caller.isTurn = false;
      await end(true).catch((cause: unknown) => runtime.state.fail("endTurn", cause));
      throw error;
    }
    caller.isTurn = false;
    await end(false);
    return result;
  }

  const session: Session = {
    id,
    scope: options.scope,
    hostKey: pool.hostKey,
    append,
    assemble: (request = {}) =>
      use(async (runtime) => {
        lastUsed = runtime.state.generation;
        return runtime.assemble(await runtime.assembler.specOf(request));
      }, request.signal),
    async call(ask, request = {}) {
      checkUsable(request.signal);
      return pool.keepOpen(id, options, (runtime) => {
        lastUsed = runtime.state.generation;
        return callModel(runtime, ask, request, () => pool.throwIfDisposed());
      });
    },
    reportUsage(prompt, usage, reply) {
      noteCall(prompt, { usage, outcome: "answered", stopReason: reply?.stopReason });
      learnFromUsage(prompt, usage, reply);
    },
    noteCall,
    rewritesMessages: pool.environment.supervisor.rewrite !== undefined,
    reportBypass(reason) {
      const refusal = "The engine rewrites messages, so a request that would bypass it was not sent.";
      if (session.rewritesMessages) throw new ContextError("HOST_UNSUPPORTED", `${refusal} (${reason})`);
      pool.environment.emitter.bypass(reason, id);
    },
    endTurn: (request) =>
      use(async (runtime) => {
        // The open turn, if there is one, is of a run that began after the delete.
        if (!lastUsed?.deletedBy) await runtime.endTurn(request);
      }).catch(ignoreDeleted),
    async turn(input, run) {
      checkUsable();
      return pool.keepOpen(id, options, async (runtime) => {
        // A turn inside another of the same session is part of that one.
        const { generation, ownership } = runtime.state;
        if (ownership.caller!.enclosing.some((outer) => outer.isTurn && outer.generation === generation))
          return append(input).then(() => run(session));
        return runtime.inTurn(() => turn(runtime, input, run));
      });
    },
    exclusive: (work, { signal } = {}) =>
      use((runtime) => runtime.exclusive(() => work(new HistoryTree(runtime)), signal), signal),
    standby: (cause) => pool.standby?.(id, cause, options) ?? session,
    compact: (request) => use((runtime) => runtime.compact(request), request?.signal),
    undoCompaction: () => use((runtime) => runtime.edit(undoCompaction)),
    history: (query = {}) =>
      use(async ({ state: { writer, ownership } }) => {
        // With no lease, nothing else would notice that the id has passed to another scope.
        await ownership.refreshAndCheck();
        const skipped = query.branch === "current" ? await readAbandoned(writer.log, writer.active) : [];
        return readHistory(writer.log, query, skipped);
      }),
    rewind: (target) => use((runtime) => runtime.edit((writer) => rewind(writer, target))),
    pin: (target) => use((runtime) => runtime.edit((writer) => setPin(writer, target, true))),
    unpin: (target) => use((runtime) => runtime.edit((writer) => setPin(writer, target, false))),
    tools: () => use((runtime) => runtime.tools()),
    runTool: (call, { signal } = {}) => use((runtime) => runtime.runTool(call, signal), signal),
    watchForDelete() {
      const generation = pool.generationOf(id);
      return async () => {
        if (!generation.deletedBy)
          await use(({ state }) => state.ownership.refresh(true)).catch(ignoreDeleted);
        return generation.deletedBy !== undefined;
      };
    },
    async spawn(childId, request = {}) {
      checkUsable();
      return pool.keepOpen(id, options, (runtime) => spawn(runtime, options, childId, request));
    },
    idle: () => pool.idle(id),
    async close() {
      closed = true;
      await pool.close(id);
    },
  };
  return session;
}
