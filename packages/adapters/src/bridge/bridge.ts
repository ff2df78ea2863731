import { createHash } from "node:crypto";
import {
  type AssembleOptions,
  type CallNote,
  ContextError,
  type Prompt,
  readUsage,
  type ReplyFacts,
  type Session,
} from "@ctxengine/core";
import {
  bindsThinking,
  type Conversation,
  shallowEnough,
  takesAsItIs,
  type Target,
} from "@ctxengine/formats";
import { blocksOf, type Message } from "@ctxengine/plugin-sdk";
import { endsTurn, withRules } from "@ctxengine/plugin-sdk/internal";
import { type LockedSession, type HistorySync } from "./history-sync.js";
import { ListReader, type ListShape } from "./list-reader.js";
import { stopReasonOf } from "./llm.js";
import { listCacheOf, sessionCacheOf } from "./session-cache.js";
import { NewInput } from "./new-input.js";
import { BufferedStream, ifReadable, type Progress, type StreamReader } from "./stream.js";
import { isStoreFault } from "./store-fault.js";
import { withoutNeedlessRepairs } from "./needless-repairs.js";
import { WholeHistory } from "./whole-history.js";

const HASHED_PROMPT_CHARACTERS = 2_000;

/** A reply that the caller will send again is passed on after this long, stored or not. */
const STORE_TIMEOUT_MS = 10_000;

export interface InputOptions {
  /**
   * What you hand the framework with each turn. `history`, the default, is the whole conversation, and
   * one that differs from the stored one starts a branch. `new` is only what follows the stored one.
   */
  input?: "history" | "new";
}

/** One call of a model, as a framework made it. */
export interface ModelCall extends InputOptions {
  shape: ListShape;
  items: readonly unknown[];
  /** Nobody changes the items, and none is nested too deeply, so they need not be copied. */
  isImmutable?: boolean;
  /** For a framework that keeps its system text apart from the list. */
  system?: Omit<Conversation, "messages">;
  tools: NonNullable<AssembleOptions["tools"]>;
  model?: string;
  /** The account whose learned limits apply, from `accountOf`. */
  account?: string;
  target: Target;
  maxOutputTokens?: number | null;
  keepFree?: number;
  client?: AssembleOptions["client"];
  signal?: AbortSignal;
  /** The framework stores a reply that ends the turn, once its own checks have passed. */
  leavesLastReply?: boolean;
  /** The framework has no way to pass on a lower output cap. */
  fixedOutputCap?: boolean;
  /** The list is converted back even if it fits, as when the adapter adds cache breakpoints. */
  rewrites?: boolean;
  /** A list that fits goes as it came, even where the host would repair it. */
  trustsList?: boolean;
  /** Takes the provider's usage, and gives the one that the host compares with its own count. */
  onUsage?(usage: unknown): unknown;
}

/** What to send in the place of the framework's list. */
export interface Outgoing extends Conversation {
  /** The framework's own list and system text can go as they are. */
  isUnchanged: boolean;
  /** Takes `messages` in the framework's format, and replaces each unchanged one by the caller's own object. */
  ownItems<Written>(this: void, written: readonly Written[]): Written[];
  /** Adds to the record of this call, where the host keeps one. */
  addToCallRecord(this: void, note: CallNote): void;
  /** How many more tokens the budget would take. */
  room: number;
  tokens: number;
  /** Set once the provider has refused a higher cap. */
  maxOutputTokens?: number;
}

/** What a model answered: the reply as items of the framework's list, and the provider's usage object. */
export type ModelResponse = Pick<Progress, "reply" | "usage" | "stopReason">;

interface Answered<Value> extends ReplyFacts {
  value: Value;
  prompt: Prompt;
  usage?: unknown;
}

/** Numbers are left out, so that a clock in the system prompt does not change the hash. */
function setupHashOf(systemPrompt = "", tools: ModelCall["tools"]): string {
  const hash = createHash("sha256").update(
    systemPrompt.slice(0, HASHED_PROMPT_CHARACTERS).replace(/\d+/g, ""),
  );
  return hash.update(String(tools.length > 0)).digest("base64url");
}

/** One call of a model, between a framework and a session. */
export class Bridge {
  private list!: ListReader;
  private history!: HistorySync;
  private system!: Omit<Conversation, "messages">;

  constructor(
    private session: Session,
    private readonly call: ModelCall,
  ) {
    this.readList();
  }

