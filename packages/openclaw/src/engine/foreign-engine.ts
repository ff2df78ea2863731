import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import type {
  AfterTurnParams,
  AgentMessage,
  AssembleParams,
  AssembleResult,
  BootstrapParams,
  BootstrapResult,
  CommitTurnParams,
  CommitTurnResult,
  CompactParams,
  CompactResult,
  ContextEngine,
  MaintainParams,
  MaintenanceResult,
} from "@ctxengine/plugin-sdk";
import { hostServices } from "@ctxengine/plugin-sdk";
import { Queue, sum } from "@ctxengine/plugin-sdk/internal";
import { branchesOf } from "./branches.js";
import { currentCall, lastRun, type PluginCall } from "./call.js";
import { budgetBefore, withTurn } from "./long-turn.js";
import { copyMessages, plainCopy } from "./messages.js";
import { commitParamsOf, earlierTurns } from "./replay.js";
import { filledFields, toCompactResult, withKnownRoles, withPins } from "./results.js";
import { withRuntime, type RunParams, type PluginEnvironment } from "./runtime-context.js";
import { SessionFile } from "./session-file.js";
import { withPluginIds } from "./session-ids.js";

const OPTIONAL_PARAMS = [
  "sessionKey",
  "prompt",
  "runtimeSettings",
  "sessionTarget",
  "runtimeContext",
  "abortSignal",
];

type Method =
  "bootstrap" | "maintain" | "ingest" | "ingestBatch" | "afterTurn" | "commitTurn" | "assemble" | "compact";
type ParamsOf<Name extends Method> = Parameters<NonNullable<ContextEngine[Name]>>[0];
type ResultOf<Name extends Method> = Awaited<ReturnType<NonNullable<ContextEngine[Name]>>>;

interface SessionState {
  file: SessionFile;
  /** Where the settled history ended at the last `bootstrap`. */
  bootstrappedAt: number;
  /** The seq of the last message that the engine was given ahead of the host's own delivery. */
  fedThrough: number;
  /** The last view that the engine made, with the turn. */
  view?: AgentMessage[];
  branch: number;
}

/** Without it an engine takes the whole history, which the host never cuts for it, for the prompt's size. */
function withPromptSize<Params extends RunParams>(params: Params, { view }: SessionState): Params {
  if (!view) return params;
  const { countMessage } = hostServices();
  const currentTokenCount = sum(view, countMessage);
  return { ...params, runtimeContext: { currentTokenCount, ...params.runtimeContext } };
}

/** Calls an engine as OpenClaw would, on the calls of our host. */
export class ForeignEngine {
  readonly #engine: ContextEngine;
  readonly #surroundings: PluginEnvironment;

  constructor(engine: ContextEngine, surroundings: PluginEnvironment) {
    this.#engine = engine;
    this.#surroundings = surroundings;
  }

