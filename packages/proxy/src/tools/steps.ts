import {
  type Api,
  type Fitting,
  type Hidden,
  ifReadable,
  type Json,
  type Progress,
  type Received,
} from "@ctxengine/adapters/wire";
import {
  blocksOf,
  clipText,
  type Message,
  type ToolCallBlock,
  toolCallsOf,
  type ToolDefinition,
} from "@ctxengine/plugin-sdk";
import { readUsage } from "@ctxengine/core";
import { LRUCache } from "lru-cache";
import { Refusal } from "../http/upstream.js";
import { withMore } from "../usage.js";

const MAX_STEPS = 6;
const RESULT_FRAMING_TOKENS = 20;
const MIN_RESULT_TOKENS = 30;
/** With less room than this, another call would get nothing of use. */
const STEP_TOKENS = 200;
/** Statuses that the client knows how to wait out. */
const RETRYABLE = /^(?:429|50[234]|529)$/;

/** Calls of the engine's tools that were made beside the client's own, by the session and the client's call. */
const postponed = new LRUCache<string, ToolCallBlock[]>({ max: 1_000 });

/** The sessions whose next request has such calls to answer. */
const awaitingAnswers = new LRUCache<string, true>({ max: 1_000 });
const ANSWER_TOKENS = 2_000;

/** What a session's next prompt has to leave free, or a full one would have no room for those answers. */
export function tokensForAnswers(sessionId: string): number {
  return awaitingAnswers.has(sessionId) ? ANSWER_TOKENS : 0;
}

export interface ToolLoop {
  api: Api;
  fitting: Fitting;
  sessionId: string;
  tools: readonly Required<ToolDefinition>[];
  clientTools: readonly ToolDefinition[];
  /** The request's `anthropic-beta` header. */
  betas: string;
  countText: (text: string) => number;
  /** Takes the usage of each step but the first. */
  onUsage(usage: unknown): void;
  post(body: Json): Promise<Received>;
  run(call: ToolCallBlock): Promise<string>;
}

/** The model calls that serve one request. The model may call the engine's tools in them, unseen by the client. */
export class Steps {
  count = 0;
  private messages: Message[];
  /** Tokens that the budget has left. */
  private room: number;
  private isLast = false;
  private usage: unknown;

  constructor(readonly loop: ToolLoop) {
    ({ messages: this.messages, room: this.room } = loop.fitting.outgoing);
  }

  readonly hidden: Hidden = {
    tool: (name) => this.loop.tools.some((tool) => tool.name === name),
    thinking: (step) => {
      const { outgoing, bindsThinking } = this.loop.fitting;
      return step > 0 || (bindsThinking && this.messages !== outgoing.messages);
    },
  };

  /** Clients and the host read the input as the size of the conversation, so it stays the first step's. */
  withUsage(reply: Json): Json {
    if (this.count === 0) return reply;
    if (reply.response) return { ...reply, response: this.withUsage(reply.response) };
    return reply.usage ? { ...reply, usage: this.usage } : reply;
  }

  /** If the model's last reply also called our tools, it gets those calls back with their results. */
  async first(): Promise<Received> {
    const { messages } = this;
    const start = messages.findLastIndex(({ role }) => role === "assistant");
    const reply = messages[start];
    const calls = reply && postponed.get(this.keyOf(toolCallsOf(reply)));
    awaitingAnswers.delete(this.loop.sessionId);
    const results = calls && (await this.run(calls, calls));
    if (reply && calls && results) {
      const end = messages.findLastIndex(({ role }) => role === "toolResult") + 1;
      const whole = { ...reply, content: [...blocksOf(reply), ...calls] } as Message;
      this.messages = messages.with(start, whole).toSpliced(end, 0, ...results);
    }
    return this.post(this.messages);
  }

  /** The next step's response, if the reply called only our tools. */
  async after({ reply = [], usage, stopReason }: Progress): Promise<Received | undefined> {
    const outcome = reply.length > 0 ? "answered" : "interrupted";
    this.loop.fitting.outgoing.addToCallRecord({ outcome, usage, stopReason });
    this.usage = this.count === 0 ? usage : withMore(this.usage, "output", readUsage(usage).output);
    if (this.count > 0) this.loop.onUsage(usage);
    const said = ifReadable(() => this.loop.api.read(reply).messages) ?? [];
    const calls = said.flatMap(toolCallsOf);
    const ours = calls.filter(({ name }) => this.hidden.tool(name));
    if (ours.length === 0 || this.isLast) return undefined;
    if (ours.length < calls.length) {
      postponed.set(this.keyOf(calls.filter((call) => !ours.includes(call))), ours);
      awaitingAnswers.set(this.loop.sessionId, true);
      return undefined;
    }

    this.count++;
    const before = this.messages;
    const results = await this.run(calls, reply);
    if (!results) return this.postLast(before);
    this.messages = [...before, ...said, ...results];
    const isLast = this.count === MAX_STEPS || this.room < STEP_TOKENS;
    return (isLast ? this.postLast(this.messages) : this.post(this.messages)).catch((error: unknown) => {
      // The client's reply has begun, so what may be too large is answered by a request no larger than the last.
      if (error instanceof Refusal && !RETRYABLE.test(String(error.status))) return this.postLast(before);
      throw error;
    });
  }

  private keyOf(clientsCalls: readonly ToolCallBlock[]): string {
    return JSON.stringify([this.loop.sessionId, clientsCalls.map(({ id, name }) => [id, name])]);
  }

  /** The results, clipped to the room that is left beside `sentWithThem`. Nothing if there is none. */
  private async run(calls: readonly ToolCallBlock[], sentWithThem: unknown): Promise<Message[] | undefined> {
    const { countText } = this.loop;
    this.room -= countText(JSON.stringify(sentWithThem)) + calls.length * RESULT_FRAMING_TOKENS;
    const most = Math.floor(this.room / calls.length);
    if (most < MIN_RESULT_TOKENS) return undefined;
    const results: Message[] = [];
    for (const call of calls) {
      const content = clipText(await this.loop.run(call), most, countText);
      this.room -= countText(content);
      results.push({ role: "toolResult", toolCallId: call.id, toolName: call.name, content });
    }
    return results;
  }

  private post(messages: Message[], fields?: Json): Promise<Received> {
    const { api, fitting, tools, betas } = this.loop;
    return this.send(
      { ...api.withTools(fitting.bodyWith(messages), tools, betas), ...fields },
      messages,
      tools,
    );
  }

  /** The model can no longer call our tools. */
  private postLast(messages: Message[]): Promise<Received> {
    const { api, fitting } = this.loop;
    this.isLast = true;
    return api.noCalls
      ? this.post(messages, api.noCalls)
      : this.send(fitting.bodyWith(messages), messages, []);
  }

  private send(body: Json, messages: Message[], ourTools: ToolLoop["tools"]): Promise<Received> {
    const { addToCallRecord } = this.loop.fitting.outgoing;
    addToCallRecord({ messages, tools: [...this.loop.clientTools, ...ourTools] });
    return this.loop.post(body).catch((error: unknown) => {
      if (error instanceof Refusal) addToCallRecord({ error });
      throw error;
    });
  }
}
