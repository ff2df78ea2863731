import { lookUpModel, type Prompt, type RecordedCall } from "@ctxengine/core";
import type { Message, TokenCounter, ToolDefinition } from "@ctxengine/plugin-sdk";
import { mapPaced } from "@ctxengine/plugin-sdk/internal";
import { sharedPrefixLength } from "../bill/prefix.js";
import { sumScores } from "../measure/blind-steps.js";
import type { MeasuredCall } from "../measure/calls.js";
import { count, counted } from "../output/format.js";
import type { IdentifiedConversation } from "../replay/conversation.js";
import {
  toRanges,
  type Call,
  type CallEvent,
  type ConversationData,
  type Run,
  type Verdict,
} from "./data.js";
import { FateTracker } from "./message-status.js";
import { Catalog, Interned } from "./message-table.js";
import { QuoteFinder } from "./quotes.js";

/** About a millisecond's work, after which a server gets its turn. */
const MESSAGES_AT_ONCE = 8;
const ENDINGS = {
  refused: "The provider refused this call.",
  failed: "The call failed.",
  interrupted: "The reply was stopped or broke off.",
};

/** Collects one conversation's calls, from any number of engines, as differences between prompts. */
export class Recorder {
  private readonly catalog: Catalog;
  private readonly quotes: QuoteFinder | undefined;
  private readonly systemPrompts = new Interned<string>();
  private readonly toolLists = new Interned<readonly ToolDefinition[]>();
  private readonly verdicts = new Interned<Verdict>();
  private readonly runs: Run[] = [];

  constructor(
    private readonly conversation: IdentifiedConversation,
    counter: TokenCounter,
    { findsQuotes = true } = {},
  ) {
    this.catalog = new Catalog(conversation.messages, counter);
    this.quotes = findsQuotes ? new QuoteFinder(conversation.messages) : undefined;
  }

  /** Counts and indexes the history in slices, which the first call would otherwise do in one go. */
  async readHistory(): Promise<void> {
    const { messages } = this.conversation;
    const read = (_: Message, place: number): void => {
      this.catalog.tokensOf(place);
      this.quotes?.mentions.readTo(place + 1);
    };
    await mapPaced(messages, read, MESSAGES_AT_ONCE);
  }

  /** Returns the function that takes this engine's calls, in order, each with its record if it was really made. */
  startRun(engine: string, budget?: number): (call: MeasuredCall, recorded?: RecordedCall) => void {
    const calls: Call[] = [];
    const tracker = new FateTracker(this.catalog, this.quotes);
    const { tools: usualTools = [] } = this.conversation;
    const items: number[] = [];
    let before: Prompt | undefined;
    const run: Run = { engine, budget: budget ?? 0, score: sumScores([]), calls };
    this.runs.push(run);

    return (call, recorded) => {
      const { prompt, historyLength, rawTokens, reusedTokens, lacked } = call;
      run.engine = engine || prompt.engine;
      run.score = call.score;
      run.budget = budget ?? prompt.report.budget;
      const { messages } = prompt;
      const isKept = (place: number): boolean =>
        messages[place] === before!.messages[place] ||
        this.catalog.indexOf(messages[place]!) === items[place];
      let keep = 0;
      while (keep < Math.min(items.length, messages.length) && isKept(keep)) keep++;
      const extendsLast = keep === items.length;
      const added = messages.slice(keep).map((message) => this.catalog.indexOf(message));
      items.length = keep;
      for (const item of added) items.push(item);

      const tools = this.toolLists.indexOf(recorded?.tools ?? usualTools);
      const hasOtherTools = tools !== (calls.at(-1)?.tools ?? tools);
      const firstChange = hasOtherTools ? "tools" : before && firstChangeOf(before, prompt, extendsLast);
      const lostFromCache = firstChange === undefined ? 0 : before!.tokens - reusedTokens;
      calls.push({
        historyLength,
        servedBy: prompt.engine,
        budget: run.budget,
        tokens: prompt.tokens,
        rawTokens,
        reusedTokens,
        breakdown: this.breakdownOf(call),
        systemPrompt: this.systemPrompts.indexOf(prompt.systemPrompt),
        tools,
        keep,
        add: toRanges(added),
        firstChange,
        fates: this.groupByVerdict(tracker.advance(call, extendsLast ? keep : 0)),
        events: [...(recorded ? recordedEvents(recorded) : []), ...eventsOf(call, lostFromCache)],
        lacked,
        made: recorded && { at: recorded.at, ms: recorded.ms, model: recorded.model, usage: recorded.usage },
      });
      before = prompt;
    };
  }

