import type { ContextHost, Prompt, Session } from "@ctxengine/core";
import { ContextError } from "@ctxengine/core";
import type { Conversation } from "@ctxengine/formats";
import { blocksOf, type Message, toolCallsOf, type ToolDefinition } from "@ctxengine/plugin-sdk";
import { Ledger } from "./ledger.js";
import { ListReader, type ListShape } from "./list-reader.js";
import { inCurrentSpelling } from "./spelling.js";
import { openStream, type Progress, type StreamReader } from "./stream.js";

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
  /** For a framework that keeps its system text apart from the list. */
  system?: Omit<Conversation, "messages">;
  tools: readonly ToolDefinition[];
  model?: string;
  signal?: AbortSignal;
}

/** What to send in the place of the framework's list. */
export interface Outgoing extends Conversation {
  /** Set once the provider has refused a higher cap. */
  maxOutputTokens?: number;
}

/** What a model answered: the reply as items of the framework's list, and the provider's usage object. */
export type Outcome = Pick<Progress, "reply" | "usage">;

interface Answered<Value> {
  value: Value;
  prompt: Prompt;
  /** The last message of the list that was answered. */
  lastId: string | null;
}

const bridges = new WeakMap<Session, Bridge>();

/** Stands between a framework and its model, for one session. */
export class Bridge {
  private readonly ledger: Ledger;
  private readonly lists = new ListReader();
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(private readonly session: Session) {
    this.ledger = new Ledger(session);
  }

  static of(session: Session): Bridge {
    if (!bridges.has(session)) bridges.set(session, new Bridge(session));
    return bridges.get(session)!;
  }

  /** Runs one piece of work at a time, so that no call is assembled from another call's list. */
  withLedger<Result>(work: (ledger: Ledger) => Promise<Result>): Promise<Result> {
    const result = this.queue.then(async () => {
      await this.ledger.catchUp();
      return work(this.ledger);
    });
    this.queue = result.catch(() => undefined);
    return result;
  }

  generate<Reply>(
    call: ModelCall,
    send: (outgoing: Outgoing) => PromiseLike<Reply>,
    outcomeOf: (reply: Reply) => Outcome,
  ): Promise<Reply> {
    return this.withLedger(async () => {
      const { value, prompt, lastId } = await this.ask(call, send);
      const { reply = [], usage } = outcomeOf(value);
      if (usage) this.session.reportUsage(prompt, usage);
      await this.recordReply(call.shape, reply, lastId);
      return value;
    });
  }

  /** Resolves at the stream's first output. Until then an overflow can be put right unseen. */
  async stream<Event>(
    call: ModelCall,
    send: (outgoing: Outgoing) => PromiseLike<AsyncIterable<Event>> | AsyncIterable<Event>,
    reader: StreamReader<Event>,
  ): Promise<AsyncIterable<Event>> {
    let failed: { error: unknown; events: AsyncIterable<Event> } | undefined;
    try {
      const { value, prompt, lastId } = await this.withLedger(() =>
        this.ask(call, async (outgoing) => {
          const opened = await openStream(await send(outgoing), reader);
          if (!opened.progress.failure) return opened;
          failed = { error: opened.progress.failure, events: await opened.drain() };
          throw failed.error;
        }),
      );
      return value.relay({
        onReply: (reply) => this.withLedger(() => this.recordReply(call.shape, reply, lastId)),
        onUsage: (usage) => this.session.reportUsage(prompt, usage),
      });
    } catch (error) {
      // An error that came as an event, and that the host cannot put right, reaches the caller as one.
      if (failed && failed.error === error) return failed.events;
      throw error;
    }
  }

  private async ask<Value>(
    call: ModelCall,
    send: (outgoing: Outgoing) => PromiseLike<Value>,
  ): Promise<Answered<Value>> {
    const { tools, model, signal } = call;
    signal?.throwIfAborted();
    const { messages, ...system } = { ...this.lists.read(call.shape, call.items), ...call.system };
    const start = call.input === "new" ? this.ledger.placeOfContinuation(messages) : 0;
    const lastId = await this.ledger.write(messages, start, "leave");
    return this.session.call(
      async (prompt) => {
        const value = await send({
          nativeSystem: system.nativeSystem,
          systemPrompt: prompt.systemPrompt,
          messages: prompt.messages.map((message) => inCurrentSpelling(message, this.ledger.get(message.id))),
          maxOutputTokens: prompt.maxOutputTokens,
        });
        return { value, prompt, lastId };
      },
      { systemPrompt: system.systemPrompt, tools, model, signal, lowerOutputCap: true },
    );
  }

  private async recordReply(
    shape: ListShape,
    items: readonly unknown[],
    lastId: string | null,
  ): Promise<void> {
    const messages = shape.read(items).messages.filter(saysSomething);
    const start = this.ledger.placeAfter(lastId);
    if (messages.length === 0 || start === undefined) return;
    const id = await this.ledger.write(messages, start, "keep");
    if (this.ledger.isLast(id) && toolCallsOf(messages.at(-1)!).length === 0) await this.session.endTurn();
  }
}

/** Frameworks leave out a reply that is empty, or only reasoning. */
function saysSomething(message: Message): boolean {
  return blocksOf(message).some((block) => (block.type === "text" ? block.text : block.type !== "thinking"));
}

/** The lower of the caller's cap and the one that the provider will take. */
export function outputCap(asked: number | null | undefined, outgoing: Outgoing): number | undefined {
  if (outgoing.maxOutputTokens === undefined) return asked ?? undefined;
  return Math.min(asked ?? Infinity, outgoing.maxOutputTokens);
}

/** The session itself, or the one that the call names. `where` says how a call names one. */
export async function sessionOf(
  source: Session | ContextHost,
  named: { id: unknown; scope: unknown },
  where: string,
): Promise<Session> {
  if (!("session" in source)) return source;
  const { id, scope } = named;
  if ((typeof id !== "string" || !id) && typeof id !== "number") {
    throw new ContextError("SESSION_NOT_FOUND", `The call names no session: set ${where}.`);
  }
  return source.session(String(id), typeof scope === "string" ? { scope } : undefined);
}
