import { randomUUID } from "node:crypto";
import { ContextError } from "@ctxengine/core";
import type { AgentMessage, EngineTool, Llm } from "@ctxengine/plugin-sdk";
import { callContext, reasonOf, within } from "@ctxengine/plugin-sdk/internal";
import { currentCall } from "../engine/call.js";
import { runAgent } from "./agent-loop.js";
import { HOST_MODEL, requireLlm } from "./model.js";

const DEFAULT_WAIT_MS = 30_000;
/** A plugin need not delete its subagents, so only the newest are kept. */
const MAX_SUBAGENTS = 100;
const MAX_DEPTH = 3;

interface RunParams {
  sessionKey: string;
  message: string;
  extraSystemPrompt?: string;
  provider?: string;
  model?: string;
  disableTools?: boolean;
  idempotencyKey?: string;
}

interface RunResult {
  status: "ok" | "error" | "timeout";
  error?: string;
  stopReason?: "stop";
  startedAt?: number;
  endedAt?: number;
  terminalReply?: { disposition: "visible"; text: string };
}

interface Child {
  messages: AgentMessage[];
  runs: Map<string, Promise<RunResult>>;
  controller: AbortController;
}

interface Options {
  tools(): EngineTool[];
  llm: Llm | undefined;
  onDeleted(sessionKey: string): Promise<void>;
}

function modelOf({ provider, model }: Pick<RunParams, "provider" | "model">): string | undefined {
  return provider && model ? `${provider}/${model}` : model;
}

/** `api.runtime.subagent`: sessions in memory, which the host's model serves with the plugin's tools. */
export class Subagents {
  private readonly children = new Map<string, Child>();

  constructor(private readonly options: Options) {}

  readonly api = {
    run: async (params: RunParams): Promise<object> => this.run(params),

    waitForRun: async ({
      runId,
      timeoutMs = DEFAULT_WAIT_MS,
    }: {
      runId: string;
      timeoutMs?: number;
    }): Promise<object> => {
      const run = [...this.children.values()].find(({ runs }) => runs.has(runId))?.runs.get(runId);
      if (!run) return { runId, status: "error", error: `No subagent has the run "${runId}".` };
      // A run never rejects: a failure is its result.
      return {
        runId,
        ...(await within(timeoutMs, undefined, () => run).catch(() => ({ status: "timeout" }))),
      };
    },

    getSessionMessages: async ({
      sessionKey,
      limit = Infinity,
    }: {
      sessionKey: string;
      limit?: number;
    }): Promise<object> => ({
      messages: structuredClone(this.children.get(sessionKey)?.messages.slice(-limit) ?? []),
    }),

    deleteSession: async ({ sessionKey }: { sessionKey: string }): Promise<void> => {
      if (!this.children.has(sessionKey)) return;
      this.forget([sessionKey]);
      await this.options.onDeleted(sessionKey);
    },

    complete: async (
      params: Omit<RunParams, "sessionKey"> & { signal?: AbortSignal },
    ): Promise<{ text: string }> => {
      const { text } = await requireLlm(this.options.llm, "api.runtime.subagent.complete").complete({
        messages: [{ role: "user", content: params.message }],
        systemPrompt: params.extraSystemPrompt,
        model: params.model,
        signal: params.signal,
      });
      return { text };
    },
  };

  forget(keys: string[] = [...this.children.keys()]): void {
    for (const key of keys) {
      this.children.get(key)?.controller.abort(new Error("The subagent was deleted."));
      this.children.delete(key);
    }
  }

  private run(params: RunParams): object {
    const { sessionKey, message, idempotencyKey } = params;
    if (typeof sessionKey !== "string" || !sessionKey || typeof message !== "string" || !message.trim())
      throw new ContextError("CONFIG_INVALID", "api.runtime.subagent.run needs a sessionKey and a message.");
    const call = currentCall.getStore();
    const depth = (call?.subagentDepth ?? 0) + 1;
    if (depth > MAX_DEPTH)
      throw new ContextError("SERVICE_UNAVAILABLE", `Subagents nest at most ${MAX_DEPTH} deep.`);
    const llm = requireLlm(this.options.llm, "api.runtime.subagent.run");

    const child = this.children.get(sessionKey) ?? {
      messages: [],
      runs: new Map(),
      controller: new AbortController(),
    };
    this.children.set(sessionKey, child);
    this.forget([...this.children.keys()].slice(0, -MAX_SUBAGENTS));
    const runId = idempotencyKey || randomUUID();
    const earlier = [...child.runs.values()].at(-1);
    const work = async (): Promise<RunResult> => {
      await earlier;
      const startedAt = Date.now();
      try {
        const text = await runAgent(child.messages, {
          sessionKey,
          request: message,
          systemPrompt: params.extraSystemPrompt,
          tools: params.disableTools ? [] : this.options.tools(),
          llm: { complete: (request) => llm.complete({ ...request, model: modelOf(params) }) },
          tokenBudget: call?.tokenBudget,
          signal: child.controller.signal,
        });
        return {
          status: "ok",
          stopReason: "stop",
          startedAt,
          endedAt: Date.now(),
          terminalReply: { disposition: "visible", text },
        };
      } catch (cause) {
        const error = reasonOf(cause);
        if (!child.controller.signal.aborted)
          callContext().getStore()?.services?.logger.error(`A subagent failed: ${error}`);
        return { status: "error", startedAt, endedAt: Date.now(), error };
      }
    };
    if (!child.runs.has(runId))
      child.runs.set(runId, currentCall.run({ ...call, subagentDepth: depth }, work));
    return { runId, sessionKey, runtime: { harness: HOST_MODEL.provider, ...HOST_MODEL } };
  }
}
