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
  RuntimeContext,
  SessionParams,
} from "@ctxengine/plugin-sdk";
import { hostServices } from "@ctxengine/plugin-sdk";
import type { Folders } from "../api/runtime.js";
import { currentCall, type PluginCall } from "./call.js";
import { lend, plainCopy } from "./messages.js";
import { filledFields, toCompactResult, withKnownRoles } from "./results.js";
import { SessionFile } from "./session-file.js";
import { withPlainIds } from "./session-ids.js";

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
  /** The place of the last message that the engine was given within its turn. */
  fedThrough: number;
}

/** Calls an engine as OpenClaw would, on the calls of our host. */
export class ForeignEngine {
  readonly #engine: ContextEngine;
  readonly #folders: Folders;
  readonly isDurable: boolean;

  constructor(engine: ContextEngine, folders: Folders) {
    this.#engine = engine;
    this.#folders = folders;
    const { currentTurnFence, turnAdvancementIdempotency } = engine.info.transcriptSemantics ?? {};
    this.isDurable = Boolean(engine.commitTurn && currentTurnFence && turnAdvancementIdempotency);
  }

  async bootstrap(params: Omit<BootstrapParams, "sessionFile">): Promise<BootstrapResult> {
    const session = await this.#session(params, { withCurrentTurn: false });
    session.bootstrappedAt = session.file.settled;
    const result = await this.#call(
      "bootstrap",
      { ...params, sessionFile: session.file.path },
      { isBeforeTurn: true },
    );
    return { bootstrapped: false, ...filledFields(result) };
  }

  async maintain(params: MaintainParams): Promise<MaintenanceResult> {
    const { file } = await this.#session(params, { withCurrentTurn: false });
    const result = await this.#call("maintain", { ...params, sessionFile: file.path });
    return { changed: false, bytesFreed: 0, rewrittenEntries: 0, ...filledFields(result) };
  }

  async commitTurn(params: CommitTurnParams): Promise<CommitTurnResult> {
    await this.#session(params, { withCurrentTurn: false });
    return (await this.#call("commitTurn", { ...params, messages: params.messages.map(plainCopy) }))!;
  }

  /** With no commit step a turn arrives by `afterTurn`, or else by `ingestBatch`, or else by `ingest`. */
  async afterTurn(params: AfterTurnParams): Promise<void> {
    const { sessionId, sessionKey, isHeartbeat } = params;
    const session = await this.#session(params, { withCurrentTurn: true, active: params.messages });
    const { transcript } = hostServices();
    const places = params.messages.map((message) => transcript.seqOf(message) ?? 0);
    const fed = places.findLastIndex((place) => place <= session.fedThrough) + 1;
    const prePromptMessageCount = Math.max(params.prePromptMessageCount, fed);
    if (prePromptMessageCount >= places.length) return;

    if (this.#engine.afterTurn) {
      const messages = params.messages.map(plainCopy);
      await this.#call("afterTurn", {
        ...params,
        sessionFile: session.file.path,
        messages,
        prePromptMessageCount,
      });
    } else {
      const messages = params.messages.slice(prePromptMessageCount).map(plainCopy);
      if (this.#engine.ingestBatch)
        await this.#call("ingestBatch", { sessionId, sessionKey, isHeartbeat, messages });
      else
        for (const message of messages)
          await this.#call("ingest", { sessionId, sessionKey, isHeartbeat, message });
    }
    session.fedThrough = places.at(-1)!;
  }

  async assemble(params: AssembleParams): Promise<AssembleResult> {
    const { sessionId, sessionKey, runtimeSettings, runtimeContext, messages } = params;
    const services = hostServices();
    const session = await this.#session(params, { withCurrentTurn: false, active: messages });
    const { settled, path: sessionFile } = session.file;
    const common = { sessionId, sessionKey, runtimeSettings, runtimeContext };
    if (settled > session.bootstrappedAt)
      await this.bootstrap({ ...common, sessionTarget: { agentId: "main", sessionId, sessionKey } });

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
    return this.#assembleBefore(messages.slice(shown.length), { ...params, messages: shown }, !seesTurn);
  }

  async compact(params: CompactParams): Promise<CompactResult> {
    const { messages: active, ...rest } = params;
    const { file } = await this.#session(params, { withCurrentTurn: true, active });
    const answer = await this.#call("compact", { ...rest, sessionFile: file.path }, { compaction: params });
    return toCompactResult(answer, active);
  }

  /** The engine gets the room that `pending` leaves, and `pending` follows its view. */
  async #assembleBefore(
    pending: AgentMessage[],
    params: AssembleParams,
    isBeforeTurn: boolean,
  ): Promise<AssembleResult> {
    const services = hostServices();
    const pendingTokens = pending.reduce((total, message) => total + services.countMessage(message), 0);
    const tokenBudget = params.tokenBudget && Math.max(1, params.tokenBudget - pendingTokens);
    const loan = lend(params.messages);
    const result = (await this.#call(
      "assemble",
      { ...params, messages: loan.copies, tokenBudget },
      { isBeforeTurn },
    ))!;
    // The host says what is wrong with a malformed result.
    if (!Array.isArray(result?.messages)) return result;
    return {
      ...filledFields(result),
      messages: [...loan.takeBack(withKnownRoles(result.messages)), ...pending],
      estimatedTokens: (result.estimatedTokens || 0) + pendingTokens,
    };
  }

  async #session(
    { sessionId }: SessionParams,
    options: Parameters<SessionFile["update"]>[2],
  ): Promise<SessionState> {
    const services = hostServices();
    const session = services.sessionCache<SessionState>("openclaw", () => ({
      file: new SessionFile(this.#folders, services.sessionKey),
      bootstrappedAt: 0,
      fedThrough: 0,
    }));
    await session.file.update(services, sessionId, options);
    return session;
  }

  async #call<Name extends Method>(
    name: Name,
    params: ParamsOf<Name> & { runtimeContext?: RuntimeContext },
    call: PluginCall = {},
  ): Promise<ResultOf<Name> | undefined> {
    const engine = this.#engine;
    const accepted = engine.info.acceptedHostParams ?? OPTIONAL_PARAMS;
    const plain = withPlainIds(params);
    const given = Object.entries(plain).filter(
      ([key]) =>
        !OPTIONAL_PARAMS.includes(key) ||
        accepted.includes(key) ||
        (name === "compact" && key === "abortSignal"),
    );
    const context = { ...call, sessionId: plain.sessionId, llm: params.runtimeContext?.llm };
    return currentCall.run(context, () => engine[name]?.(Object.fromEntries(given) as never)) as Promise<
      ResultOf<Name>
    >;
  }
}
