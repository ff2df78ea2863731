import type {
  AfterTurnParams,
  AssembleParams,
  AssembleResult,
  BootstrapParams,
  BootstrapResult,
  CommitTurnParams,
  CommitTurnResult,
  CompactParams,
  CompactResult,
  ContextEngine,
  IngestBatchParams,
  IngestParams,
  MaintainParams,
  SessionParams,
} from "../contract/engine.js";
import type { MaintenanceResult } from "../contract/runtime.js";
import { isUserRequest, textOf } from "../helpers/content.js";
import { callContext, type CallContext } from "../runtime/call-context.js";
import { compactInOpenClaw } from "../runtime/delegate.js";
import { opensAttempt } from "./budget.js";
import { compactHistory } from "./compaction.js";
import { deliver } from "./delivery.js";
import { totalTokens } from "./fit.js";
import { type ActiveHistory, followHistory, loggedHistory, receive, startOver } from "./history.js";
import { servicesFor } from "./services.js";
import type { Session } from "./session.js";
import { toHostResult } from "./view.js";

/** After an overflow the history must shrink, whatever our estimate made of it. */
const OVERFLOW_SHARE = 0.7;
const LEAST_OVERFLOW_BUDGET = 1_000;

type RuntimeParams = Pick<
  CompactParams,
  keyof SessionParams | "runtimeContext" | "runtimeSettings" | "abortSignal"
>;

export interface StandInOptions {
  inOpenClaw: boolean;
  openSession(sessionId: string): Promise<Session>;
}

/** Does for one engine what our host would, given the calls of a host that has none of its services. */
export class StandInHost {
  readonly #engine: ContextEngine;
  readonly #options: StandInOptions;

  constructor(engine: ContextEngine, options: StandInOptions) {
    this.#engine = engine;
    this.#options = options;
  }

  /** Runs `call` with the session's services, which expire with it. */
  async withServices<Result>(
    { sessionId, sessionKey }: SessionParams,
    call: (session: Session) => Promise<Result>,
    compactNatively: CallContext["compactNatively"] = callContext().getStore()?.compactNatively,
  ): Promise<Result> {
    const session = await this.#options.openSession(sessionId);
    const context = { compactNatively, services: servicesFor(session, sessionKey ?? sessionId) };
    try {
      return await callContext().run(context, () => call(session));
    } finally {
      Reflect.deleteProperty(context, "services");
    }
  }

  bootstrap(params: BootstrapParams): Promise<BootstrapResult> {
    return this.withServices(params, async (session) => {
      const result = await this.#engine.bootstrap!(this.#withRoom(session, params));
      if (result.importedMessages)
        await session.log.write({ type: "delivered", seq: session.log.state.entries.length });
      return result;
    });
  }

  async ingest({ message, ...params }: IngestParams): Promise<{ ingested: boolean }> {
    const { ingestedCount } = await this.ingestBatch({ ...params, messages: [message] });
    return { ingested: ingestedCount > 0 };
  }

  ingestBatch(params: IngestBatchParams): Promise<{ ingestedCount: number }> {
    return this.withServices(params, async (session) => {
      const ingestedCount = (await receive(session.log, params.messages)) ?? 0;
      await this.#deliver(session, params);
      await this.#compactIfLastChance(session, params);
      return { ingestedCount };
    });
  }

