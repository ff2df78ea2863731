import type { AgentMessage, Message, ToolDefinition } from "@ctxengine/plugin-sdk";
import { type BilledTokens, costOf, type Prices } from "@ctxengine/plugin-sdk/cost";
import { reasonOf, sum } from "@ctxengine/plugin-sdk/internal";
import type { CallFacts, CallOutcome, HostEvent, PromptReport } from "../events/events.js";
import type { LogWriter } from "../history/log-writer.js";
import { sourceOf } from "../history/view.js";
import { classifyProviderError } from "../overflow/classify.js";
import { lookUpModel } from "../tokens/catalogue.js";
import type { Counter } from "../tokens/counter.js";
import { measurePreamble, type Preamble } from "../tokens/preamble.js";
import { readUsage } from "../tokens/usage.js";
import { CallEncoder, type LogView } from "./encoder.js";
import { type BlobId, type CallLabel, type CallSummary, KEYS, type StoredCall } from "./format.js";

/** Calls are written in batches, so that no request waits for the store. */
const WRITE_DELAY_MS = 1_000;
/** A session with no entry is not stored, so its calls wait for its first. */
const MAX_WAITING_CALLS = 100;
const MAX_ERROR_CHARACTERS = 500;

/** What only the code that sends a prompt knows of the call. */
export interface CallNote {
  /** The conversation went out as the caller listed it, in place of the prompt's messages. */
  unchanged?: boolean;
  /** The tools that were sent, where they are not the ones that the prompt was assembled for. */
  tools?: readonly ToolDefinition[];
  /** The messages that are sent in place of the prompt's. After a call has ended, they begin its next step. */
  messages?: readonly Message[];
  /** The provider's usage object. It ends the call, as `outcome` and `error` do. */
  usage?: unknown;
  outcome?: CallOutcome;
  error?: unknown;
  stopReason?: unknown;
  label?: CallLabel;
}

interface Prompt {
  systemPrompt: string;
  messages: readonly Message[];
  tokens: number;
  engine: string;
  report: PromptReport;
}

/** What a prompt was made from. */
interface Inputs {
  model: string | undefined;
  history: readonly AgentMessage[];
  preamble: Preamble;
  tools: readonly ToolDefinition[] | undefined;
}

/** The newest call with a prompt. */
interface OpenCall extends Inputs, Pick<CallNote, "unchanged" | "messages"> {
  recorder: CallRecorder;
  head: number;
  checkpoint: LogView["checkpoint"];
  at: number;
  step: number;
  sentTools?: readonly ToolDefinition[];
  stored?: { key: string; value: StoredCall };
  hasEnded?: boolean;
}

interface RecorderSession {
  writer: LogWriter;
  readonly environment: { now: () => number; parts: { counter: Counter } };
  emit(event: HostEvent): void;
  fail(operation: string, error: unknown): void;
}

const openCalls = new WeakMap<object, OpenCall>();

/** Adds to the record of the call that sends `prompt`. It does nothing where the host records no calls. */
export function noteCall(prompt: Prompt, note: CallNote): void {
  openCalls.get(prompt)?.recorder.note(prompt, note);
}

/** The provider has begun to answer. A stream's usage and end may still follow. */
export function noteAnswer(prompt: Prompt, { usage, stopReason }: CallNote): void {
  noteCall(prompt, { usage, stopReason });
  const call = openCalls.get(prompt);
  if (call && !call.stored) call.recorder.store(prompt, call);
}

function billedTokensOf(usage: unknown): BilledTokens | undefined {
  const { reasoning, ...billed } = readUsage(usage);
  return Object.values(billed).some(Boolean) ? billed : undefined;
}

function outcomeOf(error: unknown): CallOutcome {
  if (error === undefined) return "answered";
  const { status, statusCode = status } = Object(error) as { status?: unknown; statusCode?: unknown };
  return typeof statusCode === "number" || classifyProviderError(error).kind !== "other"
    ? "refused"
    : "failed";
}

function errorText(error: unknown): string {
  const { body } = Object(error) as { body?: unknown };
  return `${reasonOf(error)}${typeof body === "string" ? ` ${body}` : ""}`.slice(0, MAX_ERROR_CHARACTERS);
}

