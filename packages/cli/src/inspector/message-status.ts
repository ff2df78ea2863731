import type { Prompt, RepairKind } from "@ctxengine/core";
import { blocksOf, type Message, type PromptMessage } from "@ctxengine/plugin-sdk";
import { toPromptMessage } from "@ctxengine/plugin-sdk/internal";
import { readsTheSame } from "../bill/prefix.js";
import type { ModelCall } from "../measure/calls.js";
import { wordsOf } from "../measure/references.js";
import { count } from "../output/format.js";
import { isSent, type Verdict } from "./data.js";
import type { Catalog } from "./message-table.js";
import type { QuoteFinder } from "./quotes.js";
import { REMOVALS, REPAIRS } from "./repairs.js";

const RECALLED: Verdict = { fate: "recalled", reason: "Out of the window, but the prompt quotes from it." };
const SUMMARIZED: Verdict = { fate: "compacted", reason: "A summary in the prompt names it as a source." };
const NO_ROOM: Verdict = {
  fate: "dropped",
  reason: "The engine proposed it, and the guard had no room for it.",
};
const AS_IT_WAS: Verdict = { fate: "kept", reason: "Sent word for word." };
const OMITTED: Verdict = { fate: "dropped", reason: "The engine left it out." };
const EXCLUDED: Verdict = { fate: "dropped", reason: "It is marked as not meant for the model." };
const ABANDONED: Verdict = { fate: "dropped", reason: "The conversation was rewound past it." };

/**
 * Follows what becomes of each message over one engine's calls. It goes by the prompt, the report and the
 * compactions alone. The guard reports all that it does, so any other change is the engine's.
 */
export class FateTracker {
  private readonly verdicts: Verdict[] = [];
  private readonly abandoned = new Set<number | undefined>();
  /** For a message that a compaction took from the active history: the call that followed, from 1. */
  private readonly cutBefore = new Map<number, { call: number; wasSent: boolean }>();
  /** The messages that the last prompt or its report named. */
  private named = new Set<number>();
  private calls = 0;
  private cut = 0;
  private hasSummary = false;
  private hadDropped = false;

  constructor(
    private readonly catalog: Catalog,
    private readonly quotes: QuoteFinder | undefined,
  ) {}

  /**
   * The verdicts that this call changed, by place in the history, in ascending order.
   * `extended` is the length of the prompt before, if this one begins with all of that.
   */
  advance(call: ModelCall, extended: number): [number, Verdict][] {
    const { prompt, historyLength, firstKeptId, abandonedIds = [], restoredIds = [] } = call;
    const { cut: cutEarlier, hasSummary: hadSummary } = this;
    const moved = [...abandonedIds, ...restoredIds].flatMap((id) => this.catalog.placeOf(id) ?? []);
    for (const id of abandonedIds) this.abandoned.add(this.catalog.placeOf(id));
    for (const id of restoredIds) this.abandoned.delete(this.catalog.placeOf(id));
    this.calls += 1;
    this.cut = this.catalog.placeOf(firstKeptId) ?? 0;
    this.hasSummary = prompt.messages.some(({ synthetic }) => synthetic?.kind === "summary");
    const isCompacted = prompt.report.compactions.some(({ status }) => status === "applied");

    // Most prompts only add to the one before, and then only what they add is judged.
    const isPlain =
      this.cut === cutEarlier &&
      this.hasSummary === hadSummary &&
      prompt.report.dropped.messages + moved.length === 0;
    const judged = isPlain && !this.hadDropped ? extended : 0;
    this.hadDropped = prompt.report.dropped.messages > 0;
    const named = this.judgeNamed(prompt.messages.slice(judged), prompt.report, historyLength);
    const places = new Set(judged > 0 ? [] : [...this.named, ...moved]);
    if (judged === 0) this.named.clear();
    for (const place of named.keys()) {
      if (this.named.has(place) && isSent(this.verdicts[place]!)) continue;
      places.add(place);
      this.named.add(place);
    }

    // An unnamed message keeps its verdict unless it is new, or the cut, the summary or its branch changed.
    const review = (from: number, to: number): void => {
      for (let place = from; place < to; place++) places.add(place);
    };
    review(this.verdicts.length, historyLength);
    review(Math.min(this.cut, cutEarlier), Math.max(this.cut, cutEarlier));
    if (this.hasSummary !== hadSummary) review(0, historyLength);

    const changes: [number, Verdict][] = [];
    for (const place of [...places].sort((one, other) => one - other)) {
      const before = this.verdicts[place];
      const known = named.get(place);
      if (place >= this.cut || (known && isSent(known))) this.cutBefore.delete(place);
      else if (isCompacted && !this.cutBefore.has(place))
        this.cutBefore.set(place, { call: this.calls, wasSent: !before || isSent(before) });

      const verdict = known ?? this.judgeAbsent(place, before);
      if (verdict.fate !== before?.fate || verdict.reason !== before.reason) changes.push([place, verdict]);
      this.verdicts[place] = verdict;
    }
    return changes;
  }