  commitTurn(params: CommitTurnParams): Promise<CommitTurnResult> {
    return this.withServices(params, async (session) => {
      const count = await receive(session.log, params.messages, params.advancementKey);
      await this.#deliver(session, this.#withRoom(session, params));
      // OpenClaw calls no `afterTurn` where it commits.
      if (this.#options.inOpenClaw && count !== undefined && this.#engine.afterTurn) {
        const { sessionId, sessionKey, sessionTarget, runtimeContext, isHeartbeat } = params;
        const sessionFile = sessionKey ?? sessionId;
        await this.#endTurn(loggedHistory(session.log.state), {
          ...this.#withRoom(session, {
            sessionId,
            sessionKey,
            sessionTarget,
            sessionFile,
            runtimeContext,
            isHeartbeat,
          }),
          tokenBudget: session.tokenBudget,
        });
      }
      await this.#compactIfLastChance(session, params);
      return { status: count === undefined ? "duplicate" : "committed" };
    });
  }

  afterTurn(params: AfterTurnParams): Promise<void> {
    return this.withServices(params, async (session) => {
      const active = await followHistory(session.log, session.ownOutput.restore(params.messages));
      await this.#deliver(session, params);
      // OpenClaw 2026.6 also calls this before each request of a turn.
      const isMidTurn = this.#options.inOpenClaw && session.log.state.branch.at(-1)?.turn === "open";
      if (!isMidTurn) await this.#endTurn(active, this.#withRoom(session, params));
      if (this.#engine.info.turnMaintenanceMode === "background")
        await this.#compactIfLastChance(session, params);
      else await this.#compactIfRequested(session, params);
    });
  }

  maintain(params: MaintainParams): Promise<MaintenanceResult> {
    return this.withServices(params, async (session) => {
      // The host would not know our ids.
      const runtimeContext = params.runtimeContext && {
        ...params.runtimeContext,
        rewriteTranscriptEntries: undefined,
      };
      const result = await this.#engine.maintain?.(this.#withRoom(session, { ...params, runtimeContext }));
      await this.#compactIfRequested(session, params);
      return result ?? { changed: false, bytesFreed: 0, rewrittenEntries: 0 };
    });
  }

  assemble(params: AssembleParams): Promise<AssembleResult> {
    return this.withServices(params, async (session) => {
      const { log, ownOutput } = session;
      const { inOpenClaw } = this.#options;
      const isOpening = inOpenClaw && opensAttempt(params);
      const history = isOpening ? params.messages : ownOutput.restore(params.messages);
      const wasRestored = history !== params.messages;
      if (isOpening && history.length === 0) await startOver(log);
      let active = await followHistory(log, history);

      const tokenBudget = inOpenClaw ? session.budget.forAssemble(params) : params.tokenBudget;
      const request = history.findLast(isUserRequest);
      if (isOpening) session.openingPrompt = params.prompt;
      const prompt = session.openingPrompt ?? params.prompt ?? (request && textOf(request));
      session.tokenBudget = tokenBudget;
      await this.#deliver(session, params);

      const assemble = (): Promise<AssembleResult> =>
        this.#engine.assemble({ ...params, messages: active.messages, tokenBudget, prompt });
      let result = await assemble();
      if (session.hasUrgentRequest && (await this.#compactIfRequested(session, params, active))) {
        active = await followHistory(log, history);
        result = await assemble();
      }
      await this.#compactIfLastChance(session, params);

      const view = toHostResult(result, active, tokenBudget);
      ownOutput.remember({ shown: view.messages, history }, { wasRestored });
      return view;
    });
  }

  compact(params: CompactParams): Promise<CompactResult> {
    const { inOpenClaw } = this.#options;
    const compactNatively = inOpenClaw
      ? ({ customInstructions }: CompactParams) => compactInOpenClaw({ ...params, customInstructions })
      : undefined;

    const compact = async (session: Session): Promise<CompactResult> => {
      const { log } = session;
      const active = params.messages
        ? await followHistory(log, session.ownOutput.restore(params.messages))
        : loggedHistory(log.state);
      // Right after an install, only OpenClaw knows the history.
      if (compactNatively && log.state.entries.length === 0) return compactNatively(params);
      await this.#deliver(session, params);
      await session.takeRequest();

      const given = this.#withRoom(session, params);
      let tokenBudget = given.tokenBudget ?? session.tokenBudget;
      if (inOpenClaw && params.force && params.compactionTarget === "budget") {
        const smaller = Math.max(LEAST_OVERFLOW_BUDGET, totalTokens(active.messages) * OVERFLOW_SHARE);
        tokenBudget = Math.floor(Math.min(smaller, (tokenBudget ?? Infinity) * OVERFLOW_SHARE));
      }
      return compactHistory(this.#engine, log, active, { ...given, tokenBudget });
    };
    return this.withServices(params, compact, compactNatively);
  }

  async #endTurn(
    { messages }: ActiveHistory,
    params: Omit<AfterTurnParams, "messages" | "prePromptMessageCount">,
  ): Promise<void> {
    const prePromptMessageCount = Math.max(0, messages.findLastIndex(isUserRequest));
    await this.#engine.afterTurn?.({ ...params, messages, prePromptMessageCount });
  }

  #deliver(session: Session, occasion: SessionParams): Promise<void> {
    return session.deliveries(() => deliver(this.#engine, session.log, occasion));
  }

  /** Puts the room for messages wherever OpenClaw put its window. */
  #withRoom<Params extends RuntimeParams & { tokenBudget?: number }>(
    { budget }: Session,
    params: Params,
  ): Params {
    if (!this.#options.inOpenClaw) return params;
    const withRoom = <Holder extends { tokenBudget?: number }>(holder: Holder): Holder =>
      holder.tokenBudget === undefined
        ? holder
        : { ...holder, tokenBudget: budget.forWindow(holder.tokenBudget) };
    const { runtimeContext } = params;
    return { ...withRoom(params), ...(runtimeContext && { runtimeContext: withRoom(runtimeContext) }) };
  }

  /** A request waits for a later call that brings a model, if the host has such a call to make. */
  async #compactIfLastChance(session: Session, params: RuntimeParams): Promise<void> {
    const engine = this.#engine;
    const canWait =
      this.#options.inOpenClaw || engine.maintain || (engine.afterTurn && !("sessionFile" in params));
    if (!canWait) await this.#compactIfRequested(session, params);
  }

  /** A failure is logged and no more: the view is made to fit all the same. */
  async #compactIfRequested(
    session: Session,
    params: RuntimeParams,
    active?: ActiveHistory,
  ): Promise<boolean> {
    const request = await session.takeRequest();
    if (!request) return false;
    const { force, compactionTarget = "threshold", customInstructions } = request;
    const { sessionId, sessionKey, runtimeContext, runtimeSettings, abortSignal } = this.#withRoom(
      session,
      params,
    );
    const tokenBudget = session.tokenBudget ?? runtimeContext?.tokenBudget;
    const outcome = await compactHistory(
      this.#engine,
      session.log,
      active ?? loggedHistory(session.log.state),
      {
        ...{ sessionId, sessionKey, runtimeContext, runtimeSettings, abortSignal },
        ...{ tokenBudget, force, compactionTarget, customInstructions },
      },
    ).catch((error: unknown): CompactResult => ({ ok: false, compacted: false, reason: String(error) }));
    if (!outcome.ok) session.logger.warn(`A requested compaction failed: ${outcome.reason}`);
    return outcome.compacted;
  }
}
