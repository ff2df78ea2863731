import type {
  AfterTurnParams,
  AssembleParams,
  AssembleResult,
  CommitTurnParams,
  CommitTurnResult,
  CompactParams,
  CompactResult,
} from "../../contract/engine.js";
import type { AgentMessage } from "../../contract/messages.js";
import type { Llm } from "../../contract/runtime.js";
import type { CompactionRequest } from "../../contract/services.js";
import { textOf } from "../../helpers/content.js";
import { Queue } from "../../helpers/timing.js";
import { callContext } from "../../runtime/call-context.js";
import { compactInOpenClaw } from "../../runtime/delegate.js";
import { type ActiveHistory, loggedHistory, abandonHistory } from "../history.js";
import { withSessionServices } from "../services.js";
import type { Session } from "../session.js";
import { type RuntimeParams, StandaloneHost } from "../host.js";
import { Budget, opensAttempt } from "./budget.js";
import { markRewritten, type OpenTurn, openTurns, withoutNotes } from "./current-turn.js";
import { withDeadline } from "./llm.js";

const NATIVE_COMPACTION_SKIPPED: CompactResult = {
  ok: true,
  compacted: false,
  reason: "Nothing to compact. OpenClaw's own compaction would read the messages without their rewrite.",
};

interface TurnState {
  budget: Budget;
  /** In a retry, only the first call has the user's words; the later ones say to go on. */
  openingPrompt?: string;
}

function turnStateOf(session: Session): TurnState {
  return session.cached("ctxengine.openclaw", () => ({ budget: new Budget() }));
}

/** The standalone host, with what is particular to OpenClaw's releases 2026.9 and 2026.6. */
export class OpenClawHost extends StandaloneHost {
  /** OpenClaw offers it to `bootstrap` and `maintain`, which come first; an urgent compaction needs it later. */
  #llm: Llm | undefined;
  /** The turns that this instance serves, by session id. */
  readonly #turns = new Map<string, OpenTurn>();

  /** Puts the room for messages wherever OpenClaw put its window. */
  override translate<Params extends RuntimeParams>(session: Session, params: Params): Params {
    const { budget } = turnStateOf(session);
    const withRoom = <Holder extends { tokenBudget?: number }>(holder: Holder): Holder =>
      holder.tokenBudget === undefined
        ? holder
        : { ...holder, tokenBudget: budget.forWindow(holder.tokenBudget) };
    if (!params.runtimeContext) return withRoom(params);

    const { llm } = params.runtimeContext;
    this.#llm = llm ?? this.#llm;
    // OpenClaw would not know our ids.
    const { rewriteTranscriptEntries: _, ...runtimeContext } = withRoom(params.runtimeContext);
    return {
      ...withRoom(params),
      runtimeContext: { ...runtimeContext, ...(llm && { llm: withDeadline(llm) }) },
    };
  }