  /** Later findings overrule earlier ones. */
  private judgeNamed(
    messages: PromptMessage[],
    report: Prompt["report"],
    historyLength: number,
  ): Map<number, Verdict> {
    const named = new Map<number, Verdict>();
    const name = (id: string | undefined, verdict: Verdict): void => {
      const place = this.catalog.placeOf(id);
      if (place !== undefined) named.set(place, verdict);
    };
    const repairs = new Map<string | undefined, Set<RepairKind>>();
    for (const { messageId, kind } of report.repairs) {
      repairs.set(messageId, (repairs.get(messageId) ?? new Set<RepairKind>()).add(kind));
      const reason = REMOVALS[kind];
      if (reason) name(messageId, { fate: "dropped", reason });
    }
    for (const id of report.dropped.messageIds) name(id, NO_ROOM);
    for (const message of messages) {
      const { synthetic, role, id } = message;
      for (const source of synthetic?.sources ?? [])
        name(source, synthetic?.kind === "summary" ? SUMMARIZED : RECALLED);
      // A result with no id is that of an engine's tool. An engine that names its sources knows them best.
      if (
        synthetic
          ? synthetic.kind === "summary" || !synthetic.sources
          : role === "toolResult" && id === undefined
      )
        for (const place of this.quotes?.quotesIn(message, this.cut).sources ?? [])
          named.set(place, RECALLED);
    }

    const clipped = new Set(report.clips.map(({ messageId }) => messageId));
    let isRoundRenamed = false;
    for (const [index, place] of this.catalog.placesOf(messages, historyLength).entries()) {
      const message = messages[index]!;
      const kinds = (message.id && repairs.get(message.id)) || new Set<RepairKind>();
      if (message.role !== "toolResult") isRoundRenamed = kinds.has("renamed-call");
      if (place === undefined) continue;
      const original = toPromptMessage(this.catalog.history[place]!) ?? message;
      if (isRoundRenamed && callAnsweredBy(message) !== callAnsweredBy(original)) kinds.add("renamed-call");
      const isClipped = message.id !== undefined && clipped.has(message.id);
      named.set(place, this.judgePresent(message, original, place, [...kinds], isClipped));
    }
    return named;
  }

  private judgePresent(
    message: PromptMessage,
    original: PromptMessage,
    place: number,
    kinds: RepairKind[],
    isClipped: boolean,
  ): Verdict {
    const { catalog } = this;
    const item = catalog.indexOf(message);
    const differs = item !== place && !readsTheSame(message, original);
    const isEnginesEdit =
      differs && !isClipped && (kinds.length === 0 || hasOtherWords(message, original, kinds));
    const isShortened = isEnginesEdit && catalog.tokensOf(item) < catalog.tokensOf(place);

    const reasons = kinds.map((kind) => REPAIRS[kind]);
    if (isClipped) reasons.unshift("The guard shortened it to make the prompt fit.");
    if (isEnginesEdit) reasons.unshift(isShortened ? "The engine shortened it." : "The engine changed it.");
    if (place < this.cut)
      reasons.push(
        message.pinned ? "Pinned, so it outlasts compaction." : "Carried past the compaction's cut.",
      );
    if (reasons.length === 0) return AS_IT_WAS;
    return { fate: isClipped || isShortened ? "clipped" : "kept", reason: reasons.join(" ") };
  }

  private judgeAbsent(place: number, before: Verdict | undefined): Verdict {
    if (this.abandoned.has(place)) return ABANDONED;
    if (!toPromptMessage(this.catalog.history[place]!)) return EXCLUDED;
    const unquoted = before?.fate === "recalled" ? "It is no longer quoted. " : "";
    const cut = this.cutBefore.get(place);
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

function callAnsweredBy(message: Message): string | undefined {
  return message.role === "toolResult" ? message.toolCallId : undefined;
}

/** The repairs that leave a message's words as they were. */
const WORDLESS = new Set<RepairKind>([
  "renamed-call",
  "moved-result",
  "missing-result",
  "stale-thinking",
  "empty-block",
  "trailing-reply",
  "duplicate-message",
]);

/** Whether the words differ in a way that these repairs do not explain. */
function hasOtherWords(message: PromptMessage, original: PromptMessage, kinds: RepairKind[]): boolean {
  const [now, then] = [message, original].map((each) => wordsOf(each).replace(/\s/g, ""));
  const wasBlank = !then && blocksOf(original).every(({ type }) => type === "text");
  return now !== then && !wasBlank && kinds.every((kind) => WORDLESS.has(kind));
}
