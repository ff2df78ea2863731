import type { Prompt, RepairKind } from "@ctxengine/core";
import { blocksOf, type Message, type PromptMessage } from "@ctxengine/plugin-sdk";
import { toPromptMessage } from "@ctxengine/plugin-sdk/internal";
import type { ModelCall } from "../measure/calls.js";
import { isSameForModel } from "../measure/prefix.js";
import { searchableText } from "../measure/references.js";
import { count } from "../output/format.js";
import { isSent, type MessageStatus } from "./data.js";
import type { MessageTable } from "./message-table.js";
import type { QuoteFinder } from "./quotes.js";
import { REMOVALS, REPAIRS } from "./repairs.js";

const RECALLED: MessageStatus = {
  fate: "recalled",
  reason: "Out of the window, but the prompt quotes from it.",
};
const SUMMARIZED: MessageStatus = {
  fate: "compacted",
  reason: "A summary in the prompt names it as a source.",
};
const DID_NOT_FIT: MessageStatus = {
  fate: "dropped",
  reason: "The engine proposed it, and the guard had no room for it.",
};
const UNCHANGED: MessageStatus = { fate: "kept", reason: "Sent word for word." };
const OMITTED: MessageStatus = { fate: "dropped", reason: "The engine left it out." };
const EXCLUDED: MessageStatus = { fate: "dropped", reason: "It is marked as not meant for the model." };
const ABANDONED: MessageStatus = { fate: "dropped", reason: "The conversation was rewound past it." };

/**
 * Follows what becomes of each message over one engine's calls, from the prompts, their reports and the
 * compactions alone. The guard reports all that it does, so any other change is the engine's.
 * Messages are known by their index in the history.
 */
export class StatusTracker {
  private readonly statuses: MessageStatus[] = [];
  /** For each message that a compaction removed: the number of the next call, from 1. */
  private readonly cutBefore = new Map<number, { call: number; wasSent: boolean }>();
  /** The messages that the last prompt contained or quoted, or that its report listed. */
  private readonly mentioned = new Set<number>();
  private abandoned: ModelCall["abandoned"];
  private calls = 0;
  /** The first message that the latest compaction kept. */
  private cut = 0;
  private hasSummary = false;
  private hadDropped = false;

  constructor(
    private readonly table: MessageTable,
    private readonly quotes: QuoteFinder | undefined,
  ) {}

  /**
   * Returns the statuses that this call changed, in the order of the history.
   * `extended` is the length of the previous prompt if this one starts with all of it, and else 0.
   */
  advance(call: ModelCall, extended: number): [number, MessageStatus][] {
    const { prompt, historyLength, firstKeptId, abandoned } = call;
    const { cut: previousCut, hasSummary: hadSummary } = this;
    const switched = abandoned === this.abandoned ? [] : inOnlyOne(this.abandoned, abandoned);
    this.abandoned = abandoned;
    this.calls += 1;
    this.cut = this.table.historyIndexOf(firstKeptId) ?? 0;
    this.hasSummary = prompt.messages.some(({ synthetic }) => synthetic?.kind === "summary");
    const isCompacted = prompt.report.compactions.some(({ status }) => status === "applied");

    // Most prompts only append to the previous one, and then only the new messages need a look.
    const onlyAppends =
      this.cut === previousCut &&
      this.hasSummary === hadSummary &&
      prompt.report.dropped.messages + switched.length === 0;
    const skipped = onlyAppends && !this.hadDropped ? extended : 0;
    this.hadDropped = prompt.report.dropped.messages > 0;
    const mentioned = this.statusesOfMentioned(prompt.messages.slice(skipped), prompt.report, historyLength);
    const stale = new Set(skipped > 0 ? [] : [...this.mentioned, ...switched]);
    if (skipped === 0) this.mentioned.clear();
    for (const index of mentioned.keys()) {
      if (this.mentioned.has(index) && isSent(this.statuses[index]!)) continue;
      stale.add(index);
      this.mentioned.add(index);
    }

    // Any other message keeps its status unless it is new, or the cut, the summary or its branch changed.
    const markStale = (from: number, to: number): void => {
      for (let index = from; index < to; index++) stale.add(index);
    };
    markStale(this.statuses.length, historyLength);
    markStale(Math.min(this.cut, previousCut), Math.max(this.cut, previousCut));
    if (this.hasSummary !== hadSummary) markStale(0, historyLength);

    const changes: [number, MessageStatus][] = [];
    for (const index of [...stale].sort((one, other) => one - other)) {
      const before = this.statuses[index];
      const known = mentioned.get(index);
      if (index >= this.cut || (known && isSent(known))) this.cutBefore.delete(index);
      else if (isCompacted && !this.cutBefore.has(index))
        this.cutBefore.set(index, { call: this.calls, wasSent: !before || isSent(before) });

      const status = known ?? this.statusOfAbsent(index, before);
      if (status.fate !== before?.fate || status.reason !== before.reason) changes.push([index, status]);
      this.statuses[index] = status;
    }
    return changes;
  }