/** Records the model calls of one open session in its state. */
export class CallRecorder {
  private encoder = new CallEncoder();
  private readonly unwritten = new Map<string, StoredCall>();
  /** What the stored summary does not count yet. */
  private uncounted = { calls: [] as StoredCall[], ended: [] as StoredCall[] };
  private priced: { model: string; prices: Prices | undefined } | undefined;
  private label: CallLabel | undefined;
  private tools: { text: string; names: string; id: BlobId; tokens: number } | undefined;
  /** Set once the session has left memory, which a stream may outlast. */
  private isHostDisposed: (() => boolean) | undefined;
  private timer: NodeJS.Timeout | undefined;
  private writing = Promise.resolve();

  constructor(private readonly session: RecorderSession) {}

  /** A prompt is recorded only once something is noted of its call, since it may never be sent. */
  watch(prompt: Prompt, inputs: Inputs): void {
    const { head, checkpoint } = this.session.writer.active;
    const at = this.session.environment.now();
    openCalls.set(prompt, {
      ...inputs,
      recorder: this,
      head: head.seq,
      checkpoint,
      at,
      step: 0,
    });
  }

  note(prompt: Prompt, { unchanged, tools, messages, label, ...end }: CallNote): void {
    const call = openCalls.get(prompt)!;
    if (messages && call.hasEnded) {
      const at = this.session.environment.now();
      Object.assign(call, { at, step: call.step + 1, stored: undefined, hasEnded: false });
    }
    call.unchanged ??= unchanged;
    call.messages = messages ?? call.messages;
    call.sentTools = tools ?? call.sentTools;
    this.label = label ?? this.label;
    if ((end.outcome ?? end.usage ?? end.error) !== undefined) this.end(prompt, call, end);
  }

  store(prompt: Prompt, call: OpenCall): void {
    try {
      const value = this.encode(prompt, call);
      call.stored = { key: this.encoder.nextKey(this.session.writer.active.head.seq), value };
      this.uncounted.calls.push(value);
      this.queue(call.stored);
    } catch (error) {
      this.forgetUnwritten();
      this.session.fail("recordCalls", error);
    }
  }