  private readList(): void {
    const { session, call } = this;
    const list = (this.list = new ListReader(
      call.shape,
      call.items,
      listCacheOf(session).get(session.id),
      call.isImmutable,
    ));
    this.system = { ...list.system, ...call.system };
    this.history =
      call.input === "new"
        ? new NewInput(list.messages, sessionCacheOf(session).unanswered)
        : new WholeHistory(list, setupHashOf(this.system.systemPrompt, call.tools));
  }

  async generate<Reply>(
    send: (outgoing: Outgoing) => PromiseLike<Reply>,
    outcomeOf: (reply: Reply) => ModelResponse,
  ): Promise<Reply> {
    const { value, prompt } = await this.callWithStandby(async (outgoing) => {
      const reply = await send(outgoing);
      const outcome = ifReadable(() => outcomeOf(reply)) ?? {};
      const messages = this.replyOf(outcome);
      outgoing.addToCallRecord({ outcome: "answered", usage: outcome.usage, stopReason: outcome.stopReason });
      return { value: { reply, messages }, ...this.factsOf(outcome, messages) };
    });
    await this.storeReply(value.messages, prompt);
    return value.reply;
  }

  /** Resolves at the stream's first output. Until then an overflow can be retried without the caller noticing. */
  async stream<Event>(
    send: (outgoing: Outgoing) => PromiseLike<AsyncIterable<Event>> | AsyncIterable<Event>,
    reader: StreamReader<Event>,
  ): Promise<AsyncIterable<Event>> {
    let failed: { error: unknown; events: AsyncIterable<Event> } | undefined;
    try {
      const { value: opened, prompt } = await this.callWithStandby(async (outgoing) => {
        const value = await new BufferedStream(await send(outgoing), reader).open();
        const { failure, started, stopReason } = value.progress;
        // An error that came in one chunk with output is no refusal.
        if (started) return { value };
        if (!failure) return { value, stopReason, content: this.replyOf(value.progress).flatMap(blocksOf) };
        failed = { error: failure, events: await value.drain() };
        throw failure;
      });
      const { progress } = opened;
      let messages: Message[] = [];
      return opened.relay({
        onReply: () => this.storeReply((messages = this.replyOf(progress)), prompt),
        onEnd: async (wasAnswered) => {
          const { usage, stopReason, failure: error } = progress;
          const outcome = wasAnswered ? "answered" : "interrupted";
          this.session.noteCall(prompt, { outcome, usage, stopReason, error });
          const facts = this.factsOf(progress, messages);
          this.session.reportUsage(prompt, facts.usage, facts);
          if (!wasAnswered) await this.endWithoutReply();
        },
      });
    } catch (error) {
      // An error that came as an event, and that the host cannot recover from, reaches the caller as one.
      if (failed && failed.error === error) return failed.events;
      throw error;
    }
  }

  /** Locks the session, stores this call's list as its current branch, and runs `work`. */
  withRequestSynced<Result>(
    work: (locked: LockedSession) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    const { session, history } = this;
    return session.exclusive(
      async (tree) => {
        await history.storeRequest({ session, tree });
        return work({ session, tree });
      },
      { signal },
    );
  }

  /** The list holds all that a prompt needs, so a store that fails does not keep it from being fitted. */
  private async callWithStandby<Value>(
    send: (outgoing: Outgoing) => Promise<Omit<Answered<Value>, "prompt">>,
  ): Promise<Answered<Value>> {
    let wasSent = false;
    try {
      return await this.callSession((outgoing) => ((wasSent = true), send(outgoing)));
    } catch (error) {
      const storeFailed = isStoreFault(error) && (!wasSent || ContextError.is(error));
      if (!storeFailed || this.call.input === "new" || this.call.signal?.aborted) throw error;
      this.session = this.session.standby(error);
      this.readList();
      return this.callSession(send);
    }
  }

  private async callSession<Value>(
    send: (outgoing: Outgoing) => Promise<Omit<Answered<Value>, "prompt">>,
  ): Promise<Answered<Value>> {
    const { tools, model, account, signal, maxOutputTokens, fixedOutputCap } = this.call;
    let outgoing!: Outgoing;
    const aroundStep = <Step>(step: () => Promise<Step>): Promise<Step> =>
      this.withRequestSynced(
        async (locked) => {
          // An assembly returns a prompt, and an undo returns nothing.
          const prompt = await step();
          if (prompt) outgoing = this.outgoingOf(locked, prompt as unknown as Prompt);
          return prompt;
        },
        // A compaction that was made for a refusal must be undone after an abort too.
        signal?.aborted && outgoing ? undefined : signal,
      );
    try {
      return await this.session.call(async (prompt) => ({ ...(await send(outgoing)), prompt }), {
        systemPrompt: this.system.systemPrompt,
        tools,
        model,
        account,
        signal,
        maxOutputTokens: maxOutputTokens ?? undefined,
        lowerOutputCap: !fixedOutputCap,
        bindsThinking: bindsThinking(model),
        keepFree: this.call.keepFree,
        client: this.call.client,
        aroundStep,
      });
    } catch (error) {
      const ended = this.endWithoutReply();
      if (!signal?.aborted) await ended;
      throw error;
    }
  }

