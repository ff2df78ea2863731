import { buffer } from "node:stream/consumers";
import {
  accountOf,
  type Api,
  exchange,
  type Fitting,
  type Json,
  type ModelCall,
  type Received,
  runEngineTool,
} from "@ctxengine/adapters/wire";
import { createO200kCounter, type Session } from "@ctxengine/core";
import type { Logger, ToolDefinition } from "@ctxengine/plugin-sdk";
import { clientFactsOf } from "./clients.js";
import type { Caller } from "./conversation.js";
import { Rejection } from "./http/access.js";
import { decoded } from "./http/body.js";
import type { JsonBody } from "./http/json-body.js";
import {
  type Answer,
  type Forwarded,
  Refusal,
  type Upstream,
  withBreakAs502,
  without,
} from "./http/upstream.js";
import { labelOf } from "./label.js";
import { type NormalizedBody, normalizeBody } from "./routes.js";
import { postWithTools, withLateRefusal } from "./tools/loop.js";
import { tokensForAnswers } from "./tools/steps.js";
import type { Tally, UsageCounter } from "./totals.js";
import { withMore } from "./usage.js";

const { countText } = createO200kCounter();

/** A request that carries a conversation. */
export interface ConversationRequest {
  request: Forwarded;
  parsed: JsonBody;
  api: Api;
  caller: Caller;
  upstream: Pick<Upstream, "send" | "url">;
}

/**
 * The engine's tools are offered only beside the client's, which show that the model supports tools.
 * Codex lists its own in its input.
 */
function mayOfferTools({ tools, input, tool_choice: choice = "auto", n = 1 }: Json): boolean {
  const hasTools =
    tools?.length > 0 || (Array.isArray(input) && input.some((item) => item.type === "additional_tools"));
  return hasTools && (choice?.type ?? choice) === "auto" && n === 1;
}

/** Takes one request through its session to the provider. After an overflow it is fitted and posted again. */
export class ProxiedCall {
  /** The model, the messages and the tools, as the client sent them. */
  readonly modelCall: ModelCall;
  private readonly normalized: NormalizedBody;
  private engineTools: Required<ToolDefinition>[] = [];
  /** The status and headers of the provider's latest answer. */
  private head!: Omit<Answer, "body">;
  /** What the client gets if we fail after the provider has answered. */
  private fallback: Answer | Rejection | undefined;
  /** Of the latest prompt, before any step of the engine's tools. */
  private sent: { tokens: number; bytes?: number; unsentToolTokens: number } = {
    tokens: 0,
    unsentToolTokens: 0,
  };

  constructor(
    private readonly input: ConversationRequest,
    private readonly tally: Tally,
    private readonly logger: Logger,
  ) {
    this.normalized = normalizeBody(input.request.path, input.parsed.value);
    this.modelCall = input.api.callOf(this.normalized.body);
  }

  async answer(session: Session): Promise<Answer> {
    const { request, parsed, api, caller, upstream } = this.input;
    const { modelCall, tally } = this;
    const { body } = this.normalized;
    const offered = mayOfferTools(body) ? await session.tools() : [];
    this.engineTools = offered.filter(({ name }) => !modelCall.tools.some((own) => own.name === name));
    const client = clientFactsOf(request.headers, body, modelCall.model, upstream.url);
    const usageCounter = await tally.begin({
      conversation: session.id,
      clientSession: caller.sessionId,
      isMain: mayOfferTools(body) && !caller.agentId && !request.headers["x-parent-session-id"],
      model: modelCall.model,
      client,
      bytes: parsed.bytes.length,
    });
    try {
      const chunks = await exchange(api, api.resume?.(body) ?? body, {
        session,
        signal: request.signal,
        describe: () => ({
          ...modelCall,
          client,
          keepFree: tokensForAnswers(session.id),
          isImmutable: true,
          tools: [...modelCall.tools, ...this.engineTools],
          account: accountOf(request.headers, { baseURL: String(upstream.url) }),
          trustsList: true,
          onUsage: (usage) => {
            usageCounter.answered(usage, this.sent.bytes ?? parsed.bytes.length);
            // The host's count includes the engine's tools, also while they are not yet offered.
            return withMore(usage, "input", this.sent.unsentToolTokens);
          },
        }),
        send: (fitted, fitting) =>
          fitting ? this.sendPrompt(fitted, fitting, session, usageCounter) : this.post(fitted),
      });
      tally.totals.requests++;
      tally.totals.sent += this.sent.tokens;
      return { ...this.head, body: withLateRefusal(chunks, body.stream, this.logger) };
    } catch (error) {
      return this.answerAfter(error);
    }
  }