  /** Resolves once all that was noted is written. It never rejects. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return (this.writing = this.writing
      .then(() => this.write())
      .catch((error: unknown) => {
        this.forgetUnwritten();
        this.session.fail("recordCalls", error);
      }));
  }

  close(isHostDisposed: () => boolean): Promise<void> {
    this.isHostDisposed = isHostDisposed;
    return this.flush();
  }

  private end(prompt: Prompt, call: OpenCall, { usage, outcome, error, stopReason }: CallNote): void {
    if (call.hasEnded) return;
    if (!call.stored) this.store(prompt, call);
    call.hasEnded = true;
    if (!call.stored) return;
    const { value } = call.stored;
    value.outcome = outcome ?? outcomeOf(error);
    value.ms = this.session.environment.now() - call.at;
    value.usage = billedTokensOf(usage);
    if (error !== undefined) value.error = errorText(error);
    if (typeof stopReason === "string") value.stopReason = stopReason;
    this.uncounted.ended.push(value);
    this.queue(call.stored);
    const {
      head,
      firstKeptSeq,
      system,
      tools,
      keep,
      add,
      sizes,
      guard,
      breakdown,
      fallbacks,
      degraded,
      ...facts
    } = value;
    this.session.emit({ type: "call", call: facts satisfies CallFacts });
  }

  private encode({ systemPrompt, messages, engine, report }: Prompt, call: OpenCall): StoredCall {
    const { encoder } = this;
    const { at, step, model, head, checkpoint, history, unchanged } = call;
    const sent = unchanged ? history.map((view) => sourceOf(view)!.message) : (call.messages ?? messages);
    const log: LogView = {
      checkpoint,
      find(id) {
        const { seq, rewriteSeq, differs, original, message } =
          sourceOf(history.findLast((view) => view.id === id)) ?? {};
        return seq === undefined || rewriteSeq !== undefined || differs || original
          ? undefined
          : { seq, message: message! };
      },
    };
    const { keep, add } = encoder.difference(sent, log);
    const tools = this.toolsOf(call);
    const { counter } = this.session.environment.parts;
    const tokensBeside = (these: readonly Message[], others: readonly Message[]): number =>
      sum(
        these.filter((message, index) => message !== others[index]),
        (message) => counter.countMessage(message),
      );
    const addedTokens = call.messages ? tokensBeside(sent, messages) - tokensBeside(messages, sent) : 0;
    const breakdown = {
      ...report.breakdown,
      tools: tools.tokens,
      messages: report.breakdown.messages + addedTokens,
    };
    const { budget, repairs, clips, dropped, compactions, fallbacks, degraded } = report;
    const isGuarded = !unchanged && repairs.length + clips.length + dropped.messages > 0;
    const news = Object.entries({ compactions, fallbacks, degraded }).filter(
      ([, list]) => step === 0 && list.length > 0,
    );
    return {
      at,
      step,
      model,
      engine,
      budget,
      tokens: sum(Object.values(breakdown), (tokens) => tokens),
      outcome: "answered",
      head,
      firstKeptSeq: checkpoint?.firstKeptSeq,
      system: encoder.systemPrompt(systemPrompt),
      tools: tools.id,
      keep,
      add,
      sizes: sent.slice(keep).map((message) => counter.countMessage(message)),
      guard: isGuarded ? encoder.blob({ repairs, clips, dropped }) : undefined,
      breakdown,
      ...Object.fromEntries(news),
    };
  }

  private toolsOf({ preamble, history, tools, sentTools }: OpenCall): { id: BlobId; tokens: number } {
    const sent = sentTools ?? tools ?? [];
    const [text, names] = [preamble.toolsText, sent.map(({ name }) => name).join()];
    if (this.tools?.text !== text || this.tools.names !== names) {
      const { counter } = this.session.environment.parts;
      const tokensOf = (list: readonly ToolDefinition[] | undefined): number =>
        measurePreamble(undefined, list, counter, () => history).toolTokens;
      // A difference, since the count of the deferred tools changes as the model finds them.
      const tokens = sentTools ? tokensOf(sentTools) - preamble.toolTokens : 0;
      this.tools = { text, names, id: this.encoder.blob(structuredClone(sent)), tokens };
    }
    return { id: this.tools.id, tokens: preamble.toolTokens + this.tools.tokens };
  }

  private queue({ key, value }: NonNullable<OpenCall["stored"]>): void {
    if (this.isHostDisposed?.()) return;
    this.unwritten.set(key, value);
    if (this.isHostDisposed) void this.flush();
    else this.timer ??= setTimeout(() => void this.flush(), WRITE_DELAY_MS);
  }

  private async write(): Promise<void> {
    const { writer } = this.session;
    if (writer.active.head.seq === 0 && this.unwritten.size > MAX_WAITING_CALLS) this.forgetUnwritten();
    if (writer.active.head.seq === 0 || this.unwritten.size === 0) return;
    await writer.holdBriefly(async () => {
      const before = (await writer.log.state.get(KEYS.summary)) as CallSummary | undefined;
      if (this.unwritten.size === 0) return;
      const calls = [...this.unwritten].map(([key, value]) => ({ key, value: { ...value } }));
      const changes = [...this.encoder.unwritten.splice(0), ...calls];
      this.unwritten.clear();
      const summary = await this.summaryAfter(before, calls.at(-1)!.value);
      await writer.writeState([...changes, { key: KEYS.summary, value: summary }]);
    });
  }

  private async summaryAfter(before: CallSummary | undefined, last: StoredCall): Promise<CallSummary> {
    const { calls, ended } = this.uncounted;
    this.uncounted = { calls: [], ended: [] };
    let dollars = before?.dollars;
    for (const { model, usage } of ended) {
      if (!model || !usage) continue;
      if (this.priced?.model !== model) this.priced = { model, prices: (await lookUpModel(model))?.prices };
      if (this.priced.prices) dollars = (dollars ?? 0) + costOf(usage, this.priced.prices);
    }
    const applied = calls.flatMap(({ compactions = [] }) =>
      compactions.filter(({ status }) => status === "applied"),
    );
    return {
      firstAt: before?.firstAt ?? (calls[0] ?? last).at,
      lastAt: Math.max(before?.lastAt ?? 0, last.at),
      calls: (before?.calls ?? 0) + calls.length,
      compactions: (before?.compactions ?? 0) + applied.length,
      model: last.model,
      dollars,
      label: this.label ?? before?.label,
    };
  }

  /** A new writer begins with a whole prompt, and refers to nothing that may not have been stored. */
  private forgetUnwritten(): void {
    this.unwritten.clear();
    this.uncounted = { calls: [], ended: [] };
    this.encoder = new CallEncoder();
    this.tools = undefined;
  }
}