  private outgoingOf(locked: LockedSession, prompt: Prompt): Outgoing {
    const { history, call } = this;
    const { systemPrompt, messages, maxOutputTokens, whole = false, report } = prompt;
    const isUnchanged =
      whole &&
      !call.rewrites &&
      !report.repairs.some(({ kind }) => kind === "refused-media") &&
      (call.trustsList || takesAsItIs(call.target, messages, report.repairs)) &&
      history.isAsListed(locked);
    const addToCallRecord = (noted: CallNote): void => this.session.noteCall(prompt, noted);
    addToCallRecord({ unchanged: isUnchanged });
    return {
      addToCallRecord,
      nativeSystem: this.system.nativeSystem,
      systemPrompt,
      messages: history.arrange(locked, withoutNeedlessRepairs(prompt, call.target, locked.tree)),
      ownItems: (written) => this.list.ownItems(written),
      maxOutputTokens,
      isUnchanged,
      tokens: prompt.tokens,
      room: report.budget - prompt.tokens,
    };
  }

  private factsOf(
    { usage, stopReason }: ModelResponse,
    reply: readonly Message[],
  ): ReplyFacts & { usage: unknown } {
    return { usage: this.call.onUsage?.(usage) ?? usage, stopReason, content: reply.flatMap(blocksOf) };
  }

  private replyOf({ reply = [], usage, stopReason }: ModelResponse): Message[] {
    const messages =
      ifReadable(() => this.call.shape.read(reply.map((item) => shallowEnough(item))).messages) ?? [];
    // A page that shows the stored conversation must be able to tell that a reply was cut off.
    const ending = stopReasonOf(stopReason) === "length" && { stopReason: "length" as const };
    return messages
      .filter(hasContent)
      .map((message) => ({ ...withReasoningTokens(message, usage), ...ending }));
  }

  private async storeReply(reply: readonly Message[], prompt: Prompt): Promise<void> {
    const { session, call } = this;
    if (reply.length === 0 || (call.leavesLastReply && endsTurn(reply.at(-1)))) return this.endWithoutReply();
    // With `input: "new"` the store has the only copy. Otherwise the reply comes again with the next request.
    const isOnlyCopy = call.input === "new";
    const signal = isOnlyCopy ? undefined : AbortSignal.timeout(STORE_TIMEOUT_MS);
    await session
      .exclusive((tree) => this.history.storeReply({ session, tree }, reply, prompt), { signal })
      .catch((error: unknown) => {
        if (ContextError.is(error, "SESSION_DELETED")) return;
        if (isOnlyCopy) throw error;
        if (!session.rewritesMessages)
          session.reportBypass(`A reply was passed on but not stored: ${String(error)}`);
      });
  }

  /** Ignores its own failure, so that the caller gets the model call's error. */
  private async endWithoutReply(): Promise<void> {
    await this.history.endWithoutReply(this.session).catch(() => {});
  }
}

/** Reasoning that is sent back as an id or a summary is billed in full, and only the usage gives its tokens. */
function withReasoningTokens(reply: Message, usage: unknown): Message {
  const tokens = readUsage(usage).reasoning;
  const blocks = blocksOf(reply);
  const count = blocks.filter(({ type }) => type === "thinking").length;
  if (tokens === 0 || count === 0) return reply;
  const content = blocks.map((block) =>
    block.type === "thinking" ? withRules(block, { tokens: Math.ceil(tokens / count) }) : block,
  );
  return { ...reply, content } as Message;
}

/** Frameworks leave out a reply that is empty, or only reasoning. */
function hasContent(message: Message): boolean {
  return blocksOf(message).some((block) => (block.type === "text" ? block.text : block.type !== "thinking"));
}

/** The lower of the caller's cap and the one that the provider will take. */
export function outputCap(asked: number | null | undefined, outgoing: Outgoing): number | undefined {
  if (outgoing.maxOutputTokens === undefined) return asked ?? undefined;
  return Math.min(asked ?? Infinity, outgoing.maxOutputTokens);
}