  async toData(): Promise<ConversationData> {
    const named = this.runs.flatMap(({ calls }) => calls.flatMap(({ made }) => made?.model ?? []));
    const { model = named.at(-1) } = this.conversation;
    const prices: ConversationData["prices"] = [];
    for (const each of new Set(model === undefined ? named : [model, ...named])) {
      const listed = (await lookUpModel(each))?.prices;
      if (listed) prices.push([each, listed]);
    }
    const indexes = Array.from({ length: this.catalog.size }, (_, index) => index);
    return {
      model,
      prices,
      toolLists: this.toolLists.values,
      systemPrompts: this.systemPrompts.values,
      items: await mapPaced(indexes, (index) => this.catalog.itemAt(index), MESSAGES_AT_ONCE),
      historyLength: this.conversation.messages.length,
      verdicts: this.verdicts.values,
      runs: this.runs,
    };
  }

  /** The part of a summary that quotes earlier messages counts as recalled. */
  private breakdownOf({ prompt: { messages, report }, firstKeptId }: MeasuredCall): Call["breakdown"] {
    const { summaries, recalled } = report.breakdown;
    const summary = summaries > 0 && messages.find(({ synthetic }) => synthetic?.kind === "summary");
    if (!summary || !this.quotes) return report.breakdown;
    const { share } = this.quotes.quotesIn(summary, this.catalog.placeOf(firstKeptId) ?? 0);
    const quoted = Math.min(
      summaries,
      Math.round(share * this.catalog.tokensOf(this.catalog.indexOf(summary))),
    );
    return { ...report.breakdown, summaries: summaries - quoted, recalled: recalled + quoted };
  }

  private groupByVerdict(changes: [number, Verdict][]): Call["fates"] {
    const groups = new Map<number, number[]>();
    for (const [place, verdict] of changes) {
      const index = this.verdicts.indexOf(verdict);
      if (!groups.has(index)) groups.set(index, []);
      groups.get(index)!.push(place);
    }
    return [...groups].map(([verdict, places]) => [verdict, toRanges(places)]);
  }
}

function firstChangeOf(before: Prompt, prompt: Prompt, extendsIt: boolean): Call["firstChange"] {
  if (before.systemPrompt !== prompt.systemPrompt) return "system";
  const shared = extendsIt ? Infinity : sharedPrefixLength(before.messages, prompt.messages);
  return shared < before.messages.length ? shared : undefined;
}

function recordedEvents({ outcome, error = "", step, isPartial }: RecordedCall): CallEvent[] {
  const events: CallEvent[] = [];
  if (outcome !== "answered")
    events.push({
      kind: outcome === "interrupted" ? "warning" : "refusal",
      text: `${ENDINGS[outcome]} ${error}`,
    });
  if (step > 0)
    events.push({
      kind: "tool-step",
      text: `Step ${step} with the engine's tools, which the client did not see.`,
    });
  if (isPartial)
    events.push({ kind: "warning", text: "Part of this call's record is damaged, so more was sent." });
  return events;
}

function eventsOf({ prompt: { report }, lacked }: MeasuredCall, tokensLostFromCache: number): CallEvent[] {
  const events: CallEvent[] = [];
  const add = (kind: CallEvent["kind"], text: string): void => void events.push({ kind, text });
  const size = (tokens: number | undefined): string => (tokens === undefined ? "?" : count(tokens));

  if (lacked.length > 0)
    add("blind", `A blind step: the reply repeats ${counted(lacked.length, "thing")} that the prompt lacks.`);
  for (const { status, engine, trigger, tokensBefore, tokensAfter, reason } of report.compactions) {
    const why = trigger === "overflow" ? "The provider had refused the prompt as too long." : (reason ?? "");
    if (status === "applied")
      add(
        "compaction",
        `${engine} compacted ${size(tokensBefore)} tokens to ${size(tokensAfter)}. ${why}`.trim(),
      );
    if (status === "failed") add("warning", `A compaction failed: ${reason}`);
  }
  if (tokensLostFromCache > 0) {
    add(
      "cache-break",
      `The last ${count(tokensLostFromCache)} tokens of the prompt before cannot be read from the cache.`,
    );
  }
  for (const { engineId, operation, reason } of report.fallbacks) {
    add("fallback", `legacy did ${operation} in place of ${engineId}: ${reason}`);
  }
  for (const reason of report.degraded) add("warning", reason);
  if (report.clips.some(({ target }) => target === "systemPromptAddition")) {
    add("warning", "The engine's addition to the system prompt was clipped.");
  }
  return events;
}