  get isDurable(): boolean {
    const { currentTurnFence, turnAdvancementIdempotency } = this.#engine.info.transcriptSemantics ?? {};
    return Boolean(this.#engine.commitTurn && currentTurnFence && turnAdvancementIdempotency);
  }

  async bootstrap(params: Omit<BootstrapParams, "sessionFile">): Promise<BootstrapResult> {
    return this.#bootstrap(params, await this.join(params));
  }

  async #bootstrap(params: RunParams, session: SessionState): Promise<BootstrapResult> {
    session.bootstrappedAt = session.file.settled;
    const result = await this.#call(
      "bootstrap",
      { ...params, sessionFile: session.file.path },
      { isBeforeTurn: true },
    );
    return { bootstrapped: false, ...filledFields(result) };
  }

  async maintain(params: MaintainParams): Promise<MaintenanceResult> {
    const session = await this.join(params);
    const result = await this.#call("maintain", {
      ...withPromptSize(params, session),
      sessionFile: session.file.path,
    });
    return { changed: false, bytesFreed: 0, rewrittenEntries: 0, ...filledFields(result) };
  }

  async commitTurn(params: CommitTurnParams): Promise<CommitTurnResult> {
    const { fedThrough } = await this.join(params);
    if (params.terminal.rawSeq <= fedThrough) return { status: "duplicate" };
    return (await this.#call("commitTurn", { ...params, messages: params.messages.map(plainCopy) }))!;
  }

  async afterTurn(params: AfterTurnParams): Promise<void> {
    const session = await this.join(params, { withCurrentTurn: true, active: params.messages });
    const { transcript } = hostServices();
    const places = params.messages.map((message) => transcript.seqOf(message) ?? 0);
    const fed = places.findLastIndex((place) => place <= session.fedThrough) + 1;
    const prePromptMessageCount = Math.max(params.prePromptMessageCount, fed);
    if (prePromptMessageCount >= places.length) return;
    await this.#deliver({ ...params, prePromptMessageCount }, session);
    session.fedThrough = places.at(-1)!;
  }

  /** With no commit step a turn arrives by `afterTurn`, or else by `ingestBatch`, or else by `ingest`. */
  async #deliver(params: Omit<AfterTurnParams, "sessionFile">, session: SessionState): Promise<void> {
    const { sessionId, sessionKey, isHeartbeat, prePromptMessageCount } = params;
    if (this.#engine.afterTurn) {
      const messages = params.messages.map(plainCopy);
      await this.#call("afterTurn", {
        ...withPromptSize(params, session),
        sessionFile: session.file.path,
        messages,
      });
    } else {
      const messages = params.messages.slice(prePromptMessageCount).map(plainCopy);
      if (this.#engine.ingestBatch)
        await this.#call("ingestBatch", { sessionId, sessionKey, isHeartbeat, messages });
      else
        for (const message of messages)
          await this.#call("ingest", { sessionId, sessionKey, isHeartbeat, message });
    }
  }

  async assemble(params: AssembleParams): Promise<AssembleResult> {
    const { sessionId, sessionKey, runtimeSettings, runtimeContext, messages } = params;
    const services = hostServices();
    const session = await this.join(params, { active: messages });
    const { settled, path: sessionFile } = session.file;
    const common = { sessionId, sessionKey, runtimeSettings, runtimeContext };
    if (settled > session.bootstrappedAt)
      await this.bootstrap({
        ...common,
        sessionTarget: { agentId: "main", sessionId, sessionKey, storePath: sessionFile },
      });

    const endOf = (last: number): number =>
      messages.findLastIndex((message) => {
        const place = services.transcript.seqOf(message);
        return place === undefined ? message.role === "compactionSummary" : place <= last;
      }) + 1;

    // Only an owning engine of the older contract sees the current turn, and it is fed that turn first.
    const seesTurn = !this.isDurable && this.#engine.info.ownsCompaction === true;
    const shown = messages.slice(0, endOf(seesTurn ? Infinity : settled));
    if (seesTurn) {
      const { tokenBudget } = params;
      await this.afterTurn({
        ...common,
        sessionFile,
        tokenBudget,
        messages: shown,
        prePromptMessageCount: endOf(settled),
      });
    }
    const result = await this.#assembleBefore(
      messages.slice(shown.length),
      { ...params, messages: shown },
      !seesTurn,
    );
    session.view = result?.messages;
    return result;
  }

  async compact(params: CompactParams): Promise<CompactResult> {
    const { messages: active, ...rest } = params;
    const session = await this.join(params, { withCurrentTurn: true, active });
    const answer = await this.#call(
      "compact",
      { ...rest, sessionFile: session.file.path },
      { compaction: params },
    );
    if (answer?.compacted) session.view = undefined;
    return toCompactResult(answer, active);
  }

  /** The engine gets the room that `pending` leaves, and `pending` follows its view. */
  async #assembleBefore(
    pending: AgentMessage[],
    params: AssembleParams,
    isBeforeTurn: boolean,
  ): Promise<AssembleResult> {
    const services = hostServices();
    const pendingTokens = sum(pending, services.countMessage);
    const tokenBudget = params.tokenBudget && budgetBefore(pendingTokens, params.tokenBudget);
    const copied = copyMessages(params.messages);
    const result = (await this.#call(
      "assemble",
      { ...params, messages: copied.copies, tokenBudget },
      { isBeforeTurn },
    ))!;
    // The host says what is wrong with a malformed result.
    if (!Array.isArray(result?.messages)) return result;
    const view = withPins(copied.restoreOriginals(withKnownRoles(result.messages)), params.messages);
    const room = (params.tokenBudget ?? Infinity) - services.countText(result.systemPromptAddition ?? "");
    return {
      ...filledFields(result),
      messages:
        pending.length > 0 && room > 0 ? withTurn(view, pending, room, services) : [...view, ...pending],
      estimatedTokens: (result.estimatedTokens || 0) + pendingTokens,
    };
  }

  /** Brings the session file up to date, and makes sure that the plugin has the current branch and no other. */
  join(params: RunParams, options: Parameters<SessionFile["update"]>[2] = {}): Promise<SessionState> {
    const services = hostServices();
    const held = services.sessionCache<{ queue: Queue; session?: SessionState }>("openclaw", () => ({
      queue: new Queue(),
    }));
    // Background maintenance may come here while a turn does.
    return held.queue.run(async () => {
      const file = new SessionFile(this.#surroundings.folders, services.sessionKey);
      const branches = branchesOf(services);
      // The file goes with the plugin's own, as when another session of the scope is deleted.
      const lostFiles = !existsSync(file.path);
      const lacksHistory = await branches.follow(services, lostFiles);
      if (lostFiles || held.session?.branch !== branches.current)
        held.session = { file, branch: branches.current, bootstrappedAt: 0, fedThrough: 0 };
      const { session } = held;
      try {
        await session.file.update(services, params.sessionId, options);
        if (lacksHistory && session.file.settled > 0) await this.#replay(params, session);
      } catch (error) {
        // Without the file, the next call starts again.
        if (lacksHistory) await rm(file.path, { force: true });
        throw error;
      }
      return session;
    });
  }

  /** Gives the plugin the history before the open turn: by `bootstrap` if it imports it, or else turn by turn. */
  async #replay(
    { sessionId, runtimeContext, runtimeSettings }: RunParams,
    session: SessionState,
  ): Promise<void> {
    const { transcript, sessionKey } = hostServices();
    const sessionTarget = { agentId: "main", sessionId, sessionKey, storePath: session.file.path };
    const common = { sessionId, sessionKey, sessionTarget, runtimeContext, runtimeSettings };
    const { importedMessages } = await this.#bootstrap(common, session);
    let position = 0;
    for await (const turn of importedMessages ? [] : earlierTurns(transcript)) {
      if (this.isDurable) {
        const commit = commitParamsOf(turn, position, sessionTarget, String(session.branch));
        await this.#call("commitTurn", { ...common, ...commit });
      } else {
        const messages = turn.map(({ message }) => message);
        await this.#deliver({ ...common, messages, prePromptMessageCount: 0 }, session);
      }
      position += turn.length;
    }
    session.fedThrough = session.file.settled;
  }

  async #call<Name extends Method>(
    name: Name,
    params: ParamsOf<Name> & RunParams,
    call: PluginCall = {},
  ): Promise<ResultOf<Name> | undefined> {
    const engine = this.#engine;
    const accepted = engine.info.acceptedHostParams ?? OPTIONAL_PARAMS;
    const run = lastRun();
    run.tokenBudget = params.runtimeSettings?.limits.promptTokenBudget ?? run.tokenBudget;
    run.model = params.runtimeSettings?.model.resolved ?? run.model;
    const plain = withRuntime(withPluginIds(params), this.#surroundings, run);
    // The name that `runtimeContext` had in the first version of the contract, which some plugins still read.
    if (name === "compact") Object.assign(plain, { legacyParams: plain.runtimeContext });
    const given = Object.entries(plain).filter(
      ([key]) =>
        !OPTIONAL_PARAMS.includes(key) ||
        accepted.includes(key) ||
        (name === "compact" && key === "abortSignal"),
    );
    const context = { ...call, ...run, sessionId: plain.sessionId, sessionKey: plain.sessionKey };
    return currentCall.run(context, () => engine[name]?.(Object.fromEntries(given) as never)) as Promise<
      ResultOf<Name>
    >;
  }
}
