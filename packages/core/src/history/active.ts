import type { AgentMessage, Message } from "@ctxengine/plugin-sdk";
import { deepFreeze } from "@ctxengine/plugin-sdk/internal";
import { sizeOf } from "../frozen.js";
import type { BranchEntry, CompactionEntry, LogEntry, MessageEntry, SeqRange } from "../store/entries.js";
import { firstWhere } from "../store/key-index.js";
import { type Rewriter, rewritten, type Source, sourceOf, viewOf } from "./view.js";

interface Item extends Source {
  seq: number;
  id: string;
  timestamp: number;
  view: AgentMessage;
  /** About the bytes of `message`. */
  size: number;
  /** The caller's own object that `message` was last compared with. */
  listed?: Message;
  /** The turns as they stood before it, for a rewind. */
  turnFirstSeq: number | undefined;
  lastTurnSeq: number;
}

export function isInRanges(ranges: readonly SeqRange[], seq: number): boolean {
  return ranges.some(([from, to]) => from <= seq && seq <= to);
}

function summaryOf({ summary = "", details, ...entry }: CompactionEntry): Source | undefined {
  if (!summary.trim() && details === undefined) return undefined;
  const { tokensBefore, tokensAfter, firstKeptEntryId } = entry;
  const message = {
    role: "compactionSummary" as const,
    summary,
    tokensBefore,
    tokensAfter,
    firstKeptEntryId,
  };
  return { message: deepFreeze(details === undefined ? message : { ...message, details }) };
}

/** The part of a session that prompts are made from: the fold of its log from the last compaction on. */
export class ActiveHistory {
  items: Item[] = [];
  /** The last compaction. */
  checkpoint: CompactionEntry | undefined;
  pins = new Map<string, number[]>();
  abandoned: readonly SeqRange[] = [];
  head: { seq: number; id: string | null } = { seq: 0, id: null };
  /** Where the open turn began. */
  turnFirstSeq: number | undefined;
  /** No turn ends after this `seq`. */
  lastTurnSeq = 0;
  /** About the bytes of the messages and the last compaction. */
  size = 0;
  private hasRewrites = false;
  /** The last entry that changed earlier messages: a compaction, its undoing, a rewrite or a drop. */
  private lastEditSeq = 0;
  private checkpointSize = 0;
  private lastDropSeq = 0;
  private byId = new Map<string, Item>();
  private summary: AgentMessage | undefined;

  constructor(private readonly rewriter?: Rewriter) {}

  /** A new array each time, which the receiver may change. */
  messages(): AgentMessage[] {
    const views = this.summary ? [this.summary] : [];
    for (const item of this.items) views.push(item.view);
    return views;
  }

  find(id: string): Item | undefined {
    return this.byId.get(id);
  }

  /** Of a message that an engine was handed, or of its copy of an active one. */
  seqOf(message: Message): number | undefined {
    return sourceOf(message)?.seq ?? (message.id === undefined ? undefined : this.find(message.id)?.seq);
  }

  /** The index of the first item at or after this `seq`. */
  indexFrom(seq: number): number {
    return firstWhere(this.items, (item) => item.seq >= seq);
  }

  /** How many of `messages()` lie before this `seq`. */
  countBefore(seq: number): number {
    return this.indexFrom(seq) + (this.summary ? 1 : 0);
  }

  /** Differs once a compaction, a branch or an undo has changed what lies before the tail. */
  get epoch(): string {
    return `${this.checkpoint?.seq}/${Math.max(this.lastDropSeq, this.abandoned.at(-1)?.[1] ?? 0)}`;
  }

  /** Whether the branch stands as it did after this message. */
  endsWith(id: string | null): boolean {
    const last = this.items.at(-1);
    return (last?.id ?? null) === id && this.lastDropSeq <= (last?.seq ?? 0);
  }

  /** Whether the history as of this `seq` is today's less its newer messages, so that a rewind need not read it. */
  onlyGrewSince(seq: number): boolean {
    return this.lastEditSeq <= seq && !this.isAbandoned(seq);
  }

  /** Whether the messages are the whole conversation as it was appended. */
  get isUnedited(): boolean {
    return !this.checkpoint && !this.hasRewrites;
  }

  isAbandoned(seq: number): boolean {
    return isInRanges(this.abandoned, seq);
  }