  private sendPrompt(
    fitted: Json,
    fitting: Fitting,
    session: Session,
    usageCounter: UsageCounter,
  ): Promise<Received> {
    const { request, api, caller } = this.input;
    const { engineTools, modelCall } = this;
    const { outgoing } = fitting;
    outgoing.addToCallRecord({
      label: labelOf(request, caller, outgoing, modelCall.tools),
      tools: modelCall.tools,
    });
    // New tools invalidate the provider's cache and signed thinking, so they wait until the engine changes the prompt.
    const withholdsTools = engineTools.length > 0 && outgoing.isUnchanged;
    const unsentToolTokens = withholdsTools ? countText(JSON.stringify(engineTools)) : 0;
    this.sent = { tokens: Math.max(0, outgoing.tokens - unsentToolTokens), unsentToolTokens };
    if (withholdsTools || engineTools.length === 0) return this.post(fitted);
    return postWithTools(
      {
        api,
        fitting,
        sessionId: session.id,
        tools: engineTools,
        clientTools: modelCall.tools,
        betas: String(request.headers["anthropic-beta"]),
        countText,
        post: (body) => this.post(body),
        run: ({ name, arguments: args }) =>
          fitting
            .withRequestSynced((locked) => runEngineTool(locked.session, name, args, request.signal))
            .catch(String),
        onUsage: usageCounter.step,
      },
      this.normalized.body.stream,
    );
  }

  /** One request to the provider. It throws a `Refusal` for a status of failure. */
  private async post(body: Json): Promise<Received> {
    const { request, parsed, upstream } = this.input;
    const isChanged = body !== this.normalized.body;
    // We must be able to read the reply, to keep the engine's calls from the client.
    const headers = isChanged
      ? without(request.headers, "content-encoding", "accept-encoding")
      : request.headers;
    const bytes = isChanged ? parsed.encode(this.normalized.restore(body)) : request.body;
    this.sent.bytes ??= (isChanged ? bytes : parsed.bytes).length;
    const answer = await upstream.send({ ...request, headers, body: bytes });
    // An answer in an encoding that we cannot read goes to the client as it is.
    this.fallback = answer;
    const chunks = withBreakAs502(decoded(answer.body, answer.headers["content-encoding"]), request.signal);
    this.fallback = new Rejection(502, "The upstream's answer could not be passed on.");
    this.head = {
      status: answer.status,
      headers: without(answer.headers, "content-encoding", "content-length"),
    };
    if (answer.status < 300) return { chunks };
    const refusal = await buffer(chunks);
    this.fallback = { ...this.head, body: [refusal] };
    throw new Refusal(this.fallback, refusal.toString());
  }

  /** A request that the provider has answered must not be sent again, so such a failure becomes the client's answer. */
  private answerAfter(error: unknown): Answer {
    const { fallback } = this;
    const refusal = [error, (error as Error).cause].find((each) => each instanceof Refusal);
    if (refusal) return refusal.answer;
    if (!fallback || error instanceof Rejection || this.input.request.signal.aborted) throw error;
    this.logger.warn(`A request failed after the upstream had answered: ${String(error)}`);
    if (fallback instanceof Rejection) throw fallback;
    return fallback;
  }
}
