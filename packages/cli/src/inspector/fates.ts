import type { Prompt } from "@ctxengine/core";
import type { PromptMessage } from "@ctxengine/plugin-sdk";
import { toPromptMessage } from "@ctxengine/plugin-sdk/host";
import { readsTheSame, type ModelCall } from "../replay/model-call.js";
import type { Catalog } from "./catalog.js";
import type { Verdict } from "./data.js";
import { REPAIRS } from "./repairs.js";

const KEPT: Verdict = { fate: "kept", reason: "Sent word for word." };
const PINNED: Verdict = { fate: "kept", reason: "Pinned, so it outlasts compaction." };
const CARRIED: Verdict = { fate: "kept", reason: "Carried past the compaction's cut." };
const ALTERED: Verdict = { fate: "kept", reason: "The engine changed it." };
const CLIPPED: Verdict = {
  fate: "clipped",
  reason: "Too large to fit, so the guard kept its head and tail.",
};
const SHORTENED: Verdict = { fate: "clipped", reason: "The engine shortened it." };
const RECALLED: Verdict = {
  fate: "recalled",
  reason: "Out of the window, but the engine quoted from it for this turn.",
};
const SUMMARIZED: Verdict = { fate: "summarized", reason: "A compaction put a summary in its place." };
const EVICTED: Verdict = {
  fate: "dropped",
  reason: "A compaction cut it off, with no summary in the prompt.",
};
const NO_ROOM: Verdict = {
  fate: "dropped",
  reason: "The engine proposed it, and the guard had no room for it.",
};
const OMITTED: Verdict = { fate: "dropped", reason: "The engine left it out." };
const EXCLUDED: Verdict = { fate: "dropped", reason: "It is marked as not meant for the model." };
const ABANDONED: Verdict = { fate: "dropped", reason: "The conversation was rewound past it." };

/** Follows what becomes of each message of a conversation over one engine's calls. */
export class FateTracker {
  private readonly verdicts: Verdict[] = [];
  private readonly abandoned = new Set<number | undefined>();
  /** The messages that the last prompt or its report named. */
  private named: Iterable<number> = [];
  private cut = 0;
  private hadSummary = false;

  constructor(private readonly catalog: Catalog) {}

  /** The verdicts that this call changed, by place in the history, in ascending order. */
  advance({ prompt, historyLength, firstKeptId, abandonedIds = [] }: ModelCall): [number, Verdict][] {
    for (const id of abandonedIds) this.abandoned.add(this.catalog.placeOf(id));
    const cut = this.catalog.placeOf(firstKeptId) ?? 0;
    const hasSummary = prompt.messages.some(({ synthetic }) => synthetic?.kind === "summary");
    const named = this.judgeNamed(prompt, cut);

    // An unnamed message keeps its verdict unless it is new, or the cut, the summary or the branch changed.
    const places = new Set([...this.named, ...named.keys()]);
    const review = (from: number, to: number): void => {
      for (let place = from; place < to; place++) places.add(place);
    };
    review(this.verdicts.length, historyLength);
    review(Math.min(cut, this.cut), Math.max(cut, this.cut));
    if (hasSummary !== this.hadSummary || abandonedIds.length > 0) review(0, historyLength);

    const changes: [number, Verdict][] = [];
    for (const place of [...places].sort((one, other) => one - other)) {
      const verdict = named.get(place) ?? this.judgeAbsent(place, cut, hasSummary);
      const before = this.verdicts[place];
      if (verdict.fate !== before?.fate || verdict.reason !== before.reason) changes.push([place, verdict]);
      this.verdicts[place] = verdict;
    }
    this.named = [...named.keys()];
    this.cut = cut;
    this.hadSummary = hasSummary;
    return changes;
  }

  /** Later findings overrule earlier ones. */
  private judgeNamed({ messages, report }: Prompt, cut: number): Map<number, Verdict> {
    const named = new Map<number, Verdict>();
    const name = (id: string | undefined, verdict: Verdict): void => {
      const place = this.catalog.placeOf(id);
      if (place !== undefined) named.set(place, verdict);
    };
    const repairs = new Map(report.repairs.map(({ messageId, kind }) => [messageId, REPAIRS[kind]]));
    const clipped = new Set(report.clips.map(({ messageId }) => messageId));

    for (const [id, reason] of repairs) name(id, { fate: "dropped", reason });
    for (const id of report.dropped.messageIds) name(id, NO_ROOM);
    for (const { synthetic } of messages) {
      if (synthetic?.kind !== "summary" && synthetic?.kind !== "recall") continue;
      for (const id of synthetic.sources ?? []) name(id, synthetic.kind === "recall" ? RECALLED : SUMMARIZED);
    }
    for (const message of messages) {
      const place = this.catalog.placeOf(message.id);
      if (place === undefined) continue;
      const reason = repairs.get(message.id);
      if (clipped.has(message.id)) named.set(place, CLIPPED);
      else named.set(place, reason ? { fate: "kept", reason } : this.judgePresent(message, place, cut));
    }
    return named;
  }

  private judgePresent(message: PromptMessage, place: number, cut: number): Verdict {
    const item = this.catalog.indexOf(message);
    if (item !== place && !readsTheSame(message, toPromptMessage(this.catalog.history[place]!))) {
      return this.catalog.tokensOf(item) < this.catalog.tokensOf(place) ? SHORTENED : ALTERED;
    }
    if (place >= cut) return KEPT;
    return message.pinned ? PINNED : CARRIED;
  }

  private judgeAbsent(place: number, cut: number, hasSummary: boolean): Verdict {
    if (this.abandoned.has(place)) return ABANDONED;
    if (!toPromptMessage(this.catalog.history[place]!)) return EXCLUDED;
    if (place >= cut) return OMITTED;
    return hasSummary ? SUMMARIZED : EVICTED;
  }
}
