import { latestRequestIndex } from "../helpers/turns.js";
import { assembleAndCompact, holdsPrompt } from "../hosting/compaction-requests.js";
import { rewriteRequest } from "../hosting/rewrite.js";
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
import type { CompactionRequest } from "../contract/services.js";
import { textOf } from "../helpers/content.js";
import { compactHistory } from "./compaction.js";
import { deliver } from "./delivery.js";
import { type ActiveHistory, followHistory, loggedHistory, receive } from "./history.js";
import type { TurnHookOptions } from "./openclaw/current-turn.js";
import type { Session } from "./session.js";
import { toHostResult } from "./view.js";

export type RuntimeParams = Pick<
  CompactParams,
  keyof SessionParams | "runtimeContext" | "runtimeSettings" | "abortSignal" | "tokenBudget"
>;

/** Gives one engine the log, the deliveries, the compactions and the guard of our host, inside a host that has none. */
export class StandaloneHost {
  constructor(
    protected readonly engine: ContextEngine,
    protected readonly turnHooks: TurnHookOptions,
  ) {}

  /** The host's parameters as the engine should get them. */
  translate<Params extends RuntimeParams>(_session: Session, params: Params): Params {
    return params;
  }

  async bootstrap(session: Session, params: BootstrapParams): Promise<BootstrapResult> {
    const { log } = session;
    const result = await this.engine.bootstrap!(this.translate(session, params));
    if (result.importedMessages) await log.write({ type: "delivered", seq: log.state.entries.length });
    return result;
  }

  async ingest(session: Session, { message, ...params }: IngestParams): Promise<{ ingested: boolean }> {
    const { ingestedCount } = await this.ingestBatch(session, { ...params, messages: [message] });
    return { ingested: ingestedCount > 0 };
  }

  async ingestBatch(session: Session, params: IngestBatchParams): Promise<{ ingestedCount: number }> {
    const ingestedCount = (await receive(session.log, params.messages)) ?? 0;
    await this.#deliver(session, params);
    if (!this.#hasLaterCall) await this.compactIfRequested(session, params);
    return { ingestedCount };
  }

  async commitTurn(session: Session, params: CommitTurnParams): Promise<CommitTurnResult> {
    const count = await receive(session.log, params.messages, params.advancementKey);
    await this.#deliver(session, this.translate(session, params));
    if (!this.#hasLaterCall) await this.compactIfRequested(session, params);
    return { status: count === undefined ? "duplicate" : "committed" };
  }

  async afterTurn(session: Session, params: AfterTurnParams): Promise<void> {
    const active = await followHistory(session.log, session.returnedViews.restore(params.messages));
    await this.#deliver(session, params);
    await this.endTurn(session, active, params);
  }

  async maintain(session: Session, given: MaintainParams): Promise<MaintenanceResult> {
    const params = this.translate(session, given);
    const result = await this.engine.maintain?.(params);
    await this.compactIfRequested(session, params);
    return result ?? { changed: false, bytesFreed: 0, rewrittenEntries: 0 };
  }

  /** The engine plans with `params.tokenBudget`, and its view is then made to fit `limit`. */
  async assemble(
    session: Session,
    params: AssembleParams,
    limit = params.tokenBudget,
  ): Promise<AssembleResult> {
    const { log, returnedViews } = session;
    const history = returnedViews.restore(params.messages);
    let active = await followHistory(log, history);
    await this.#deliver(session, params);

    session.tokenBudget = params.tokenBudget;
    const request = history[latestRequestIndex(history)];
    const { rewrite } = this.turnHooks;
    let prompt = params.prompt ?? (request && textOf(request));
    if (prompt && rewrite) prompt = rewriteRequest(prompt, rewrite, (reason) => log.logger.warn(reason));
    const result = await assembleAndCompact<AssembleResult, undefined>(
      async (mayCompact) => {
        const earlier = session.request;
        session.lastAssembly = { ...params, messages: active.messages, prompt };
        const ready = await this.engine.assemble({ ...session.lastAssembly, messages: [...active.messages] });
        const asked = session.request === earlier ? undefined : session.request;
        return mayCompact && asked && this.holdsPrompt(asked) ? { job: undefined } : { ready };
      },
      async () => {
        const compacted = await this.compactIfRequested(session, params, active);
        if (compacted) active = await followHistory(log, history);
        return compacted;
      },
    );
    // An urgent request was for this prompt, and must not carry over to the next.
    if (session.request?.urgent) session.request = undefined;
    if (!this.#hasLaterCall) await this.compactIfRequested(session, params, active);

    const view = toHostResult(result, active, { ...params, tokenBudget: limit });
    returnedViews.remember({ shown: view.messages, history }, { wasRestored: history !== params.messages });
    return view;
  }

  async compact(session: Session, given: CompactParams): Promise<CompactResult> {
    const { log } = session;
    const params = this.translate(session, given);
    const active = params.messages
      ? await followHistory(log, session.returnedViews.restore(params.messages))
      : loggedHistory(log.state);
    await this.#deliver(session, params);
    await session.takeRequest();
    return compactHistory(this.engine, log, active, {
      ...params,
      tokenBudget: params.tokenBudget ?? session.tokenBudget,
    });
  }

  protected holdsPrompt(request: CompactionRequest): boolean {
    return holdsPrompt(request, this.engine.info);
  }

  /** Whether the outer host will call `maintain`. */
  protected get getsMaintain(): boolean {
    return this.engine.maintain !== undefined;
  }

  /** Whether a requested compaction can wait for the turn's end, where the host offers a model. */
  get #hasLaterCall(): boolean {
    return this.getsMaintain || this.engine.afterTurn !== undefined;
  }

  protected async endTurn(
    session: Session,
    { messages }: ActiveHistory,
    given: Omit<AfterTurnParams, "messages" | "prePromptMessageCount">,
  ): Promise<void> {
    const params = this.translate(session, given);
    const tokenBudget = params.tokenBudget ?? session.tokenBudget;
    const prePromptMessageCount = Math.max(0, latestRequestIndex(messages));
    await this.engine.afterTurn?.({ ...params, tokenBudget, messages, prePromptMessageCount });
    if (!this.getsMaintain) await this.compactIfRequested(session, params);
  }

  /** A failure is only logged: the view is made to fit all the same. */
  protected async compactIfRequested(
    session: Session,
    given: RuntimeParams,
    active?: ActiveHistory,
  ): Promise<boolean> {
    const request = await session.takeRequest();
    if (!request) return false;
    const { force = false, compactionTarget = "budget", customInstructions } = request;
    const { sessionId, sessionKey, runtimeContext, runtimeSettings, abortSignal } = given;
    const params: CompactParams = {
      sessionId,
      sessionKey,
      runtimeContext,
      runtimeSettings,
      abortSignal,
      tokenBudget: session.tokenBudget ?? runtimeContext?.tokenBudget,
      force,
      compactionTarget,
      customInstructions,
    };
    const { log } = session;
    const outcome = await compactHistory(this.engine, log, active ?? loggedHistory(log.state), params).catch(
      (error: unknown): CompactResult => ({ ok: false, compacted: false, reason: String(error) }),
    );
    if (!outcome.ok) log.logger.warn(`A requested compaction failed: ${outcome.reason}`);
    return outcome.compacted;
  }

  #deliver(session: Session, params: SessionParams): Promise<void> {
    return session.deliveries.run(() => deliver(this.engine, session.log, params));
  }
}
