import { endsTurn, isFailedReply, isUserRequest } from "../helpers/turns.js";
import { deepFreeze } from "../helpers/values.js";
import type { CompactionSummaryMessage, Message } from "../contract/messages.js";
import type { LoggedMessage, StorageChange } from "../contract/services.js";
import { toAgentMessage } from "../helpers/normalize.js";

export interface MessagesChange {
  type: "messages";
  /** The change holds only if the log still ends here. */
  head: number;
  at: number;
  /** Leaves the branch behind from this `seq` on, before the messages are added. */
  abandonFrom?: number;
  messages: Message[];
  /** The host delivered these messages, and did not only show them as history. */
  received?: boolean;
  /** Ends the turn under the host's key. */
  advancementKey?: string;
}

export interface CompactionChange {
  type: "compaction";
  at: number;
  firstKeptSeq: number;
  summary?: string;
  details?: unknown;
  tokensBefore: number;
  tokensAfter?: number;
}

export type LogChange =
  | MessagesChange
  | CompactionChange
  | { type: "delivered"; seq: number }
  | { type: "storage"; changes: StorageChange[]; unlessExists?: string };

/** The engine's `rewrite`. It gives back the same object for a message that it leaves alone. */
export type Rewriter = (message: Message, timestamp: number) => Message;

/** One message, as the host gave it, as it is sent, and as an engine sees it. */
export interface MessageForms {
  /** As the host gave it. */
  readonly source: Message;
  /** What the host is to send in the place of `source`, if `rewrite` changed it. */
  readonly rewritten?: Message;
  /** As an engine gets it. */
  readonly message: LoggedMessage["message"];
}

export interface Entry extends MessageForms {
  readonly seq: number;
  turn: "committed" | "failed" | "open";
  /** On the last entry of a turn that has ended. */
  advancementKey?: string;
}

export interface Compaction {
  firstKeptSeq: number;
  message: CompactionSummaryMessage | undefined;
}

export function copyOf<Value extends Message>(message: Value): Value {
  return JSON.parse(JSON.stringify(message)) as Value;
}

const seqs = new WeakMap<Message, number>();

/** The `seq` of a message that a log handed out. An engine's copy of it has none. */
export function seqOfLogged(message: Message): number | undefined {
  return seqs.get(message);
}

/** What a session's changes add up to. Every process that applies them in order gets the same. */
export class LogState {
  /** Every entry, at its `seq` less one. */
  readonly entries: Entry[] = [];
  readonly branch: Entry[] = [];
  readonly abandoned: [number, number][] = [];
  readonly seqById = new Map<string, number>();
  readonly advancementKeys = new Set<string>();
  readonly storage = new Map<string, unknown>();
  /** The last `seq` that the host has delivered to the standalone host. */
  received = 0;
  /** The last `seq` that the standalone host has delivered to the engine. */
  delivered = 0;
  #compactions: Compaction[] = [];

  constructor(private readonly rewriter?: Rewriter) {}

  /** It may freeze `source`, so the caller must own it. */
  formsOf(source: Message, id: string, at: number, seq?: number): MessageForms {
    const shown = this.rewriter?.(deepFreeze(source), at) ?? source;
    const message = deepFreeze({ ...toAgentMessage(shown, at), id });
    if (seq !== undefined) seqs.set(message, seq);
    return shown === source ? { source, message } : { source, message, rewritten: shown };
  }

  get compaction(): Compaction | undefined {
    return this.#compactions.at(-1);
  }

  branchAfter(seq: number): Entry[] {
    return this.branch.slice(this.branch.findLastIndex((entry) => entry.seq <= seq) + 1);
  }

  /** False if the change's condition no longer holds. */
  apply(change: LogChange): boolean {
    switch (change.type) {
      case "messages":
        return this.#addMessages(change);
      case "compaction":
        return this.#addCompaction(change);
      case "delivered":
        this.delivered = Math.max(this.delivered, change.seq);
        return true;
      case "storage":
        if (change.unlessExists !== undefined && this.storage.has(change.unlessExists)) return false;
        for (const { key, value } of change.changes) {
          if (value === undefined) this.storage.delete(key);
          else this.storage.set(key, value);
        }
        return true;
    }
  }

  #addMessages({ head, at, abandonFrom, messages, received, advancementKey }: MessagesChange): boolean {
    if (head !== this.entries.length) return false;
    if (advancementKey !== undefined && this.advancementKeys.has(advancementKey)) return false;
    if (abandonFrom !== undefined) this.#abandon(abandonFrom);

    for (const source of messages) {
      const seq = this.entries.length + 1;
      const forms = this.formsOf(source, source.id ?? `ctxengine-${seq}`, at, seq);
      const { message } = forms;
      if (isUserRequest(message)) this.#endTurn();
      const entry: Entry = { seq, ...forms, turn: "open" };
      this.entries.push(entry);
      this.branch.push(entry);
      this.seqById.set(message.id, seq);
      if (endsTurn(message) && !isFailedReply(message)) this.#endTurn();
    }

    if (received) this.received = this.entries.length;
    if (advancementKey !== undefined) {
      this.advancementKeys.add(advancementKey);
      this.#endTurn();
      const last = this.branch.at(-1);
      if (last && messages.length > 0) last.advancementKey = advancementKey;
    }
    return true;
  }

  #endTurn(): void {
    const turn = this.branch.slice(this.branch.findLastIndex((entry) => entry.turn !== "open") + 1);
    const last = turn.at(-1);
    if (!last) return;
    for (const entry of turn) entry.turn = isFailedReply(last.message) ? "failed" : "committed";
    last.advancementKey = `ctxengine-turn-${last.seq}`;
  }

  #abandon(from: number): void {
    this.branch.length -= this.branchAfter(from - 1).length;
    while ((this.abandoned.at(-1)?.[0] ?? 0) >= from) this.abandoned.pop();
    this.abandoned.push([from, this.entries.length]);
    // A summary of messages that are gone would bring them back.
    this.#compactions = this.#compactions.filter(
      ({ firstKeptSeq }) => this.branch.length > 0 && firstKeptSeq <= from,
    );
  }

  #addCompaction({
    at,
    firstKeptSeq,
    summary = "",
    details,
    tokensBefore,
    tokensAfter,
  }: CompactionChange): boolean {
    if (firstKeptSeq < (this.compaction?.firstKeptSeq ?? 0)) return false;
    if (this.abandoned.some(([from, to]) => from <= firstKeptSeq && firstKeptSeq <= to)) return false;

    const source = {
      role: "compactionSummary" as const,
      summary,
      details,
      tokensBefore,
      tokensAfter,
      firstKeptEntryId: this.entries[firstKeptSeq - 1]?.message.id,
    };
    const id = `ctxengine-summary-${firstKeptSeq}-${this.#compactions.length}`;
    const message = this.formsOf(source, id, at).message as CompactionSummaryMessage;
    const isEmpty = !summary.trim() && details === undefined;
    this.#compactions.push({ firstKeptSeq, message: isEmpty ? undefined : message });
    return true;
  }
}