  apply(entry: LogEntry): void {
    if (entry.type === "compaction" || entry.type === "undo" || entry.type === "rewrite")
      this.lastEditSeq = entry.seq;
    switch (entry.type) {
      case "message":
        if (entry.message.pinned) this.pins.set(entry.id, [entry.seq]);
        this.items.push(this.addItem(entry));
        this.turnFirstSeq ??= entry.seq;
        break;
      case "turn":
        this.turnFirstSeq = undefined;
        this.lastTurnSeq = entry.seq;
        break;
      case "compaction":
        this.cut(entry);
        break;
      case "pin":
        if (entry.pinned) this.pins.set(entry.targetId, entry.seqs);
        else this.pins.delete(entry.targetId);
        this.refresh(entry.targetId);
        break;
      case "rewrite":
        this.hasRewrites = true;
        for (const { entryId, message } of entry.replacements) {
          this.refresh(entryId, { message: deepFreeze(message), rewriteSeq: entry.seq });
        }
        break;
      case "branch":
        this.branch(entry);
        break;
    }
    this.head = { seq: entry.seq, id: entry.id };
  }

  /** The `seq`s of pinned messages that lie before the last compaction and were not carried over it. */
  missingPins(): number[] {
    if (this.pins.size === 0) return [];
    const present = new Set(this.items.map((item) => item.seq));
    return [...new Set([...this.pins.values()].flat())].filter((seq) => !present.has(seq));
  }

  restore(entries: readonly MessageEntry[]): void {
    this.items = [...entries.map((entry) => this.addItem(entry)), ...this.items].sort(
      (a, b) => a.seq - b.seq,
    );
  }

  private view(stored: Source, timestamp: number, pinned?: boolean): AgentMessage {
    const source = rewritten(stored, timestamp, this.rewriter);
    this.hasRewrites ||= source !== stored;
    return viewOf(source, timestamp, pinned);
  }

  private addItem({ id, seq, timestamp, message, promptHash }: MessageEntry): Item {
    const { turnFirstSeq, lastTurnSeq } = this;
    const item = {
      id,
      seq,
      timestamp,
      promptHash,
      turnFirstSeq,
      lastTurnSeq,
      size: sizeOf(message),
      message: deepFreeze(message),
    } as Omit<Item, "view"> as Item;
    item.view = this.view(item, timestamp, this.pins.has(id));
    this.byId.set(id, item);
    this.size += item.size;
    return item;
  }

  /** Replaces the item, so that views already handed out keep their source. */
  refresh(id: string, change?: Partial<Source>): void {
    const old = this.byId.get(id);
    if (!old) return;
    const item = { ...old, ...change };
    item.size = sizeOf(item.message);
    this.size += item.size - old.size;
    item.view = this.view(item, item.timestamp, this.pins.has(id));
    this.items[this.items.lastIndexOf(old)] = item;
    this.byId.set(id, item);
  }

  private replacePins(pins: CompactionEntry["pins"]): void {
    const before = this.pins;
    this.pins = new Map(pins);
    for (const id of new Set([...before.keys(), ...this.pins.keys()])) {
      if (before.has(id) !== this.pins.has(id)) this.refresh(id);
    }
  }

  private branch(entry: BranchEntry): void {
    const firstLeft = this.items[this.indexFrom(entry.toSeq + 1)];
    if (firstLeft) ({ turnFirstSeq: this.turnFirstSeq, lastTurnSeq: this.lastTurnSeq } = firstLeft);
    if (entry.drops) this.lastEditSeq = this.lastDropSeq = entry.seq;
    this.abandoned = deepFreeze(entry.abandoned);
    this.keep(({ seq }) => seq <= entry.toSeq && !(entry.drops && this.isAbandoned(seq)));
    this.replacePins(entry.pins);
  }

  private keep(stays: (item: Item) => boolean): void {
    this.items = this.items.filter((item) => {
      if (stays(item)) return true;
      this.byId.delete(item.id);
      this.size -= item.size;
      return false;
    });
  }

  private cut(entry: CompactionEntry): void {
    const carried = new Set(entry.carriedSeqs);
    this.keep(({ seq }) => seq >= entry.firstKeptSeq || carried.has(seq));
    const size = sizeOf(entry);
    this.size += size - this.checkpointSize;
    [this.checkpoint, this.checkpointSize] = [entry, size];
    const summary = summaryOf(entry);
    this.summary = summary && this.view(summary, entry.timestamp);
    this.turnFirstSeq = entry.turnFirstSeq;
    this.abandoned = deepFreeze(entry.abandoned);
    this.replacePins(entry.pins);
  }
}