  override async assemble(session: Session, params: AssembleParams): Promise<AssembleResult> {
    const state = turnStateOf(session);
    if (opensAttempt(params)) {
      state.openingPrompt = params.prompt;
      session.returnedViews.forget();
      // A reset keeps the session's id.
      if (params.messages.length === 0) await abandonHistory(session.log);
    }
    const tokenBudget = state.budget.forAssemble(params);
    const view = await super.assemble(
      session,
      {
        ...params,
        messages: params.messages.map(withoutNotes),
        tokenBudget,
        prompt: state.openingPrompt ?? params.prompt,
      },
      tokenBudget && Math.min(tokenBudget, params.tokenBudget ?? Infinity),
    );
    state.budget.viewTokens = view.estimatedTokens;
    if (opensAttempt(params) || !this.#turns.has(params.sessionId)) this.#openTurn(session, params);
    if (this.turnHooks.rewrite)
      for (const message of view.messages) markRewritten(this.#turns.get(params.sessionId), message);
    return view;
  }

  closeTurns(): void {
    for (const [sessionId, turn] of this.#turns)
      if (openTurns().get(sessionId) === turn) openTurns().delete(sessionId);
  }

  #openTurn(session: Session, params: AssembleParams): void {
    const turn: OpenTurn = { rewritten: new Set() };
    if (this.turnHooks.roundNotes && opensAttempt(params)) turn.notesAfter = this.#roundNotes(session);
    this.#turns.set(params.sessionId, turn);
    openTurns().set(params.sessionId, turn);
  }

  /** Shows the engine the turn so far, and takes only the notes that it puts after the newest round. */
  #roundNotes(session: Session): OpenTurn["notesAfter"] {
    const { sessionId, sessionKey = sessionId, prompt = "", tokenBudget } = session.lastAssembly!;
    const turn: AgentMessage[] = [Object.freeze({ role: "user", content: prompt, timestamp: Date.now() })];
    const queue = new Queue();
    const ask = async (round: AgentMessage[]): Promise<string[]> => {
      const { lastAssembly, request } = session;
      turn.push(...round);
      const messages = [...lastAssembly!.messages, ...turn];
      const view = await this.engine.assemble({ ...lastAssembly!, messages, tokenBudget });
      // The `assemble` that comes next decides on a cut.
      session.request = request;
      const end = view.messages.findLastIndex(({ synthetic }) => !synthetic);
      return view.messages.slice(end + 1).map(textOf);
    };
    return (round) => queue.run(() => withSessionServices(session, sessionKey, () => ask(round)));
  }

  /** OpenClaw calls no `afterTurn` where it commits. */
  override async commitTurn(session: Session, params: CommitTurnParams): Promise<CommitTurnResult> {
    const result = await super.commitTurn(session, {
      ...params,
      messages: params.messages.map(withoutNotes),
    });
    if (result.status === "committed") {
      const { sessionId, sessionKey, sessionTarget, runtimeContext, isHeartbeat } = params;
      const delivery = { sessionId, sessionKey, sessionTarget, runtimeContext, isHeartbeat };
      await this.endTurn(session, loggedHistory(session.log.state), {
        ...delivery,
        sessionFile: sessionKey ?? sessionId,
      });
    }
    return result;
  }

  override async compact(session: Session, params: CompactParams): Promise<CompactResult> {
    const { budget } = turnStateOf(session);
    const isOverflow = params.runtimeSettings?.diagnostics?.degradedReason === "context_overflow";
    const viewShrinks = isOverflow && budget.noteOverflow();
    // Right after an install, only OpenClaw knows the history.
    const isUnknown = !params.messages && session.log.state.entries.length === 0;
    const compactNatively = async ({ customInstructions }: CompactParams): Promise<CompactResult> =>
      this.turnHooks.rewrite
        ? NATIVE_COMPACTION_SKIPPED
        : compactInOpenClaw({ ...params, customInstructions });
    if (isUnknown && !viewShrinks) return compactNatively(params);

    const outcome = await callContext().run({ ...callContext().getStore(), compactNatively }, () =>
      super.compact(session, params),
    );

    if (!outcome.ok || outcome.compacted) return outcome;
    // OpenClaw retries only after a compaction, and fails a turn on a skip that is not in these words.
    if (viewShrinks) return { ok: true, compacted: true, result: { tokensBefore: budget.sentTokens } };
    return { ...outcome, reason: `Nothing to compact. ${outcome.reason ?? ""}`.trim() };
  }

  /** OpenClaw 2026.6 also calls `afterTurn` before each request. Only there can a compaction inside a turn get a model. */
  protected override async endTurn(
    session: Session,
    active: ActiveHistory,
    params: Omit<AfterTurnParams, "messages" | "prePromptMessageCount">,
  ): Promise<void> {
    if (session.log.state.branch.at(-1)?.turn === "open") {
      await this.compactIfRequested(session, this.translate(session, params));
      return;
    }
    const { budget } = turnStateOf(session);
    budget.endTurn();
    session.tokenBudget &&= budget.forWindow(
      params.tokenBudget ?? params.runtimeContext?.tokenBudget ?? Infinity,
    );
    await super.endTurn(session, active, params);
  }

  /** A request that can wait does so until OpenClaw has offered its model. */
  protected override holdsPrompt(request: CompactionRequest): boolean {
    return (request.urgent === true || this.#llm !== undefined) && super.holdsPrompt(request);
  }

  protected override get getsMaintain(): boolean {
    return true;
  }

  protected override compactIfRequested(
    session: Session,
    params: RuntimeParams,
    active?: ActiveHistory,
  ): Promise<boolean> {
    const llm = params.runtimeContext?.llm ?? (this.#llm && withDeadline(this.#llm));
    return super.compactIfRequested(
      session,
      { ...params, runtimeContext: { ...params.runtimeContext, llm } },
      active,
    );
  }
}