  /** The statuses of the messages that the prompt or its report mentions. Later steps override earlier ones. */
  private statusesOfMentioned(
    messages: PromptMessage[],
    report: Prompt["report"],
    historyLength: number,
  ): Map<number, MessageStatus> {
    const mentioned = new Map<number, MessageStatus>();
    const setStatus = (id: string | undefined, status: MessageStatus): void => {
      const index = this.table.historyIndexOf(id);
      if (index !== undefined) mentioned.set(index, status);
    };
    const repairs = new Map<string | undefined, Set<RepairKind>>();
    for (const { messageId, kind } of report.repairs) {
      repairs.set(messageId, (repairs.get(messageId) ?? new Set<RepairKind>()).add(kind));
      const reason = REMOVALS[kind];
      if (reason) setStatus(messageId, { fate: "dropped", reason });
    }
    for (const id of report.dropped.messageIds) setStatus(id, DID_NOT_FIT);
    for (const message of messages) {
      const { synthetic, role, id } = message;
      for (const source of synthetic?.sources ?? [])
        setStatus(source, synthetic?.kind === "summary" ? SUMMARIZED : RECALLED);
      // A result with no id comes from an engine's tool. Quotes are searched for there, in summaries, and in text that
      // lists no sources.
      if (
        synthetic
          ? synthetic.kind === "summary" || !synthetic.sources
          : role === "toolResult" && id === undefined
      )
        for (const index of this.quotes?.quotesIn(message, this.cut).sources ?? [])
          mentioned.set(index, RECALLED);
    }

    const clipped = new Set(report.clips.map(({ messageId }) => messageId));
    let isRoundRenamed = false;
    for (const [position, index] of this.table.historyIndexesOf(messages, historyLength).entries()) {
      const message = messages[position]!;
      const kinds = (message.id && repairs.get(message.id)) || new Set<RepairKind>();
      if (message.role !== "toolResult") isRoundRenamed = kinds.has("renamed-call");
      if (index === undefined) continue;
      const original = toPromptMessage(this.table.history[index]!) ?? message;
      if (isRoundRenamed && callAnsweredBy(message) !== callAnsweredBy(original)) kinds.add("renamed-call");
      const isClipped = message.id !== undefined && clipped.has(message.id);
      mentioned.set(index, this.statusOfPresent(message, original, index, [...kinds], isClipped));
    }
    return mentioned;
  }

  private statusOfPresent(
    message: PromptMessage,
    original: PromptMessage,
    index: number,
    kinds: RepairKind[],
    isClipped: boolean,
  ): MessageStatus {
    const { table } = this;
    const item = table.indexOf(message);
    const differs = item !== index && !isSameForModel(message, original);
    const isEnginesEdit =
      differs && !isClipped && (kinds.length === 0 || hasOtherText(message, original, kinds));
    const isShortened = isEnginesEdit && table.tokensOf(item) < table.tokensOf(index);

    const reasons = kinds.map((kind) => REPAIRS[kind]);
    if (isClipped) reasons.unshift("The guard shortened it to make the prompt fit.");
    if (isEnginesEdit) reasons.unshift(isShortened ? "The engine shortened it." : "The engine changed it.");
    if (index < this.cut)
      reasons.push(
        message.pinned ? "Pinned, so it outlasts compaction." : "Carried past the compaction's cut.",
      );
    if (reasons.length === 0) return UNCHANGED;
    return { fate: isClipped || isShortened ? "clipped" : "kept", reason: reasons.join(" ") };
  }

  private statusOfAbsent(index: number, before: MessageStatus | undefined): MessageStatus {
    if (this.abandoned?.has(index)) return ABANDONED;
    if (!toPromptMessage(this.table.history[index]!)) return EXCLUDED;
    const unquoted = before?.fate === "recalled" ? "It is no longer quoted. " : "";
    const cut = this.cutBefore.get(index);
    if (!cut) return { ...OMITTED, reason: unquoted + OMITTED.reason };

    const compaction = `compaction before call ${count(cut.call)}`;
    const what = cut.wasSent
      ? `The ${compaction} cut it off`
      : `It was out of the prompt already when the ${compaction} cut it off`;
    return this.hasSummary
      ? {
          fate: "compacted",
          reason: `${unquoted}${what}. The engine left a summary or notes, which need not mention it.`,
        }
      : { fate: "dropped", reason: `${unquoted}${what}, and the prompt has no summary.` };
  }
}

function inOnlyOne(one: ReadonlySet<number> = new Set(), other: ReadonlySet<number> = new Set()): number[] {
  return [...one, ...other].filter((index) => one.has(index) !== other.has(index));
}

function callAnsweredBy(message: Message): string | undefined {
  return message.role === "toolResult" ? message.toolCallId : undefined;
}

/** The repairs that do not change a message's text. */
const KEEPS_TEXT = new Set<RepairKind>([
  "renamed-call",
  "moved-result",
  "missing-result",
  "stale-thinking",
  "empty-block",
  "trailing-reply",
  "duplicate-message",
]);

/** Whether the text differs in a way that these repairs do not explain. */
function hasOtherText(message: PromptMessage, original: PromptMessage, kinds: RepairKind[]): boolean {
  const [now, then] = [message, original].map((each) => searchableText(each).replace(/\s/g, ""));
  const wasBlank = !then && blocksOf(original).every(({ type }) => type === "text");
  return now !== then && !wasBlank && kinds.every((kind) => KEEPS_TEXT.has(kind));
}
