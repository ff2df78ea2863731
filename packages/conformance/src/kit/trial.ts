import { randomUUID } from "node:crypto";
import { createContextHost, memoryStore, type ContextHost, type Session } from "@ctxengine/core";
import type {
  AssembleParams,
  AssembleResult,
  ContextEngine,
  Llm,
  Message,
  Rewrite,
} from "@ctxengine/plugin-sdk";
import { isStageFailure } from "@ctxengine/plugin-sdk/internal";
import { scriptedModel } from "../fakes/scripted-model.js";
import { markersIn, turnMessages } from "./conversation.js";
import { observePlugin, type Probes } from "./observe.js";
import type { Conversation, EngineCaseId, EngineCheckOptions, EngineUnderTest } from "./types.js";

const DEFAULT_TIMEOUT_MS = 10_000;
const MARKERS_IN_A_SUMMARY = 6;
const SILENT = { info(): void {}, warn(): void {}, error(): void {} };

export interface EngineCase {
  id: EngineCaseId;
  title: string;
  /** Throws if the engine breaks the contract. Returns a reason if this conversation is inconclusive. */
  run(trial: Trial): Promise<string | undefined | void>;
}

/** What the engine was asked and what it answered, before the guard. */
export interface Proposal {
  params: AssembleParams;
  result: AssembleResult;
  /** The turn so far, from its request on. */
  turn: Message[];
  /** The ids of the messages that the guard had to put back. */
  restored: (string | undefined)[];
}

/** It repeats markers from its input, so that a summary that strays into another session is seen. */
function summarizer(): Llm {
  return scriptedModel([], {
    otherwise: ({ messages }) =>
      `They discussed plans and reports: ${markersIn(messages).slice(0, MARKERS_IN_A_SUMMARY).join(", ")}.`,
  });
}

/** One conversation with the engine in a real host, over a store that outlasts restarts. */
export class Trial {
  readonly conversation: Conversation;
  readonly probes: Probes = {};
  llm: Llm = summarizer();
  /** The newest instance. */
  engine: ContextEngine | undefined;
  rewrite: Rewrite | undefined;

  readonly #startHost: () => ContextHost;
  /** An engine with a database of its own must not meet the sessions of an earlier trial. */
  #name = randomUUID();
  readonly #faults: string[] = [];
  #host: ContextHost | undefined;
  #latest: Pick<Proposal, "params" | "result"> | undefined;

  constructor(
    subject: EngineUnderTest,
    options: EngineCheckOptions,
    conversation: Conversation,
    folder: string,
  ) {
    this.conversation = conversation;
    const store = memoryStore();
    const timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const engine = observePlugin(subject, {
      created: (created, rewrite) => Object.assign(this, { engine: created, rewrite }),
      probes: {
        assemble: async (params, assemble) => {
          const asked = { ...params, messages: [...params.messages] };
          const result = await (this.probes.assemble?.(params, assemble) ?? assemble(params));
          this.#latest = { params: asked, result };
          return result;
        },
        compact: (params, compact) => this.probes.compact?.(params, compact) ?? compact(params),
        commitTurn: (params, commitTurn) =>
          this.probes.commitTurn?.(params, commitTurn) ?? commitTurn(params),
      },
    });
    this.#startHost = () =>
      createContextHost({
        engine,
        engineConfig: options.engineConfig,
        tokenBudget: conversation.budget,
        store,
        llm: { complete: (request) => this.llm.complete(request) },
        timeouts: { callMs: timeoutMs, compactMs: timeoutMs },
        agentDir: folder,
        workspaceDir: folder,
        logger: SILENT,
        onEvent: (event) => {
          if (event.type === "quarantine" || event.type === "fallback") {
            this.#faults.push(`The engine failed in ${event.operation}: ${event.reason}`);
          }
          // The window driver goes on without a stage that fails, which would hide it.
          if (event.type === "degraded" && isStageFailure(event.reason)) this.#faults.push(event.reason);
        },
      });
  }

  /** Each user has a session and a scope of their own. */
  session(user = "ann"): Promise<Session> {
    const key = `${this.#name}-${user}`;
    return (this.#host ??= this.#startHost()).session(key, { scope: key });
  }

  /** Disposes of the host and its engine. The next use starts new ones. */
  async stop(): Promise<void> {
    const host = this.#host;
    this.#host = undefined;
    await host?.dispose();
  }

  /** Starts afresh, with sessions that the engine has never seen. */
  async reset(): Promise<void> {
    await this.stop();
    this.#name = randomUUID();
  }

  /** The host hides an engine's failure by falling back to legacy, so the trial has to look for it. */
  throwIfEngineFailed(): void {
    if (this.#faults[0]) throw new Error(this.#faults[0]);
  }

  async propose(turn: Message[], user?: string): Promise<Proposal> {
    const session = await this.session(user);
    await session.idle();
    const earlier = this.#latest;
    const { report } = await session.assemble();
    this.throwIfEngineFailed();
    if (!this.#latest || this.#latest === earlier) {
      throw new Error("The host did not reach the engine: register it with api.registerContextEngine.");
    }
    const restored = report.repairs
      .filter(({ kind }) => kind === "restored-task")
      .map(({ messageId }) => messageId);
    return { ...this.#latest, turn, restored };
  }

  /** Plays the turn at `index`, and returns the proposal for each of its model calls. */
  async playTurn(index: number, user = "ann"): Promise<Proposal[]> {
    const session = await this.session(user);
    const groups = turnMessages(this.conversation.turns[index]!, index, user);
    const proposals: Proposal[] = [];
    for (const [step, group] of groups.entries()) {
      await session.append(group);
      if (step < groups.length - 1)
        proposals.push(await this.propose(groups.slice(0, step + 1).flat(), user));
    }
    await session.endTurn();
    await session.idle();
    this.throwIfEngineFailed();
    return proposals;
  }

  async play(): Promise<Proposal[]> {
    const proposals: Proposal[] = [];
    for (const index of this.conversation.turns.keys()) proposals.push(...(await this.playTurn(index)));
    return proposals;
  }

  /** Opens one more turn, with a short request, and returns it. */
  async ask(user = "ann"): Promise<Message[]> {
    const [request = []] = turnMessages(
      { request: 8, rounds: [], reply: 1 },
      this.conversation.turns.length,
      user,
    );
    await (await this.session(user)).append(request);
    return request;
  }
}
